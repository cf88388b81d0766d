//! What is written is what is read back, for random types and values.

use catalyst_types::{Decimal, IntervalRange};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

fn data_type() -> impl Strategy<Value = DataType> {
    use DataType::*;
    let keys = vec![
        Boolean,
        Byte,
        Short,
        Int,
        Long,
        decimal(9, 2),
        decimal(38, 10),
        String,
        Binary,
        Date,
        Timestamp,
    ];
    let intervals = [IntervalRange::YEAR_TO_MONTH.data_type(), IntervalRange::DAY_TO_SECOND.data_type()];
    let scalars = [&keys[..], &intervals, &[Null, Float, Double, TimestampNtz, String, String]].concat();
    select(scalars).prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            inner.clone().prop_map(|element| DataType::array(element, true)),
            (select(keys.clone()), inner.clone()).prop_map(|(key, value)| DataType::map(key, value, true)),
            vec(inner, 1..4).prop_map(|fields| Struct(columns(fields))),
        ]
    })
}

fn nullable(data_type: &DataType) -> BoxedStrategy<Value> {
    prop_oneof![1 => Just(Value::Null), 5 => value(data_type)].boxed()
}

fn row(schema: &Schema) -> Vec<BoxedStrategy<Value>> {
    schema.iter().map(|field| nullable(&field.data_type)).collect()
}

fn value(data_type: &DataType) -> BoxedStrategy<Value> {
    const PIECES: [&str; 17] = [
        "a",
        "n",
        "word",
        "é日😀",
        " ",
        ",",
        ";",
        "\"",
        "\\",
        "\\N",
        "#",
        "\n",
        "\r",
        "\t",
        "\x01",
        "\x02",
        "\x03",
    ];
    let micros = -60_000_000_000_000_000..250_000_000_000_000_000i64;
    match data_type {
        DataType::Null | DataType::CalendarInterval => Just(Value::Null).boxed(),
        DataType::Boolean => any::<bool>().prop_map_into().boxed(),
        DataType::Byte => any::<i8>().prop_map_into().boxed(),
        DataType::Short => any::<i16>().prop_map_into().boxed(),
        DataType::Int => any::<i32>().prop_map_into().boxed(),
        DataType::Long => any::<i64>().prop_map_into().boxed(),
        DataType::Float => {
            prop_oneof![any::<f32>(), Just(f32::NAN), Just(f32::INFINITY)].prop_map_into().boxed()
        }
        DataType::Double => prop_oneof![any::<f64>(), Just(f64::NEG_INFINITY)].prop_map_into().boxed(),
        &DataType::Decimal(of) => (any::<i128>(), 0..=of.precision)
            .prop_map(move |(n, digits)| {
                Decimal { unscaled: n % Decimal::power_of_ten(digits), scale: of.scale }.into()
            })
            .boxed(),
        DataType::String => {
            vec(select(&PIECES[..]), 0..4).prop_map(|pieces| pieces.concat().as_str().into()).boxed()
        }
        DataType::Binary => vec(any::<u8>(), 0..20).prop_map(|bytes| Value::Binary(bytes.into())).boxed(),
        DataType::Date => (-800_000..3_000_000).prop_map(Value::Date).boxed(),
        DataType::Timestamp => micros.prop_map(Value::Timestamp).boxed(),
        DataType::TimestampNtz => micros.prop_map(Value::TimestampNtz).boxed(),
        DataType::YearMonthInterval(_) => any::<i32>().prop_map(Value::YearMonthInterval).boxed(),
        DataType::DayTimeInterval(_) => any::<i64>().prop_map(Value::DayTimeInterval).boxed(),
        DataType::Array(of) => {
            vec(nullable(&of.element), 0..4).prop_map(|items| Value::Array(items.into())).boxed()
        }
        DataType::Map(of) => proptest::collection::vec((value(&of.key), nullable(&of.value)), 0..3)
            .prop_map(|mut entries| {
                entries.dedup_by(|a, b| a.0 == b.0);
                Value::Map(entries.into())
            })
            .boxed(),
        DataType::Struct(fields) => row(fields).prop_map(|values| Value::Struct(values.into())).boxed(),
    }
}

