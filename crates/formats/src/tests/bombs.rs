//! A small file that decompresses to something huge is refused. The limits are far lower in tests.

use ::parquet::basic::Encoding::{DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY, PLAIN};
use ::parquet::file::metadata::ParquetMetaDataReader;
use ::parquet::file::properties::WriterVersion::{PARQUET_1_0, PARQUET_2_0};
use arrow_array::{ArrayRef, FixedSizeBinaryArray, StringArray};
use serde_json::json;

use super::binary::with_each_codec;
use super::crafted::{avro_of, orc_of, parquet_of, varint};
use super::*;
use crate::varint::read_signed;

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
        let shorter = varint(1 << 20);
        bytes[at..at + shorter.len()].copy_from_slice(&shorter);
        std::fs::write(table.files()[0].location.as_path(), bytes).unwrap();
        assert_fails(table.read(&schema), "a page is longer than its header says");
    }
}

#[test]
fn a_delta_page_may_not_claim_more_values_than_it_has() {
    let read = |bytes: &[u8]| Table::source("parquet", &[]).holding(bytes).read(&columns([DataType::String]));
    let texts = Vec::from_iter((0..300).map(|number| format!("value {}", number * number)));
    // Blocks of 128 values in 4 parts, and then the count.
    let header = b"\x80\x01\x04\xac\x02";
    for (encoding, headers) in [(DELTA_LENGTH_BYTE_ARRAY, 1), (DELTA_BYTE_ARRAY, 2)] {
        for version in [PARQUET_1_0, PARQUET_2_0] {
            let bytes = parquet_of(Arc::new(StringArray::from(texts.clone())), encoding, version);
            assert!(
                read(&bytes).unwrap().into_iter().eq(texts.iter().map(|text| vec![text.as_str().into()]))
            );
            assert_eq!(memchr::memmem::find_iter(&bytes, header).count(), headers);
            for at in memchr::memmem::find_iter(&bytes, header) {
                let mut lying = bytes.clone();
                lying[at + 3..][..6].copy_from_slice(b"\x80\x80\x80\x80\x20\0");
                assert_fails(read(&lying), "a page of 300 values claims 8589934592");
            }
        }
    }
}

#[test]
fn parquet_values_that_take_no_room_in_the_file_count_too() {
    let repeated = StringArray::from(vec!["x".repeat(10_000); 300]);
    let nulls = FixedSizeBinaryArray::new_null(10_000, 300);
    for (array, encoding) in [(Arc::new(repeated) as ArrayRef, DELTA_BYTE_ARRAY), (Arc::new(nulls), PLAIN)] {
        let table = Table::source("parquet", &[]).holding(parquet_of(array, encoding, PARQUET_2_0));
        assert_fails(table.infer_and_show(), "more than the limit");
    }
}

#[test]
fn a_row_of_countless_values_is_refused() {
    let schema = columns([DataType::array(DataType::Int, true)]);
    let rows = [vec![Value::Array(vec![0.into(); 600_000].into())]];
    let compressed = [("hive.exec.compress.output", "true")];
    let sources = ["json", "orc", "avro"].map(|name| Table::source(name, &[("compression", "zstd")]));
    let hive = [Table::hive("lazy.LazySimpleSerDe", &[], &compressed).unwrap(), Table::sequence(&compressed)];
    for table in sources.into_iter().chain(hive) {
        table.write(&schema, &rows).unwrap();
        assert_fails(table.read(&schema), "more than the limit");
    }
}

/// The sizes of the batches in a table's file.
fn batch_sizes(table: &Table) -> Result<Vec<usize>> {
    let schema = table.format.infer_schema(&table.files())?;
    let first = table.format.splits(&table.files()[0])?.remove(0);
    table.format.read(&first, &schema, &[0])?.map(|batch| Ok(batch?.rows)).collect()
}

#[test]
fn the_strings_of_an_orc_file_are_measured_before_they_are_read() {
    let (lengths, text) = ([10_000, 1], [b'x'; 10_001]);
    assert_fails(batch_sizes(&orc_of(Some(&[0; 1000]), &lengths, &text)), "more than the limit");
    let one_is_long = [&[0], &[1; 999][..]].concat();
    assert_eq!(batch_sizes(&orc_of(Some(&one_is_long), &lengths, &text)).unwrap(), [1]);
    assert_fails(batch_sizes(&orc_of(None, &[i32::MAX.into()], b"x")), "claims 2147483647 bytes");
}

#[test]
fn a_batch_of_large_orc_arrays_is_cut_short() {
    let table = Table::source("orc", &[]);
    let schema = columns([DataType::array(DataType::Int, true)]);
    table.write(&schema, &vec![vec![Value::Array(vec![0.into(); 50_000].into())]; 5]).unwrap();
    assert_eq!(batch_sizes(&table).unwrap(), [2, 2, 1]);
}

#[test]
fn each_copy_of_an_avro_symbol_counts() {
    let long = json!({"type": "enum", "name": "e", "symbols": ["x".repeat(100_000)]});
    let items = [varint(100), vec![0; 101]].concat();
    assert_fails(
        batch_sizes(&avro_of(json!({"type": "array", "items": long}), 1, &items)),
        "more than the limit",
    );
    assert_eq!(batch_sizes(&avro_of(long.clone(), 100, &[0; 100])).unwrap().iter().sum::<usize>(), 100);
    let uses = [vec![long], vec![json!("e"); 1000]].concat();
    assert_fails(batch_sizes(&avro_of(uses.into(), 0, &[])), "its names take more than the limit");
}

#[test]
fn a_line_of_commas_names_no_columns() {
    assert_fails(
        Table::source("csv", &[]).holding(",".repeat(100_001)).infer_and_show(),
        "limit of 100000 fields",
    );
}
