//! What Parquet, ORC, Avro and SequenceFiles have in common.

use catalyst_types::DataType::{Byte, Double, Int, Long, Timestamp};

use super::*;

const NAMED: [&str; 3] = ["parquet", "orc", "avro"];

pub(super) fn with_each_codec(split_bytes: &str, check: impl Fn(Table)) {
    let split = ("spark.sql.files.maxPartitionBytes", split_bytes);
    for (name, codecs) in [
        ("parquet", "none snappy gzip zstd lz4 lz4_raw brotli"),
        ("orc", "none zlib snappy lz4 zstd"),
        ("avro", "uncompressed deflate snappy bzip2 zstandard"),
    ] {
        for codec in codecs.split(' ') {
            check(Table::of(data_source(name, [("compression", codec)], &conf(&[split])).unwrap()));
        }
    }
    for codec in ["none", "gzip", "snappy"] {
        let codec = ("mapreduce.output.fileoutputformat.compress.codec", codec);
        check(Table::sequence(&[("hive.exec.compress.output", "true"), codec, split]));
    }
}

#[test]
fn columns_are_matched_by_name_and_widened() {
    for table in NAMED.map(|name| Table::source(name, &[])) {
        table.write(&columns([Int, Int]), &[vec![1.into(), 300.into()]]).unwrap();
        let declared =
            [Field::new("B", Long, true), Field::new("new", Int, true), Field::new("a", Double, true)];
        assert_eq!(table.show(&declared.into()).unwrap(), ["300|NULL|1.0"]);
        assert_fails(table.read(&columns([Int, Byte])), "`b` holds a value that does not fit");
        assert_fails(table.read(&columns([DataType::String])), "cannot be read as STRING");
    }
}

#[test]
fn schemas_are_merged_when_asked() {
    for name in ["parquet", "orc"] {
        let record = |name| DataType::Struct([Field::new(name, Int, true)].into());
        let schemas = [columns([record("x")]), columns([record("y"), Long]), columns([Int])];
        let tables = schemas.each_ref().map(|_| Table::source(name, &[]));
        tables.iter().zip(&schemas).for_each(|(table, schema)| _ = table.write(schema, &[]).unwrap());
        let files: Vec<_> = tables.iter().flat_map(Table::files).collect();
        let infer = |merges, files| {
            let schema = Table::source(name, &[("mergeSchema", merges)]).format.infer_schema(files);
            schema.map(|schema| DataType::Struct(schema).to_string())
        };
        assert_eq!(infer("false", &files).unwrap(), "struct<a:struct<x:int>>");
        assert_eq!(infer("true", &files[..2]).unwrap(), "struct<a:struct<x:int,y:int>,b:bigint>");
        assert_fails(infer("true", &files), "CANNOT_MERGE_SCHEMAS");
    }
}

#[test]
fn every_row_of_many_blocks_is_read_once() {
    let schema = columns([Int, DataType::String]);
    let text =
        |number: i32| if number % 7 == 0 { Value::Null } else { format!("{number:60}").as_str().into() };
    let rows: Vec<_> = (0..9000).map(|number| vec![(number * number).into(), text(number)]).collect();
    with_each_codec("20000", |table| {
        table.write(&schema, &rows).unwrap();
        assert!(table.read(&schema).unwrap() == rows, "{:?}", table.format);
    });
}

#[test]
fn orc_refuses_the_one_second_that_it_cannot_store() {
    let (table, schema) = (Table::source("orc", &[]), columns([Timestamp]));
    let rows = [-1_000_001, -1_000_000, -999_001, 0, 1].map(|micros| vec![Value::Timestamp(micros)]);
    table.write(&schema, &rows).unwrap();
    assert_eq!(table.read(&schema).unwrap(), rows);
    assert_fails(table.write(&schema, &[vec![Value::Timestamp(-1)]]), "`a` would read back as another");
}

#[test]
fn a_sequence_file_holds_line_breaks() {
    let table = Table::sequence(&[]);
    let schema = columns([DataType::String]);
    let rows = [vec!["a\r\nb".into()]];
    table.write(&schema, &rows).unwrap();
    assert_eq!(table.read(&schema).unwrap(), rows);
}
