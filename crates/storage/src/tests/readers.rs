//! What a reader sees on a server while a write is not finished, above all if it may not write itself.

use std::cell::Cell;

use super::faults::{Fault, Faulty, Manner};
use crate::journal::{JOURNAL, Journal};
use crate::lock::Lock;
use crate::recovery::at_one_moment;
use crate::*;

/// A directory on a server, as a writer and as a user who may only read have it.
fn two_views(scratch: &tempfile::TempDir) -> (Location, Location) {
    let server = Faulty::over(&scratch.path().canonicalize().unwrap().join("t").into(), Manner::Server);
    (server.root(), server.failing(Fault::Denial, 0).root())
}

#[test]
fn a_directory_is_missing_until_its_first_write_is_decided() {
    let scratch = tempfile::tempdir().unwrap();
    let (table, reader) = two_views(&scratch);
    let staging = Staging::replace(&table).unwrap();
    assert_eq!(expand(&reader).unwrap_err().condition(), "PATH_NOT_FOUND");
    staging.publish().unwrap();
    assert_eq!(expand(&reader).unwrap(), [table]);
}

#[test]
fn a_reader_waits_for_a_living_writer_and_says_so_of_a_dead_one() {
    let scratch = tempfile::tempdir().unwrap();
    let (table, reader) = two_views(&scratch);
    table.join("old").write(&[]).unwrap();
    table.join(".staged/new").write(&[]).unwrap();
    table.join(JOURNAL).write(b"catalyst journal 2\0s.staged\0+new\0-old\0").unwrap();
    assert!(list_files(&reader).unwrap_err().to_string().contains("was cut short"));

    let lock = Lock::take(&table).unwrap();
    let reading = std::thread::spawn(move || list_files(&reader));
    Journal::find(&table).unwrap().unwrap().complete(&table, &lock).unwrap();
    assert_eq!(reading.join().unwrap().unwrap(), [DataFile { location: table.join("new"), size: 0 }]);
}

#[test]
fn only_other_programs_may_change_a_directory_during_the_last_look() {
    let scratch = tempfile::tempdir().unwrap();
    let (table, reader) = two_views(&scratch);
    let looks = Cell::new(0);
    let always_new = || Ok(looks.replace(looks.get() + 1));
    assert_eq!(at_one_moment(&reader, always_new).unwrap(), looks.get() - 1);
    let rewritten =
        at_one_moment(&reader, || Staging::replace(&table)?.publish().and_then(|()| always_new()));
    assert!(rewritten.unwrap_err().to_string().contains("written again"));
}
