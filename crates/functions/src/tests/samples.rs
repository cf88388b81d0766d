//! Awkward values of every type, and a seeded way to pick among them.

use catalyst_types::time::CalendarInterval;
use catalyst_types::{DataType, Decimal, DecimalType, Field, IntervalRange, Value};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Picker(TestRng);

impl Picker {
    pub fn seeded() -> Picker {
        Picker(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn among<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

/// A type, and some of its values. The last is NULL.
pub type Sample = (DataType, Vec<Value>);

pub fn samples() -> Vec<Sample> {
    fn of<T>(data_type: DataType, values: impl IntoIterator<Item = T>, wrap: impl Fn(T) -> Value) -> Sample {
        (data_type, values.into_iter().map(wrap).chain([Value::Null]).collect())
    }
    let decimals = |precision, scale| {
        let most = Decimal::power_of_ten(precision) - 1;
        let data_type = DataType::Decimal(DecimalType { precision, scale });
        of(data_type, [0, 25, -150, most, -most], |unscaled| Decimal { unscaled, scale }.into())
    };
    let ints = [0, 1, 2, -1, -3, 40, i32::MIN, i32::MAX];
    let longs = [0, 1, -7, 1 << 50, i64::MIN, i64::MAX];
    let floats = [0.0, -0.0, 2.5, -0.285, 1e300, 5e-324, f64::NAN, f64::NEG_INFINITY];
    let texts = [
        "",
        " a ",
        "a",
        "%a_",
        "(a)|é",
        "$1",
        "é😀é, more than twelve bytes",
        "0F",
        "12",
        "a\n",
        "d",
        "y-MM h a X",
        "+1",
        "\\",
    ];
    let flat = vec![
        (DataType::Null, vec![Value::Null]),
        of(DataType::Boolean, [true, false], Value::Boolean),
        of(DataType::Byte, [0, 3, -1, i8::MIN, i8::MAX], Value::Byte),
        of(DataType::Short, [0, 3, -1, i16::MIN, i16::MAX], Value::Short),
        of(DataType::Int, ints, Value::Int),
        of(DataType::Long, longs, Value::Long),
        of(DataType::Float, floats, |value| Value::Float(value as f32)),
        of(DataType::Double, floats, Value::Double),
        decimals(5, 2),
        decimals(38, 0),
        decimals(38, 38),
        of(DataType::String, texts, Value::from),
        of(DataType::Binary, [&[][..], &[0], &[255, 97]], Value::from),
        of(DataType::Date, ints, Value::Date),
        of(DataType::Timestamp, longs, Value::Timestamp),
        of(DataType::TimestampNtz, longs, Value::TimestampNtz),
        of(IntervalRange::YEAR_TO_MONTH.data_type(), ints, Value::YearMonthInterval),
        of(IntervalRange::DAY_TO_SECOND.data_type(), longs, Value::DayTimeInterval),
    ];
    let nested =
        flat.iter().filter(|(of, _)| matches!(of, DataType::Int | DataType::Double | DataType::String));
    let nested = nested.flat_map(|(element, values)| {
        let entries = |len| {
            Value::Map(values[1..].iter().take(len).cloned().zip(values.iter().rev().cloned()).collect())
        };
        [
            of(DataType::array(element.clone(), true), [&values[..0], &values[..2], values], |items| {
                Value::Array(items.into())
            }),
            of(DataType::map(element.clone(), element.clone(), true), [0, 1, 3], entries),
        ]
    });
    nested.chain(flat.clone()).collect()
}

/// What the JSON and CSV functions need as well: records, a schema for them, and a struct.
pub fn documents() -> [Sample; 2] {
    let fields = [Field::new("a", DataType::Double, true), Field::new("b", DataType::String, true)];
    let record = DataType::Struct(fields.into());
    let schema = record.to_json().to_string();
    let texts =
        [&schema, &schema, r#"{"a": 1.5, "b": [1, {}]}"#, r#"[{"a": "é"}, 2]"#, "1,\"é", "$.b[*]", "{"];
    let structs =
        [[f64::NAN.into(), "a,\"".into()], [Value::Null, Value::Null]].map(|it| Value::Struct(it.into()));
    let with_null = |values: &[Value]| [values, &[Value::Null]].concat();
    [(DataType::String, with_null(&texts.map(Value::from))), (record, with_null(&structs))]
}

/// What only the functions of dates and times take: names of units, seconds, and calendar intervals.
pub fn times() -> [Sample; 4] {
    let with_null = |values: &[Value]| [values, &[Value::Null]].concat();
    let seconds = |precision| {
        let amounts = [0, 60_000_000, -1, Decimal::power_of_ten(precision) - 1];
        let values = amounts.map(|unscaled| Decimal { unscaled, scale: 6 }.into());
        (DataType::Decimal(DecimalType { precision, scale: 6 }), with_null(&values))
    };
    let texts = ["hour", "week", "quarter", "Mon", "Europe/Paris", "G y[ D] z VV O", "1970-01-01 00:00:00"];
    let intervals = [(0, 0), (-1, 1), (i32::MAX, 0), (i32::MIN, i64::MIN)]
        .map(|(days, micros)| Value::CalendarInterval(CalendarInterval { months: days / 2, days, micros }));
    [
        seconds(16),
        seconds(18),
        (DataType::String, with_null(&texts.map(Value::from))),
        (DataType::CalendarInterval, with_null(&intervals)),
    ]
}

/// What the functions of arrays need as well: arrays of arrays and of structs, and what those hold.
pub fn deeply_nested() -> Vec<Sample> {
    let [_, records] = documents();
    let inner = samples().into_iter().filter(|(of, _)| matches!(of, DataType::Array(_) | DataType::Null));
    let outer = inner.chain([records.clone()]).map(|(of, values)| {
        let arrays = [&values[..0], &values[..1], &values[..values.len() - 1], &values];
        let arrays = arrays.map(|items| Value::Array(items.into()));
        (DataType::array(of, true), [&arrays[..], &[Value::Null]].concat())
    });
    outer.chain([records]).collect()
}
