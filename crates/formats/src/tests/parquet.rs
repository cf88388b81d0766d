use ::parquet::arrow::ArrowWriter;
use ::parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use ::parquet::file::properties::WriterProperties;
use ::parquet::file::properties::WriterVersion::{PARQUET_1_0, PARQUET_2_0};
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

/// Columns with few and with many values, with no NULL, some and long stretches of them.
fn many_pages() -> (Schema, Vec<Row>) {
    let types = [DataType::Long, DataType::Int, DataType::String, DataType::String, DataType::Double];
    let schema =
        types.iter().zip('a'..).map(|(of, name)| Field::new(name.to_string(), of.clone(), true)).collect();
    let row = |n: i64| {
        let unique = (n / 5000 % 3 > 0).then(|| format!("{n}{}", "é".repeat(n as usize % 70)));
        let few = format!("one of a few long strings: {}", n / 40 % 9);
        let number = (n % 13 > 0).then_some(n as i32 % 300);
        let unique = unique.as_deref().into();
        vec![
            (n * n.min(9000) / 9000).into(),
            number.into(),
            unique,
            few.as_str().into(),
            (n as f64 / 8.0).into(),
        ]
    };
    (schema, (0..45_000).map(row).collect())
}

#[test]
fn the_library_reads_our_pages() {
    let (schema, rows) = many_pages();
    let bytes = bytes::Bytes::from(
        Table::source("parquet", &[("compression", "zstd")]).write(&schema, &rows).unwrap(),
    );
    let fields =
        schema.iter().map(|field| arrow_schema::Field::new(&*field.name, arrow_type(&field.data_type), true));
    let options =
        ArrowReaderOptions::new().with_schema(Arc::new(arrow_schema::Schema::new(Vec::from_iter(fields))));
    let batches =
        ParquetRecordBatchReaderBuilder::try_new_with_options(bytes, options).unwrap().build().unwrap();
    let rows_of =
        |batch: RecordBatch| Vec::from_iter(Batch::new(batch.columns().to_vec(), batch.num_rows()).to_rows());
    assert!(batches.flat_map(|batch| rows_of(batch.unwrap())).eq(rows));
}

#[test]
fn we_read_the_librarys_pages() {
    let (schema, rows) = many_pages();
    let columns = Batch::from_rows(&rows, schema.iter().map(|field| &field.data_type)).columns;
    let batch = RecordBatch::try_from_iter(schema.iter().map(|field| &*field.name).zip(columns)).unwrap();
    for (version, has_dictionary) in [(PARQUET_1_0, true), (PARQUET_1_0, false), (PARQUET_2_0, true)] {
        let properties = WriterProperties::builder()
            .set_writer_version(version)
            .set_dictionary_enabled(has_dictionary)
            .set_dictionary_page_size_limit(9000)
            .set_write_batch_size(333)
            .set_data_page_row_count_limit(1500);
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        assert!(
            Table::source("parquet", &[]).holding(writer.into_inner().unwrap()).read(&schema).unwrap()
                == rows
        );
    }
}
