//! How a body's arguments are read from a row, and from columns.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray, StringViewArray};
use catalyst_types::Value;
use catalyst_types::columnar::value_at;

/// What a body takes: one of the types below, or a tuple of them.
///
/// | write | for |
/// |---|---|
/// | `bool`, `i8`, `i16`, `f32`, `f64` | `BOOLEAN`, `TINYINT`, `SMALLINT`, `FLOAT`, `DOUBLE` |
/// | `i32` | `INT`, `DATE` (days), year-month intervals (months) |
/// | `i64` | `BIGINT`, timestamps and day-time intervals (microseconds) |
/// | `i128` | `DECIMAL` (unscaled) |
/// | [`Text`], [`Bytes`] | `STRING` as `&str`; `STRING` or `BINARY` as `&[u8]` |
/// | [`Value`] | any type, slowly |
pub trait Arguments: 'static {
    /// What the body is given.
    type Values<'a>;
    /// The columns, downcast once for a whole batch.
    type Columns<'a>: Copy;

    /// Unpacks the arguments of one row. None is NULL.
    fn from_row(args: &[Value]) -> Self::Values<'_>;
    /// Downcasts each argument's array.
    fn columns(args: &[ArrayRef]) -> Self::Columns<'_>;
    /// The arguments in one row of those columns.
    fn at<'a>(columns: Self::Columns<'a>, row: usize) -> Self::Values<'a>;

    /// The same columns, which have `rows` rows. Saying so lets the compiler drop the bounds checks from a loop.
    #[inline]
    fn of_length(columns: Self::Columns<'_>, _rows: usize) -> Self::Columns<'_> {
        columns
    }
}

#[cold]
fn mistyped(wanted: &str) -> ! {
    unreachable!("a body that takes {wanted} was bound to an argument of another type")
}

macro_rules! primitive_argument {
    ($native:ty, $pattern:pat => $value:expr, [$($arrow:ty),+]) => {
        impl Arguments for $native {
            type Values<'a> = $native;
            type Columns<'a> = &'a [$native];

            fn from_row(args: &[Value]) -> $native {
                if let $pattern = args[0] { $value } else { mistyped(stringify!($native)) }
            }

            fn columns(args: &[ArrayRef]) -> &[$native] {
                None$(.or_else(|| Some(args[0].as_primitive_opt::<$arrow>()?.values())))+
                    .unwrap_or_else(|| mistyped(stringify!($native)))
            }

            #[inline]
            fn at<'a>(column: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
                column[row]
            }

            #[inline]
            fn of_length(column: Self::Columns<'_>, rows: usize) -> Self::Columns<'_> {
                &column[..rows]
            }
        }
    };
}

primitive_argument!(i8, Value::Byte(v) => v, [Int8Type]);
primitive_argument!(i16, Value::Short(v) => v, [Int16Type]);
primitive_argument!(i32, Value::Int(v) | Value::Date(v) | Value::YearMonthInterval(v) => v, [Int32Type, Date32Type, IntervalYearMonthType]);
primitive_argument!(
    i64,
    Value::Long(v) | Value::Timestamp(v) | Value::TimestampNtz(v) | Value::DayTimeInterval(v) => v,
    [Int64Type, TimestampMicrosecondType, DurationMicrosecondType]
);
primitive_argument!(i128, Value::Decimal(v) => v.unscaled, [Decimal128Type]);
primitive_argument!(f32, Value::Float(v) => v, [Float32Type]);
primitive_argument!(f64, Value::Double(v) => v, [Float64Type]);

impl Arguments for bool {
    type Values<'a> = bool;
    type Columns<'a> = &'a BooleanArray;

    fn from_row(args: &[Value]) -> bool {
        args[0] == Value::Boolean(true)
    }

    fn columns(args: &[ArrayRef]) -> &BooleanArray {
        args[0].as_boolean()
    }

    #[inline]
    fn at<'a>(column: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
        column.value(row)
    }
}

/// A `STRING` argument, given to the body as `&str`.
pub struct Text;

impl Arguments for Text {
    type Values<'a> = &'a str;
    type Columns<'a> = &'a StringViewArray;

    fn from_row(args: &[Value]) -> &str {
        args[0].as_str().unwrap_or_else(|| mistyped("Text"))
    }

    fn columns(args: &[ArrayRef]) -> &StringViewArray {
        args[0].as_string_view()
    }

    #[inline]
    fn at<'a>(column: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
        column.value(row)
    }
}

/// A `BINARY` or `STRING` argument, given to the body as `&[u8]`.
pub struct Bytes;

impl Arguments for Bytes {
    type Values<'a> = &'a [u8];
    type Columns<'a> = Result<&'a BinaryViewArray, &'a StringViewArray>;

    fn from_row(args: &[Value]) -> &[u8] {
        args[0].as_bytes().unwrap_or_else(|| mistyped("Bytes"))
    }

    fn columns(args: &[ArrayRef]) -> Self::Columns<'_> {
        args[0].as_binary_view_opt().ok_or_else(|| Text::columns(args))
    }

    #[inline]
    fn at<'a>(column: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
        column.map_or_else(|text| text.value(row).as_bytes(), |binary| binary.value(row))
    }
}

impl Arguments for Value {
    type Values<'a> = Value;
    type Columns<'a> = &'a ArrayRef;

    fn from_row(args: &[Value]) -> Value {
        args[0].clone()
    }

    fn columns(args: &[ArrayRef]) -> &ArrayRef {
        &args[0]
    }

    fn at<'a>(column: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
        value_at(column, row)
    }
}

macro_rules! tuple_arguments {
    ($($argument:ident $index:tt),*) => {
        #[allow(unused_variables, clippy::unused_unit)] // for the empty tuple
        impl<$($argument: Arguments),*> Arguments for ($($argument,)*) {
            type Values<'a> = ($($argument::Values<'a>,)*);
            type Columns<'a> = ($($argument::Columns<'a>,)*);

            fn from_row(args: &[Value]) -> Self::Values<'_> {
                ($($argument::from_row(&args[$index..]),)*)
            }

            fn columns(args: &[ArrayRef]) -> Self::Columns<'_> {
                ($($argument::columns(&args[$index..]),)*)
            }

            #[inline]
            fn at<'a>(columns: Self::Columns<'a>, row: usize) -> Self::Values<'a> {
                ($($argument::at(columns.$index, row),)*)
            }

            #[inline]
            fn of_length(columns: Self::Columns<'_>, rows: usize) -> Self::Columns<'_> {
                ($($argument::of_length(columns.$index, rows),)*)
            }
        }
    };
}

tuple_arguments!();
tuple_arguments!(A 0, B 1);
tuple_arguments!(A 0, B 1, C 2);
tuple_arguments!(A 0, B 1, C 2, D 3);
