//! The real HDFS and S3 that `cargo xtask servers` starts.

use std::io::{Read, Write};
use std::path::Path;

use catalyst_types::SqlConf;

use super::commits::{MAIN_CHANGES, survives_faults, survives_rivals};
use super::faults::{Fault, Manner};
use crate::operations::unique_id;
use crate::walk::each;
use crate::*;

fn variable(name: &str) -> String {
    std::env::var(name).expect("`cargo xtask servers` runs this test")
}

fn on_hdfs() -> Location {
    scratch(&variable("CATALYST_TEST_HDFS"), &[("dfs.blocksize", "8m")])
}

fn on_s3() -> Location {
    let [endpoint, key, secret] =
        ["ENDPOINT", "KEY", "SECRET"].map(|name| variable(&format!("CATALYST_TEST_S3_{name}")));
    let settings =
        [("fs.s3a.endpoint", &*endpoint), ("fs.s3a.access.key", &key), ("fs.s3a.secret.key", &secret)];
    scratch(&variable("CATALYST_TEST_S3"), &settings)
}

fn scratch(server: &str, settings: &[(&str, &str)]) -> Location {
    let mut conf = SqlConf::default();
    settings.iter().for_each(|(key, value)| conf.set(key, value).unwrap());
    FileSystems::new(&conf, Path::new("/")).locate(server).unwrap().join(unique_id())
}

/// Both servers list a thousand names at a time.
fn lists_every_page(root: &Location) {
    let files = Vec::from_iter((0..1100).map(|number| root.join(format!("{number:04}"))));
    each(root, &files, |file| file.write(&[])).unwrap();
    assert_eq!(Vec::from_iter(list_files(root).unwrap().into_iter().map(|file| file.location)), files);
    Staging::replace(root).unwrap().publish().unwrap();
    assert_eq!(list_files(root).unwrap(), []);
}

/// The file takes several blocks, or several parts.
fn reads_back_a_large_file(root: &Location) {
    let bytes = Vec::from_iter(0..=250).repeat(140_000);
    let staging = Staging::replace(root).unwrap();
    let mut file = staging.subdirectory("k=a%3A b+é").unwrap().create_file("large").unwrap();
    bytes.chunks(100_000).for_each(|chunk| file.write_all(chunk).unwrap());
    drop(file);
    staging.publish().unwrap();

    let [DataFile { location, size }] =
        &expand(&root.join("k=*")).and_then(|found| list_files(&found[0])).unwrap()[..]
    else {
        panic!("one file was written")
    };
    assert_eq!((location, *size), (&root.join("k=a%3A b+é/large"), bytes.len() as u64));
    for start in [0, 20_000_001, bytes.len()] {
        let mut read = Vec::new();
        InputFile::open(location).unwrap().at(start as u64).read_to_end(&mut read).unwrap();
        assert!(read == bytes[start..]);
    }
}

fn behaves(root: &Location) {
    assert_eq!(expand(&root.join("missing")).unwrap_err().condition(), "PATH_NOT_FOUND");
    assert_eq!(root.join("missing").read().unwrap(), None);
    lists_every_page(&root.join("many"));
    reads_back_a_large_file(&root.join("large"));
    survives_rivals(&root.join("rivals"), 2);
}

#[test]
#[ignore = "needs servers"]
fn hdfs_holds_files() {
    behaves(&on_hdfs());
}

#[test]
#[ignore = "needs servers"]
fn s3_holds_files() {
    behaves(&on_s3());
}

#[test]
#[ignore = "needs servers"]
fn hdfs_survives_faults() {
    println!("HDFS: {} faults", survives_faults(&on_hdfs(), Manner::Itself, &MAIN_CHANGES, &[Fault::Crash]));
}

#[test]
#[ignore = "needs servers"]
fn s3_survives_faults() {
    println!("S3: {} faults", survives_faults(&on_s3(), Manner::Itself, &MAIN_CHANGES, &[Fault::Crash]));
}
