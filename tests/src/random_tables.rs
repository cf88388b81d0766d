//! Random tables of every type, for the property tests.
//!
//! Values come from small pools of awkward ones, so that equal rows are common.

use catalyst_session::expressions::Attribute;
use catalyst_session::logical::Plan;
use catalyst_session::types::{DataType, Decimal, DecimalType, Field, IntervalRange, Row, Value};
use catalyst_session::{DataFrame, Session};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

pub fn simple_types() -> Vec<DataType> {
    use DataType::*;
    let decimals =
        [(5, 2), (18, 0), (38, 10)].map(|(precision, scale)| Decimal(DecimalType { precision, scale }));
    let intervals =
        [IntervalRange::YEAR_TO_MONTH, IntervalRange::DAY_TO_SECOND].map(IntervalRange::data_type);
    let others =
        [Null, Boolean, Byte, Short, Int, Long, Float, Double, String, Binary, Date, Timestamp, TimestampNtz];
    others.into_iter().chain(decimals).chain(intervals).collect()
}

/// One of `leaves`, or an array, a struct or (if `maps`) a map of them.
pub fn data_type(leaves: Vec<DataType>, maps: bool) -> BoxedStrategy<DataType> {
    let nest = move |inner: BoxedStrategy<DataType>| {
        let field = |(index, data_type)| Field::new(format!("f{index}"), data_type, true);
        prop_oneof![
            inner.clone().prop_map(|element| DataType::array(element, true)),
            vec(inner.clone(), 1..3)
                .prop_map(move |types| DataType::Struct(types.into_iter().enumerate().map(field).collect())),
            inner.prop_map(move |value| if maps { DataType::map(DataType::Int, value, true) } else { value }),
        ]
    };
    prop_oneof![2 => select(leaves.clone()), 1 => select(leaves).prop_recursive(2, 4, 2, nest)].boxed()
}

/// A value of `data_type`, or NULL.
pub fn value(data_type: &DataType) -> BoxedStrategy<Value> {
    fn pool<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> BoxedStrategy<Value> {
        select(values.into_iter().map(Into::into).collect::<Vec<_>>()).boxed()
    }
    let instants = [0, -1, 1_709_212_455_120_000, -30_000_000_000_000_000, 253_402_200_000_000_000];
    let present = match data_type {
        DataType::Null | DataType::CalendarInterval => pool([Value::Null]),
        DataType::Boolean => pool([false, true]),
        DataType::Byte => pool([0, 1, -1, i8::MIN, i8::MAX]),
        DataType::Short => pool([0, 1, -1, i16::MIN, i16::MAX]),
        DataType::Int => pool([0, 1, -1, 7, i32::MIN, i32::MAX]),
        DataType::Long => pool([0, 1, -1, 1 << 32, i64::MIN, i64::MAX]),
        DataType::Float => pool([0.0, -0.0, 0.1, 1e10, f32::NAN, -f32::NAN, f32::INFINITY]),
        DataType::Double => {
            pool([0.0, -0.0, 0.1, -2.5, 1e-7, f64::MAX, f64::NAN, -f64::NAN, f64::NEG_INFINITY])
        }
        DataType::Decimal(DecimalType { precision, scale }) => {
            let largest = Decimal::power_of_ten(*precision) - 1;
            pool([0, 1, -150, largest, -largest].map(|unscaled| Decimal { unscaled, scale: *scale }))
        }
        DataType::String => pool([
            "",
            "a",
            "a\0",
            "7",
            " 1.5",
            "日本",
            "a,b\t\u{1}\u{2}\u{3}",
            "two\r\nlines",
            "\\N",
            "longer than twelve bytes\\",
        ]),
        DataType::Binary => pool([&b""[..], b"\0", b"\0\0", b"\xff\n\x01", b"longer than twelve bytes"]),
        DataType::Date => pool([0, -1, 19_782, -719_162, 2_932_896].map(Value::Date)),
        DataType::Timestamp => pool(instants.map(Value::Timestamp)),
        DataType::TimestampNtz => pool(instants.map(Value::TimestampNtz)),
        DataType::YearMonthInterval(_) => pool([0, 14, -1, i32::MAX].map(Value::YearMonthInterval)),
        DataType::DayTimeInterval(_) => pool([0, 1, -90_000_000_000, i64::MAX].map(Value::DayTimeInterval)),
        DataType::Array(array) => {
            vec(value(&array.element), 0..3).prop_map(|items| Value::Array(items.into())).boxed()
        }
        DataType::Map(map) => vec(value(&map.value), 0..3)
            .prop_map(|values| Value::Map((0..).map(Value::Int).zip(values).collect()))
            .boxed(),
        DataType::Struct(fields) => row(fields.iter().map(|field| &field.data_type))
            .prop_map(|values| Value::Struct(values.into()))
            .boxed(),
    };
    prop_oneof![1 => Just(Value::Null), 4 => present].boxed()
}

pub fn row<'a>(types: impl IntoIterator<Item = &'a DataType>) -> BoxedStrategy<Row> {
    types.into_iter().map(value).collect::<Vec<_>>().boxed()
}

/// The rows as a `DataFrame` with the columns `c0`, `c1`, ...
pub fn table(session: &Session, types: &[DataType], rows: &[Row]) -> DataFrame {
    let column =
        |(index, data_type): (usize, &DataType)| Attribute::new(format!("c{index}"), data_type.clone(), true);
    session
        .data_frame(Plan::local(&types.iter().enumerate().map(column).collect::<Vec<_>>(), rows.to_vec()))
        .unwrap()
}
