//! How a body's results become a value, or a column.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{ArrayRef, BooleanArray, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use catalyst_types::columnar::{array_of, arrow_type};
use catalyst_types::{DataType, Decimal, Result, Value};

/// A Rust type that a body can return. Several SQL types share one, so the SQL type is passed along.
pub trait Native: Clone + Send + Sync + 'static {
    /// What fills the slot of a NULL.
    const BLANK: Self;

    /// One result, for evaluation a row at a time.
    fn into_value(self, data_type: &DataType) -> Value;
    /// A column of results. The slots that `nulls` marks hold anything.
    fn into_array(values: Vec<Self>, nulls: Option<NullBuffer>, data_type: &DataType) -> ArrayRef;
}

macro_rules! primitive_native {
    ($native:ty, $($sql:pat => $arrow:ty, $value:expr);+) => {
        impl Native for $native {
            const BLANK: $native = 0 as $native;

            fn into_value(self, data_type: &DataType) -> Value {
                match data_type {
                    $($sql => $value(self),)+
                }
            }

            #[allow(unused_variables)] // what a pattern binds is only needed for single values
            fn into_array(values: Vec<$native>, nulls: Option<NullBuffer>, data_type: &DataType) -> ArrayRef {
                match data_type {
                    $($sql => Arc::new(PrimitiveArray::<$arrow>::new(values.into(), nulls).with_data_type(arrow_type(data_type))),)+
                }
            }
        }
    };
}

primitive_native!(i8, _ => Int8Type, Value::Byte);
primitive_native!(i16, _ => Int16Type, Value::Short);
primitive_native!(f32, _ => Float32Type, Value::Float);
primitive_native!(f64, _ => Float64Type, Value::Double);
primitive_native!(i32,
    DataType::Date => Date32Type, Value::Date;
    DataType::YearMonthInterval(_) => IntervalYearMonthType, Value::YearMonthInterval;
    _ => Int32Type, Value::Int
);
primitive_native!(i64,
    DataType::Timestamp => TimestampMicrosecondType, Value::Timestamp;
    DataType::TimestampNtz => TimestampMicrosecondType, Value::TimestampNtz;
    DataType::DayTimeInterval(_) => DurationMicrosecondType, Value::DayTimeInterval;
    _ => Int64Type, Value::Long
);
primitive_native!(i128, decimal => Decimal128Type, |unscaled| Value::Decimal(Decimal { unscaled, scale: scale_of(decimal) }));

fn scale_of(data_type: &DataType) -> u8 {
    if let DataType::Decimal(decimal) = data_type { decimal.scale } else { 0 }
}

impl Native for bool {
    const BLANK: bool = false;

    fn into_value(self, _: &DataType) -> Value {
        Value::Boolean(self)
    }

    fn into_array(values: Vec<bool>, nulls: Option<NullBuffer>, _: &DataType) -> ArrayRef {
        Arc::new(BooleanArray::new(BooleanBuffer::collect_bool(values.len(), |row| values[row]), nulls))
    }
}

impl Native for Value {
    const BLANK: Value = Value::Null;

    fn into_value(self, _: &DataType) -> Value {
        self
    }

    /// The slots of NULLs hold [`Value::Null`], so the mask adds nothing.
    fn into_array(values: Vec<Value>, _: Option<NullBuffer>, data_type: &DataType) -> ArrayRef {
        array_of(&values.iter().collect::<Vec<_>>(), data_type)
    }
}

/// What a body returns: a `T`, an `Option<T>` if it can be NULL, or a `Result` of either if it can fail.
pub trait Outcome: 'static {
    /// The `T`.
    type Value;
    /// Whether it is a `Result`.
    const CAN_FAIL: bool = false;

    /// The most general form, in which `None` is NULL.
    fn into_result(self) -> Result<Option<Self::Value>>;
}

macro_rules! plain_outcome {
    ($($native:ty),+) => {$(
        impl Outcome for $native {
            type Value = $native;

            #[inline]
            fn into_result(self) -> Result<Option<$native>> {
                Ok(Some(self))
            }
        }
    )+};
}

plain_outcome!((), bool, i8, i16, i32, i64, i128, f32, f64, Value);

impl<T: 'static> Outcome for Option<T> {
    type Value = T;

    #[inline]
    fn into_result(self) -> Result<Option<T>> {
        Ok(self)
    }
}

impl<T: Outcome> Outcome for Result<T> {
    type Value = T::Value;
    const CAN_FAIL: bool = true;

    #[inline]
    fn into_result(self) -> Result<Option<T::Value>> {
        self?.into_result()
    }
}
