//! Paths, listings, links and permissions on this machine.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::*;

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn with(files: &[&str]) -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        for file in files.iter().map(|file| scratch.0.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "old").unwrap();
        }
        scratch
    }

    fn at(&self, path: &str) -> Location {
        self.0.path().join(path).into()
    }

    fn link(&self, name: &str, destination: &str) {
        symlink(destination, self.at(name).as_path()).unwrap();
    }

    fn names(&self, path: &str) -> Vec<String> {
        self.at(path).list().unwrap().iter().map(|entry| entry.location.name().into()).collect()
    }
}

fn holding(staging: Result<Staging>, name: &str) -> Staging {
    staging.inspect(|staging| staging.create_file(name).unwrap().write_all(b"new!").unwrap()).unwrap()
}

#[test]
fn paths_are_literal() {
    let systems = FileSystems::new(&Default::default(), "/w".as_ref());
    let parse = |text| systems.locate_target(text, true).map(|at| at.to_string()).map_err(|e| e.condition());
    for text in
        ["a%20 b", "./x/../a%20 b/", "file:/w/a%20 b", "FILE:///w//a%20 b", "file://localhost/w/a%20 b"]
    {
        assert_eq!(parse(text).unwrap(), "/w/a%20 b");
    }
    assert_eq!(parse("at:noon").unwrap(), "/w/at:noon");
    assert_eq!(parse(""), Err("UNSUPPORTED_OVERWRITE"));
}

#[test]
fn listing_never_skips_data() {
    let scratch = Scratch::with(&["t/b", "t/a", "t/_SUCCESS", "t/.crc", "t/e/_x", "p/k=1/a", "n/x/y/a"]);
    let file = |name| DataFile { location: scratch.at(name), size: 3 };
    assert_eq!(list_files(&scratch.at("t")).unwrap(), [file("t/a"), file("t/b")]);
    assert_eq!(list_files(&scratch.at("t/b")).unwrap(), [file("t/b")]);
    assert_eq!(list_files(&scratch.at("p")).unwrap_err().condition(), "NOT_IMPLEMENTED");
    assert_eq!(list_files(&scratch.at("n")).unwrap_err().condition(), "NESTED_DATA_DIRECTORY");
}

#[test]
fn globs() {
    let scratch = Scratch::with(&["[d]/a1.csv", "[d]/a2.csv", "[d]/b1.txt", "[d]/_a.csv", "e/a1.csv"]);
    for (pattern, expected) in [
        ("[d]", &["[d]"][..]),
        ("[d]/*.csv", &["[d]/a1.csv", "[d]/a2.csv"]),
        ("[d]/[^a]?.*t", &["[d]/b1.txt"]),
        ("*/[a-b]1.{csv,x{y,z}}", &["[d]/a1.csv", "e/a1.csv"]),
        ("{e/a1.csv,e/*,f}", &["e/a1.csv"]),
    ] {
        let expected: Vec<_> = expected.iter().map(|path| scratch.at(path)).collect();
        assert_eq!(expand(&scratch.at(pattern)).unwrap(), expected);
    }
    assert_eq!(expand(&scratch.at("e/*.txt")).unwrap_err().condition(), "PATH_NOT_FOUND");
    assert!(expand(&scratch.at(&"{a,b}".repeat(40))).unwrap_err().to_string().contains("limit of 100000"));
}

#[test]
fn a_link_is_followed_unless_it_leads_in_a_circle() {
    let scratch = Scratch::with(&["t/k=1/a", "other/b"]);
    scratch.link("t/k=2", "../other");
    assert_eq!(list_tree(&scratch.at("t")).unwrap()[2].files[0].location, scratch.at("t/k=2/b"));
    scratch.link("other/back", "../t");
    scratch.link("other/again", "../t");
    assert!(list_tree(&scratch.at("t")).unwrap_err().to_string().contains("a directory that contains it"));
}

