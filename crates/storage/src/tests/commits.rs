//! Every kind of commit, with a fault at each of its steps in turn.

use std::io::Write;
use std::path::Path;

use catalyst_types::SqlConf;

use super::faults::{Fault, Faulty, Manner};
use crate::operations::unique_id;
use crate::system::Deletion;
use crate::walk::{each, walk};
use crate::*;

/// A file's text is its own name, and the entry's says what it describes.
const BEFORE: [&str; 4] = ["_catalog/t:old", "t/k=1/a:a", "t/k=1/b:b", "t/k=2/c:c"];

struct Change {
    name: &'static str,
    make: fn(&Location) -> Result<()>,
    after: &'static [&'static str],
}

const CHANGES: [Change; 8] = [
    Change {
        name: "overwrite",
        make: |root| filled(Staging::replace(&root.join("t"))?)?.publish(),
        after: &["_catalog/t:old", "t/k=1/x:x", "t/k=3/y:y"],
    },
    Change {
        name: "append",
        make: |root| filled(Staging::append(&root.join("t"))?)?.publish(),
        after: &["_catalog/t:old", "t/k=1/a:a", "t/k=1/b:b", "t/k=1/x:x", "t/k=2/c:c", "t/k=3/y:y"],
    },
    Change {
        name: "replace a partition, with the entry",
        make: |root| {
            let mut staging = filled(Staging::append(&root.join("t"))?)?;
            staging.replace_subdirectory("k=1")?;
            recording(root, "t")?.commit_with(staging)
        },
        after: &["_catalog/t:new", "t/k=1/x:x", "t/k=2/c:c", "t/k=3/y:y"],
    },
    Change {
        name: "replace, with the entry",
        make: |root| recording(root, "t")?.commit_with(filled(Staging::replace(&root.join("t"))?)?),
        after: &["_catalog/t:new", "t/k=1/x:x", "t/k=3/y:y"],
    },
    Change {
        name: "create a table",
        make: |root| recording(root, "u")?.commit_with(filled(Staging::append(&root.join("u"))?)?),
        after: &[
            "_catalog/t:old",
            "_catalog/u:new",
            "t/k=1/a:a",
            "t/k=1/b:b",
            "t/k=2/c:c",
            "u/k=1/x:x",
            "u/k=3/y:y",
        ],
    },
    Change {
        name: "write two directories, with the entry",
        make: |root| {
            let [t, u] = ["t", "u"].map(|table| Staging::replace(&root.join(table)).and_then(filled));
            recording(root, "t")?.commit_with_all(vec![t?, u?])
        },
        after: &["_catalog/t:new", "t/k=1/x:x", "t/k=3/y:y", "u/k=1/x:x", "u/k=3/y:y"],
    },
    Change {
        name: "rename a table",
        make: |root| {
            let mut transaction = recording(root, "u")?;
            transaction.delete(&root.join("_catalog/t"));
            transaction.commit_moving(&root.join("t"), &root.join("u"))
        },
        after: &["_catalog/u:new", "u/k=1/a:a", "u/k=1/b:b", "u/k=2/c:c"],
    },
    Change {
        name: "drop a partition",
        make: |root| {
            let mut transaction = recording(root, "t")?;
            transaction.delete(&root.join("t/k=1"));
            transaction.commit()
        },
        after: &["_catalog/t:new", "t/k=2/c:c"],
    },
];

/// Between them, these take nearly every path through a commit.
pub const MAIN_CHANGES: [&str; 3] = ["overwrite", "replace a partition", "rename"];

fn file_systems() -> FileSystems {
    FileSystems::new(&SqlConf::default(), Path::new("/"))
}

fn filled(staging: Staging) -> Result<Staging> {
    for (directory, name) in [("k=1", "x"), ("k=3", "y")] {
        staging.subdirectory(directory)?.create_file(name)?.write_all(name.as_bytes()).unwrap();
    }
    Ok(staging)
}

fn recording(root: &Location, table: &str) -> Result<Transaction> {
    let mut transaction = Transaction::begin(&root.join("_catalog"), &file_systems())?;
    transaction.write(&root.join("_catalog").join(table), "new".into());
    Ok(transaction)
}

/// What this engine's next run reads.
fn contents(root: &Location) -> Vec<String> {
    Transaction::settle(&root.join("_catalog"), &file_systems()).unwrap();
    let trees = ["_catalog", "t", "u"].map(|name| list_tree(&root.join(name)).unwrap());
    let show = |file: &Location| {
        let text = String::from_utf8(file.read().unwrap().unwrap()).unwrap();
        format!("{}:{text}", file.below(root).unwrap().display())
    };
    trees.iter().flatten().flat_map(|directory| &directory.files).map(|file| show(&file.location)).collect()
}

