//! Random types and values, from a seed.

use catalyst_types::{DataType, Decimal, DecimalType, Field, IntervalRange, Row, Value};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((self.0 ^ self.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// `count` types that can be compared.
    pub fn types(&mut self, count: usize) -> Vec<DataType> {
        (0..count).map(|_| self.data_type()).collect()
    }

    fn data_type(&mut self) -> DataType {
        use DataType::*;
        let decimal = |precision| Decimal(DecimalType { precision, scale: 2 });
        match self.below(12) {
            0 => DataType::array(self.data_type(), true),
            1 => Struct(
                (0..self.below(3)).map(|n| Field::new(format!("f{n}"), self.data_type(), true)).collect(),
            ),
            2 | 3 => self.pick(&[String, Binary]),
            4 | 5 => self.pick(&[Date, Timestamp, TimestampNtz, decimal(18), decimal(38)]),
            6 => self.pick(&[IntervalRange::YEAR_TO_MONTH, IntervalRange::DAY_TO_SECOND]).data_type(),
            _ => self.pick(&[Null, Boolean, Byte, Short, Int, Long, Float, Double]),
        }
    }

    /// Rows in which each column has about `variety` values, among them NULL and the awkward ones.
    pub fn rows(&mut self, types: &[DataType], count: usize, variety: usize) -> Vec<Row> {
        (0..count).map(|_| types.iter().map(|data_type| self.value(data_type, variety)).collect()).collect()
    }

    fn value(&mut self, data_type: &DataType, variety: usize) -> Value {
        if self.below(8) == 0 {
            return Value::Null;
        }
        let choice = self.below(variety);
        let number = [0, -1, i64::MIN, i64::MAX].get(choice).copied().unwrap_or(choice as i64);
        let float = [0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY]
            .get(choice)
            .copied()
            .unwrap_or(9.5 - choice as f64);
        let text = || match [0, 12, 13, 254, 255, 300].get(choice) {
            Some(length) => "a".repeat(*length),
            None => format!("{}é{choice}", "a".repeat(choice % 20)),
        };
        match data_type {
            DataType::Null | DataType::CalendarInterval => Value::Null,
            DataType::Boolean => (number % 2 == 0).into(),
            DataType::Byte => (number as i8).into(),
            DataType::Short => (number as i16).into(),
            DataType::Int => (number as i32).into(),
            DataType::Long => number.into(),
            DataType::Float => (float as f32).into(),
            DataType::Double => float.into(),
            DataType::Decimal(of) => {
                let unscaled = (i128::from(number) << 60 | i128::from(number & 0xffff))
                    % 10i128.pow(of.precision.into());
                Decimal { unscaled, scale: of.scale }.into()
            }
            DataType::String => text().into(),
            DataType::Binary => text().as_bytes().into(),
            DataType::Date => Value::Date(number as i32),
            DataType::Timestamp => Value::Timestamp(number),
            DataType::TimestampNtz => Value::TimestampNtz(number),
            DataType::YearMonthInterval(_) => Value::YearMonthInterval(number as i32),
            DataType::DayTimeInterval(_) => Value::DayTimeInterval(number),
            DataType::Array(of) => {
                Value::Array((0..choice % 3).map(|_| self.value(&of.element, variety)).collect())
            }
            DataType::Map(of) => Value::Map(
                (0..choice as i32 % 3).map(|key| (key.into(), self.value(&of.value, variety))).collect(),
            ),
            DataType::Struct(fields) => {
                Value::Struct(fields.iter().map(|field| self.value(&field.data_type, variety)).collect())
            }
        }
    }
}