/// Writes random tables, less the columns that the format lacks and the values that it cannot `distinguish`.
/// Gives how many tables were refused as unreadable. All others must read back.
fn check(table: &Table, distinguish: fn(&Value) -> bool) -> usize {
    let holds = |data_type: &DataType| table.format.check_schema(&columns([data_type.clone()])).is_ok();
    let tables = vec(data_type().prop_filter("unsupported", holds), 1..5)
        .prop_map(columns)
        .prop_flat_map(|schema| (vec(row(&schema), 0..5), Just(schema)));
    let refused = std::cell::Cell::new(0);
    let result = runner(200).run(&tables, |(mut rows, schema)| {
        rows.iter_mut().flatten().filter(|value| !distinguish(value)).for_each(|value| *value = Value::Null);
        if let Err(error) = table.write(&schema, &rows) {
            assert_eq!(error.condition(), "LOSSY_TEXT_VALUE");
            refused.update(|count| count + 1);
            return Ok(());
        }
        assert_eq!(table.read(&schema).unwrap(), rows);
        assert_eq!(table.project(&schema, &[]).unwrap().len(), rows.len());
        let last = schema.len() - 1;
        let ends: Vec<_> = rows.iter().map(|row| vec![row[last].clone(), row[0].clone()]).collect();
        assert_eq!(table.project(&schema, &[last, 0]).unwrap(), ends);
        Ok(())
    });
    result.unwrap();
    refused.get()
}

/// Hive text has no brackets, so a lone NULL or empty item looks just like its container being NULL or empty.
fn hive_distinguishes(value: &Value) -> bool {
    fn is_blank(value: &Value) -> bool {
        match value {
            Value::Array(items) | Value::Struct(items) => items.len() < 2 && items.iter().all(is_blank),
            Value::Map(entries) => entries.is_empty(),
            other => *other == "".into() || *other == Value::Binary([].into()),
        }
    }
    match value {
        Value::Array(items) if matches!(&items[..], [only] if is_blank(only)) => false,
        Value::Array(items) | Value::Struct(items) => {
            **items != [Value::Null] && items.iter().all(hive_distinguishes)
        }
        Value::Map(entries) => entries.iter().all(|(_, value)| hive_distinguishes(value)),
        _ => true,
    }
}

#[test]
fn escaped_hive_text_reads_back() {
    let properties = [("field.delim", ","), ("escape.delim", "\\"), ("serialization.escape.crlf", "true")];
    assert_eq!(check(&Table::hive("lazy.LazySimpleSerDe", &properties, &[]).unwrap(), hive_distinguishes), 0);
}

#[test]
fn unescaped_hive_text_reads_back_or_is_refused() {
    for properties in [&[][..], &[("field.delim", " "), ("collection.delim", ";"), ("mapkey.delim", ":")]] {
        let refused =
            check(&Table::hive("lazy.LazySimpleSerDe", properties, &[]).unwrap(), hive_distinguishes);
        assert!((1..150).contains(&refused), "{refused}");
    }
}

#[test]
fn parquet_reads_back() {
    assert_eq!(check(&Table::source("parquet", &[]), |_| true), 0);
}

#[test]
fn orc_reads_back() {
    assert_eq!(check(&Table::source("orc", &[]), |_| true), 0);
}

/// Avro has no integers narrower than 32 bits, so these come back through the table's types.
#[test]
fn avro_reads_back() {
    assert_eq!(check(&Table::source("avro", &[]), |_| true), 0);
}

#[test]
fn sequence_files_read_back_or_are_refused() {
    for compresses in ["false", "true"] {
        let refused =
            check(&Table::sequence(&[("hive.exec.compress.output", compresses)]), hive_distinguishes);
        assert!((1..100).contains(&refused), "{refused}");
    }
}

/// By default Spark writes only milliseconds.
const MICROSECONDS: [(&str, &str); 2] = [
    ("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX"),
    ("timestampNTZFormat", "yyyy-MM-dd HH:mm:ss.SSSSSS"),
];

#[test]
fn json_reads_back() {
    assert_eq!(check(&Table::source("json", &MICROSECONDS), |_| true), 0);
}

#[test]
fn csv_reads_back() {
    for escape in ["\\", "\""] {
        let untrimmed = [("ignoreLeadingWhiteSpace", "false"), ("ignoreTrailingWhiteSpace", "false")];
        let options =
            [&MICROSECONDS[..], &untrimmed, &[("header", "true"), ("escape", escape), ("sep", ",")]].concat();
        let distinguish = |value: &Value| !matches!(value, Value::Binary(_)) && *value != "".into();
        assert_eq!(check(&Table::source("csv", &options), distinguish), 0);
    }
}
