//! One value of any type.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Decimal;
use crate::time::CalendarInterval;

/// One value for each column.
pub type Row = Vec<Value>;

/// A single SQL value. Cloning one is cheap.
///
/// `==` asks whether two values are *identical*, so `-0.0` differs from `0.0`. SQL's comparison is
/// [`compare`](Value::compare).
#[derive(Clone, Debug)]
pub enum Value {
    /// The NULL of every type.
    Null,
    /// `TRUE` or `FALSE`.
    Boolean(bool),
    /// A `TINYINT`, such as `1Y`.
    Byte(i8),
    /// A `SMALLINT`, such as `1S`.
    Short(i16),
    /// An `INT`, such as `1`.
    Int(i32),
    /// A `BIGINT`, such as `1L`.
    Long(i64),
    /// A `FLOAT`, such as `1.5F`.
    Float(f32),
    /// A `DOUBLE`, such as `1.5D` or `1e3`.
    Double(f64),
    /// A `DECIMAL`, such as `1.5`. Only its type knows its precision.
    Decimal(Decimal),
    /// A `STRING`, which is always valid UTF-8.
    String(Arc<str>),
    /// A `BINARY`, such as `X'CAFE'`.
    Binary(Arc<[u8]>),
    /// Days since 1970-01-01.
    Date(i32),
    /// Microseconds since 1970-01-01 00:00:00 UTC.
    Timestamp(i64),
    /// Microseconds since 1970-01-01 00:00:00 on the same wall clock.
    TimestampNtz(i64),
    /// Months.
    YearMonthInterval(i32),
    /// Microseconds.
    DayTimeInterval(i64),
    /// Months, days and microseconds, kept apart.
    CalendarInterval(CalendarInterval),
    /// Elements of one type, or NULLs.
    Array(Arc<[Value]>),
    /// Entries, in the order that they were put in.
    Map(Arc<[(Value, Value)]>),
    /// Fields by position. Only its type knows their names.
    Struct(Arc<[Value]>),
}

/// SQL's order for floating point: `-0.0` equals `0.0`, and NaN equals itself and is above everything else.
#[inline]
pub fn compare_doubles(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

impl Value {
    /// `IS NULL`. A struct of NULLs is not itself NULL.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The value of a `TINYINT`, `SMALLINT`, `INT` or `BIGINT`.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Value::Byte(value) => Some(value.into()),
            Value::Short(value) => Some(value.into()),
            Value::Int(value) => Some(value.into()),
            Value::Long(value) => Some(value),
            _ => None,
        }
    }

    /// The text of a `STRING`.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    /// The bytes of a `STRING` or a `BINARY`.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Value::Binary(bytes) = self { Some(bytes) } else { self.as_str().map(str::as_bytes) }
    }

    /// Orders two values of the same type as `ORDER BY` does, with NULL first.
    pub fn compare(&self, other: &Value) -> Ordering {
        use Value::*;
        match (self, other) {
            (Boolean(a), Boolean(b)) => a.cmp(b),
            (Float(a), Float(b)) => compare_doubles((*a).into(), (*b).into()),
            (Double(a), Double(b)) => compare_doubles(*a, *b),
            (String(a), String(b)) => a.cmp(b),
            (Binary(a), Binary(b)) => a.cmp(b),
            (Array(a), Array(b)) | (Struct(a), Struct(b)) => {
                let mut pairs = a.iter().zip(b.iter()).map(|(a, b)| a.compare(b));
                pairs.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
            }
            _ => (!self.is_null(), self.bits()).cmp(&(!other.is_null(), other.bits())),
        }
    }

    /// The number that a fixed-width value is stored as.
    fn bits(&self) -> Option<i128> {
        use Value::*;
        Some(match *self {
            Boolean(value) => value.into(),
            Byte(value) => value.into(),
            Short(value) => value.into(),
            Int(value) | Date(value) | YearMonthInterval(value) => value.into(),
            Long(value) | Timestamp(value) | TimestampNtz(value) | DayTimeInterval(value) => value.into(),
            Float(value) => if value.is_nan() { f32::NAN } else { value }.to_bits().into(),
            Double(value) => if value.is_nan() { f64::NAN } else { value }.to_bits().into(),
            Decimal(value) => value.unscaled,
            CalendarInterval(value) => {
                (i128::from(value.months) << 96)
                    + (i128::from(value.days as u32) << 64)
                    + i128::from(value.micros as u64)
            }
            _ => return None,
        })
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Decimal(a), Decimal(b)) => a == b,
            (String(a), String(b)) => a == b,
            (Binary(a), Binary(b)) => a == b,
            (Array(a), Array(b)) | (Struct(a), Struct(b)) => a == b,
            (Map(a), Map(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.bits() == other.bits(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::String(text) => text.hash(state),
            Value::Binary(bytes) => bytes.hash(state),
            Value::Array(items) | Value::Struct(items) => items.hash(state),
            Value::Map(entries) => entries.hash(state),
            fixed_width => fixed_width.bits().hash(state),
        }
    }
}

macro_rules! value_from {
    ($($native:ty => $variant:ident),*) => {$(
        impl From<$native> for Value {
            fn from(value: $native) -> Value {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Boolean, i8 => Byte, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double);
value_from!(Decimal => Decimal, &str => String, String => String, &[u8] => Binary);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sql_order_differs_from_identity() {
        let zero = Value::Double(0.0);
        let minus_zero = Value::Double(-0.0);
        let nan = Value::Double(f64::NAN);
        assert!(zero != minus_zero && zero.compare(&minus_zero).is_eq());
        assert!(nan == Value::Double(-f64::NAN) && nan.compare(&Value::Double(f64::INFINITY)).is_gt());
        assert!(
            Value::Null.compare(&"".into()).is_lt() && Value::Null.compare(&Value::Int(i32::MIN)).is_lt()
        );
    }
}
