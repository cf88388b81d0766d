//! Files that this engine would not write. Each has one column, `a`.

use ::parquet::arrow::ArrowWriter;
use ::parquet::basic::Encoding;
use ::parquet::file::properties::{WriterProperties, WriterVersion};
use arrow_array::{ArrayRef, RecordBatch};
use serde_json::json;

use super::*;
use crate::varint::write_signed;

/// The bytes of a file that is not compressed.
pub fn parquet_of(array: ArrayRef, encoding: Encoding, version: WriterVersion) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter_with_nullable([("a", array, true)]).unwrap();
    let properties = WriterProperties::builder()
        .set_writer_version(version)
        .set_dictionary_enabled(false)
        .set_encoding(encoding);
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// A file of one stripe and one row, which is an array of strings. Each has a position in a dictionary of the `lengths`,
/// or is one of them if there are no `positions`.
pub fn orc_of(positions: Option<&[i64]>, lengths: &[i64], text: &[u8]) -> Table {
    use orc_rust::proto::column_encoding::Kind::{DictionaryV2, DirectV2};
    use orc_rust::proto::stream::Kind::{Data, DictionaryData, Length};
    use orc_rust::proto::r#type::Kind;
    use orc_rust::proto::*;
    use prost::Message;

    let runs = |values: &[i64]| {
        let header = |run: &[i64]| (0x7e00 | (run.len() as u16 - 1)).to_be_bytes();
        let run = |run: &[i64]| {
            [header(run).to_vec(), run.iter().flat_map(|it| it.to_be_bytes()).collect()].concat()
        };
        values.chunks(512).flat_map(run).collect::<Vec<u8>>()
    };
    let mut streams =
        vec![(1, Length, runs(&[positions.unwrap_or(lengths).len() as i64])), (2, Length, runs(lengths))];
    match positions {
        Some(positions) => streams.extend([(2, Data, runs(positions)), (2, DictionaryData, text.into())]),
        None => streams.push((2, Data, text.into())),
    }
    let stream = |(id, kind, bytes): &(u32, stream::Kind, Vec<u8>)| Stream {
        kind: Some(*kind as i32),
        column: Some(*id),
        length: Some(bytes.len() as u64),
    };
    let encoding = |kind| ColumnEncoding {
        kind: Some(kind as i32),
        dictionary_size: Some(lengths.len() as u32),
        ..Default::default()
    };
    let stripe_footer = StripeFooter {
        streams: streams.iter().map(stream).collect(),
        columns: [DirectV2, DirectV2, positions.map_or(DirectV2, |_| DictionaryV2)].map(encoding).into(),
        ..Default::default()
    };
    let data = Vec::from_iter(streams.into_iter().flat_map(|(.., bytes)| bytes));
    let stripe = StripeInformation {
        offset: Some(3),
        data_length: Some(data.len() as u64),
        footer_length: Some(stripe_footer.encoded_len() as u64),
        number_of_rows: Some(1),
        ..Default::default()
    };
    let of = |kind, subtypes| Type { kind: Some(kind as i32), subtypes, ..Default::default() };
    let root = Type { field_names: vec!["a".into()], ..of(Kind::Struct, vec![1]) };
    let types = vec![root, of(Kind::List, vec![2]), of(Kind::String, vec![])];
    let footer = Footer { stripes: vec![stripe], types, number_of_rows: Some(1), ..Default::default() };
    let postscript = PostScript { footer_length: Some(footer.encoded_len() as u64), ..Default::default() };
    let tail =
        [footer.encode_to_vec(), postscript.encode_to_vec(), vec![postscript.encoded_len() as u8]].concat();
    Table::source("orc", &[]).holding([b"ORC".to_vec(), data, stripe_footer.encode_to_vec(), tail].concat())
}

/// A file of one block, whose column has the type `stored`.
pub fn avro_of(stored: serde_json::Value, rows: i64, block: &[u8]) -> Table {
    let schema =
        json!({"type": "record", "name": "r", "fields": [{"name": "a", "type": stored}]}).to_string();
    let sized = |bytes: &[u8]| [varint(bytes.len() as i64), bytes.into()].concat();
    let header = [&b"Obj\x01\x02"[..], &sized(b"avro.schema"), &sized(schema.as_bytes()), b"\0"].concat();
    let table = Table::of(data_source("avro", [("", "")], &SqlConf::default()).unwrap());
    table.holding([header, vec![7; 16], varint(rows), sized(block), vec![7; 16]].concat())
}

pub fn varint(value: i64) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_signed(&mut bytes, value);
    bytes
}
