//! A small file that decompresses to something huge is refused. The limits are far lower in tests.

use ::parquet::file::metadata::ParquetMetaDataReader;

use super::binary::with_each_codec;
use super::*;
use crate::varint::{read_signed, write_signed};

fn long_text(bytes: usize) -> (Schema, [Row; 1]) {
    (columns([DataType::String]), [vec!["x".repeat(bytes).as_str().into()]])
}

/// Snappy cannot shrink anything enough to reach a limit.
#[test]
fn a_huge_line_is_refused() {
    let (schema, rows) = long_text(3 << 20);
    for (name, codecs) in [("text", "gzip bzip2 deflate lz4 zstd"), ("csv", "zstd"), ("json", "zstd")] {
        for codec in codecs.split(' ') {
            let table = Table::source(name, &[("compression", codec)]);
            table.write(&schema, &rows).unwrap();
            assert_fails(table.read(&schema), "a record is longer than the limit");
        }
    }
}

#[test]
fn a_huge_block_is_refused() {
    let (schema, rows) = long_text(9 << 20);
    with_each_codec("1g", |table| {
        let bytes = table.write(&schema, &rows).unwrap();
        match table.read(&schema) {
            Ok(read) => assert!(read == rows && 32 * bytes.len() > 9 << 20, "{:?}", table.format),
            refused => assert_fails(refused, "more than the limit"),
        }
    });
}

#[test]
fn a_parquet_page_may_not_be_longer_than_it_says() {
    let (schema, rows) = long_text(3 << 20);
    for codec in ["gzip", "brotli"] {
        let table = Table::source("parquet", &[("compression", codec)]);
        let mut bytes = table.write(&schema, &rows).unwrap();
        let metadata =
            ParquetMetaDataReader::new().parse_and_finish(&bytes::Bytes::from(bytes.clone())).unwrap();
        // A header opens with the page's kind and its plain length, each after a byte. The new length takes as many.
        let at = metadata.row_group(0).column(0).byte_range().0 as usize + 3;
        assert!(read_signed(&mut &bytes[at..]).unwrap() > 3 << 20);
        let mut shorter = Vec::new();
        write_signed(&mut shorter, 1 << 20);
        bytes[at..at + shorter.len()].copy_from_slice(&shorter);
        std::fs::write(table.files()[0].location.as_path(), bytes).unwrap();
        assert_fails(table.read(&schema), "a page is longer than its header says");
    }
}

#[test]
fn a_json_record_of_countless_values_is_refused() {
    let schema = columns([DataType::array(DataType::Int, true)]);
    let table = Table::source("json", &[("compression", "zstd")]);
    table.write(&schema, &[vec![Value::Array(vec![0.into(); 300_000].into())]]).unwrap();
    assert_fails(table.read(&schema), "values");
}

#[test]
fn a_line_of_commas_names_no_columns() {
    assert_fails(
        Table::source("csv", &[]).holding(",".repeat(100_001)).infer_and_show(),
        "limit of 100000 fields",
    );
}