#[test]
fn replacing_is_all_or_nothing_and_keeps_links_and_permissions() {
    let scratch = Scratch::with(&["out/old", "out/sub/old"]);
    scratch.link("link", "out");
    fs::set_permissions(scratch.at("out").as_path(), PermissionsExt::from_mode(0o750)).unwrap();
    drop(holding(Staging::replace(&scratch.at("link")), "abandoned"));
    assert_eq!(scratch.names("out"), ["old", "sub"]);
    holding(Staging::replace(&scratch.at("link")), "new").publish().unwrap();
    assert_eq!(scratch.names("out"), ["_SUCCESS", "new"]);
    assert_eq!(scratch.names("."), ["link", "out"]);
    assert_eq!(scratch.at("out").as_path().metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn leftovers_are_cleared_but_living_writers_are_not() {
    let scratch = Scratch::with(&["a/.catalyst-staging-dead/part"]);
    let first = holding(Staging::replace(&scratch.at("a/out")), "first");
    holding(Staging::replace(&scratch.at("a/out")), "second").publish().unwrap();
    first.publish().unwrap();
    assert_eq!(scratch.names("a"), ["out"]);
    assert_eq!(scratch.names("a/out"), ["_SUCCESS", "first"]);
}

#[test]
fn concurrent_appends_all_arrive() {
    let scratch = Scratch::with(&[]);
    let target = &scratch.at("made/on/the/way");
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                holding(Staging::append(target), &format!("part-{writer}")).publish().unwrap()
            });
        }
    });
    assert_eq!(list_files(target).unwrap().len(), 8);
    assert_eq!(scratch.names("made/on/the/way").len(), 9);
}

#[test]
fn a_directory_that_cannot_be_exchanged_is_replaced_in_place() {
    let scratch = Scratch::with(&["out/old", "out/_SUCCESS", "out/sub/old"]);
    let mut staging = holding(Staging::replace(&scratch.at("out")), "new");
    staging.move_into(&scratch.at("out").resolved()).unwrap();
    staging.publish().unwrap();
    assert_eq!(scratch.names("out"), ["_SUCCESS", "new"]);
}

#[test]
fn the_reader_of_a_partition_completes_the_write_to_its_table() {
    let scratch = Scratch::with(&["t/k=1/old", "t/staged/k=1/new"]);
    scratch.at("t/.catalyst-journal").write(b"catalyst journal 2\0sstaged\0+k=1/new\0-k=1/old\0").unwrap();
    assert_eq!(list_files(&scratch.at("t/k=1")).unwrap()[0].location, scratch.at("t/k=1/new"));
    assert_eq!(scratch.names("t/k=1"), ["new"]);
}

#[test]
fn a_damaged_journal_deletes_nothing() {
    let scratch = Scratch::with(&["precious", "out/old"]);
    scratch.link("out/up", "..");
    for steps in [
        "3\0ss\0-old",
        "2\0ss\0-../precious",
        "2\0ss\0-up/precious",
        "2\0sup\0+precious",
        "2\0ss\0+lost\0-old",
    ] {
        scratch.at("out/.catalyst-journal").write(format!("catalyst journal {steps}\0").as_bytes()).unwrap();
        assert!(list_files(&scratch.at("out")).is_err(), "{steps}");
        assert!(["precious", "out/old"].iter().all(|file| scratch.at(file).try_exists().unwrap()));
    }
}

#[test]
fn what_would_stop_a_write_halfway_stops_it_before() {
    let scratch = Scratch::with(&["t/k=1", "elsewhere/old"]);
    scratch.link("t/k=2", "../elsewhere");
    for partition in ["k=1", "k=2"] {
        let staging = Staging::append(&scratch.at("t")).unwrap();
        holding(staging.subdirectory(partition), "new");
        assert!(staging.subdirectory("../elsewhere").is_err());
        assert_eq!(staging.publish().unwrap_err().condition(), "IO_ERROR");
        assert_eq!(scratch.names("t"), ["k=1", "k=2"]);
    }
}

#[test]
fn the_guard_sees_through_spellings() {
    let scratch = Scratch::with(&["users/me/file", "jobs/work/file", "lake/orders/part", "flat/part"]);
    scratch.link("lake/orders/more", "../../far/part");
    scratch.link("to-users", "users");
    scratch.link("to-orders", "lake/orders");
    scratch.link("to-future", "future/../future/warehouse");
    let [working, home, warehouse] =
        ["jobs/work", "users/me", "future/warehouse"].map(|path| scratch.at(path));
    let protected = Protected { working: &working, home: Some(&home), warehouse: &warehouse };
    let inputs = [scratch.at("to-orders"), scratch.at("flat/part")];
    let check = |target| check_overwrite(&scratch.at(target), &protected, &inputs);
    for (target, cause) in [
        ("users/me/file", "a file"),
        ("jobs/work/missing/../", "is the working"),
        ("to-users", "contains the home"),
        ("future", "contains the warehouse"),
        ("to-future", "is the warehouse"),
        ("to-future/_catalog", "is the catalog"),
        ("to-future/_catalog/db", "part of the catalog"),
        ("lake", "the query reads"),
        ("far", "the query reads"),
        ("flat", "the query reads"),
    ] {
        assert!(check(target).unwrap_err().to_string().contains(cause), "{target}");
    }
    for target in ["lake/orders", "jobs/work/out", "future/warehouse/table", "lake/ord"] {
        check(target).unwrap();
    }
}
