use ::parquet::arrow::ArrowWriter;
use arrow_array::types::Int8Type;
use arrow_array::*;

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