fn every_file(root: &Location) -> Vec<Location> {
    let entries = walk(root, Location::list, |_| true).unwrap();
    entries.into_iter().filter(|entry| !entry.is_directory()).map(|entry| entry.location).collect()
}

/// Breaks the changes whose names start with one of `chosen`, at each step. Gives the number of faults.
pub fn survives_faults(scratch: &Location, manner: Manner, chosen: &[&str], faults: &[Fault]) -> usize {
    let changes = CHANGES.iter().filter(|change| chosen.iter().any(|start| change.name.starts_with(start)));
    let runs = Vec::from_iter(changes.flat_map(|change| faults.iter().map(move |fault| (change, *fault))));
    let counts = each(scratch, &runs, |&(change, fault)| {
        let outcomes =
            (0..).map_while(|step| survives(&scratch.join(unique_id()), manner, change, fault, step));
        let outcomes = Vec::from_iter(outcomes);
        assert!(outcomes.contains(&false) && outcomes.contains(&true), "{} has one outcome", change.name);
        Ok(outcomes.len())
    });
    counts.unwrap().iter().sum()
}

/// Whether the change was made in spite of the fault, or `None` if it has no such step.
fn survives(real: &Location, manner: Manner, change: &Change, fault: Fault, step: usize) -> Option<bool> {
    let before = Vec::from_iter(BEFORE.iter().filter_map(|file| file.split_once(':')));
    each(real, &before, |(path, text)| real.join(path).write(text.as_bytes())).unwrap();
    let doomed = Faulty::over(real, manner).failing(fault, step);
    let result = (change.make)(&doomed.root());
    let case = format!("{}, {manner:?}, {fault:?} at step {step}: {result:?}", change.name);

    let root = Faulty::over(real, manner).aging(every_file(real)).root();
    let seen = contents(&root);
    let is_new = seen == change.after;
    assert!(is_new || seen == BEFORE, "{case} left {seen:?}");
    match result {
        Ok(()) | Err(Error::Unfinished { .. }) => assert!(is_new, "{case}"),
        Err(_) => assert!(!is_new || fault == Fault::Crash, "{case}"),
    }

    // The next writes clear all that was left.
    recording(&root, "t").unwrap().commit().unwrap();
    each(real, &["t", "u"], |table| Staging::replace(&root.join(table))?.publish()).unwrap();
    let left = Vec::from_iter(every_file(real).into_iter().filter(|file| file.name() != "u"));
    assert_eq!(left, ["_catalog/t", "t/_SUCCESS", "u/_SUCCESS"].map(|file| real.join(file)), "{case}");
    real.delete(Deletion::Tree).unwrap();
    doomed.has_failed().then_some(is_new)
}

/// Writers replace and count, while readers check that each version is whole.
pub fn survives_rivals(root: &Location, rounds: usize) {
    let (table, catalog) = (root.join("t"), root.join("_catalog"));
    let counter = catalog.join("count");
    let write = || {
        let staging = Staging::replace(&table).unwrap();
        for partition in ["k=1", "k=2", "k=3"] {
            staging.subdirectory(partition).unwrap().create_file(staging.id()).unwrap();
        }
        staging.publish().unwrap();
        let mut transaction = Transaction::begin(&catalog, &file_systems()).unwrap();
        transaction.write(&counter, "x".repeat(counter.read().unwrap().unwrap_or_default().len() + 1));
        transaction.commit().unwrap();
    };
    let read = || {
        let files = list_tree(&table).unwrap().into_iter().flat_map(|directory| directory.files);
        let names = Vec::from_iter(files.map(|file| file.location.name().into_owned()));
        assert_eq!(names, [&*names[0]; 3]);
    };
    write();
    std::thread::scope(|scope| {
        let writers = [(); 3].map(|()| scope.spawn(|| (0..rounds).for_each(|_| write())));
        while !writers.iter().all(|writer| writer.is_finished()) {
            read();
        }
    });
    assert_eq!(counter.read().unwrap().unwrap().len(), 1 + 3 * rounds);
}

fn on_disk(manner: Manner, other_fault: Fault) {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = Location::from(scratch.path().canonicalize().unwrap());
    let crashes = survives_faults(&scratch, manner, &[""], &[Fault::Crash]);
    let others = survives_faults(&scratch, manner, &MAIN_CHANGES, &[other_fault, Fault::FailedLook]);
    println!("{manner:?}: {} faults", crashes + others);
    survives_rivals(&Faulty::over(&scratch, manner).root(), 5);
}

#[test]
fn on_a_local_disk() {
    on_disk(Manner::Itself, Fault::Failure);
}

#[test]
fn on_a_mount_point() {
    on_disk(Manner::MountPoint, Fault::Failure);
}

#[test]
fn on_a_server() {
    on_disk(Manner::Server, Fault::LostAnswer);
}

#[test]
fn in_an_object_store() {
    on_disk(Manner::ObjectStore, Fault::LostAnswer);
}
