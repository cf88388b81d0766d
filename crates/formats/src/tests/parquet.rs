use ::parquet::arrow::ArrowWriter;
use arrow_array::types::Int8Type;
use arrow_array::*;
use catalyst_types::DataType::{Byte, Double, Int, Long};

use super::*;

#[test]
fn other_writers_types_become_sparks() {
    let arrays: [(&str, ArrayRef); 5] = [
        ("u", Arc::new(UInt64Array::from(vec![u64::MAX]))),
        ("v", Arc::new(UInt8Array::from(vec![255]))),
        ("ms", Arc::new(TimestampMillisecondArray::from(vec![1]).with_timezone("UTC"))),
        ("ns", Arc::new(TimestampNanosecondArray::from(vec![2000]))),
        ("d", Arc::new(DictionaryArray::<Int8Type>::from_iter(["x"]))),
    ];
    let batch = RecordBatch::try_from_iter(arrays).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    assert_eq!(
        Table::source("parquet", &[]).holding(writer.into_inner().unwrap()).infer_and_show().unwrap(),
        [
            "struct<u:decimal(20,0),v:smallint,ms:timestamp,ns:timestamp_ntz,d:string>",
            "18446744073709551615|255|1970-01-01 00:00:00.001|1970-01-01 00:00:00.000002|x"
        ]
    );
}

#[test]
fn columns_are_matched_by_name_and_widened() {
    let table = Table::source("parquet", &[]);
    table.write(&columns([Int, Int]), &[vec![1.into(), 300.into()]]).unwrap();
    let declared = [Field::new("B", Long, true), Field::new("new", Int, true), Field::new("a", Double, true)];
    assert_eq!(table.show(&declared.into()).unwrap(), ["300|NULL|1.0"]);
    assert_fails(table.read(&columns([Int, Byte])), "`b` holds a value that does not fit");
    assert_fails(table.read(&columns([DataType::String])), "cannot be read as STRING");
}

#[test]
fn a_damaged_file_never_panics() {
    let schema = columns([DataType::String, Int]);
    let rows = vec![vec!["some longer text".into(), 1.into()]; 9];
    let bytes = Table::source("parquet", &[]).write(&schema, &rows).unwrap();
    for position in 0..bytes.len() {
        assert_fails(
            Table::source("parquet", &[]).holding(&bytes[..position.max(1)]).read(&schema),
            "table/data",
        );
        let mut damaged = bytes.clone();
        damaged[position] ^= 0x55;
        if let Err(error) = Table::source("parquet", &[]).holding(damaged).read(&schema) {
            assert!(error.message().contains("table/data"), "{error}");
        }
    }
}
