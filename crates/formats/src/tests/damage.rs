//! A file that is cut short or corrupt gives rows, or an error that names it. It never causes a panic.
//!
//! With `CATALYST_DAMAGE=all`, every byte of the small files is tried, and many more changes to those of Spark.

use std::path::Path;

use catalyst_types::DataType::Int;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;

use super::binary::with_each_codec;
use super::*;

fn is_long_run() -> bool {
    std::env::var("CATALYST_DAMAGE").is_ok_and(|extent| extent == "all")
}

/// What `read` makes of `table` once its file holds `bytes`.
fn read_as<T>(table: &Table, bytes: &[u8], read: impl Fn() -> Result<T>) -> Result<T> {
    let file = table.files().remove(0).location;
    // Some file systems wait for the disk when a file is written over.
    std::fs::remove_file(file.as_path()).unwrap();
    std::fs::write(file.as_path(), bytes).unwrap();
    read().inspect_err(|error| assert!(error.message().contains(&file.to_string()), "{error}"))
}

#[test]
fn any_one_byte_may_be_the_last_or_be_wrong() {
    let schema = columns([DataType::String, DataType::array(Int, true)]);
    let rows = vec![vec!["some longer text".into(), Value::Array([1.into(), Value::Null].into())]; 9];
    with_each_codec("1m", |table| {
        let bytes = table.write(&schema, &rows).unwrap();
        let read = |bytes: &[u8]| read_as(&table, bytes, || table.read(&schema));
        // Each codec gives the file another length, and so the quick run other bytes of the format to try.
        let step = if is_long_run() { 1 } else { 11 };
        for position in (bytes.len() % step..bytes.len()).step_by(step) {
            // A file that ends between two records is whole, as far as anyone can tell.
            let cut = read(&bytes[..position.max(1)]);
            assert!(cut.is_err() || cut.is_ok_and(|cut| cut.len() < rows.len() && rows.starts_with(&cut)));
            for change in [0x55, 0xff] {
                let mut damaged = bytes.clone();
                damaged[position] ^= change;
                _ = read(&damaged);
            }
        }
    });
}

/// Spark's files have columns of every type, and encodings that this engine does not write.
#[test]
fn the_files_that_spark_wrote_survive_random_damage() {
    let recorded = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/spark");
    let mut tried = 0;
    for directory in std::fs::read_dir(recorded).unwrap().map(|entry| entry.unwrap().path()) {
        let name = directory.file_name().unwrap().to_string_lossy();
        let Some(format) = ["parquet", "orc", "avro"].into_iter().find(|format| name.contains(format)) else {
            continue;
        };
        let Ok(files) = list_files(&directory.clone().into()) else { continue };
        let Some(file) = files.first().filter(|_| directory.is_dir()) else { continue };
        let bytes = std::fs::read(file.location.as_path()).unwrap();
        let table = Table::of(data_source(format, [("", "")], &SqlConf::default()).unwrap()).holding(&bytes);
        let schema = table.format.infer_schema(&table.files()).unwrap();
        let result =
            runner(if is_long_run() { 400 } else { 20 }).run(&vec(any::<(Index, u8)>(), 1..4), |changes| {
                let mut damaged = bytes.clone();
                changes.iter().for_each(|(at, byte)| damaged[at.index(bytes.len())] = *byte);
                _ = read_as(&table, &damaged, || table.format.infer_schema(&table.files()));
                _ = read_as(&table, &damaged, || table.read(&schema));
                Ok(())
            });
        result.unwrap();
        tried += 1;
    }
    assert!(tried >= 3);
}
