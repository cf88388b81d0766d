//! Columns of any type that is stored as a whole number, seen as one kind of number.

use arrow_array::Array;
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType as Arrow;

/// The values of a column of integers, dates, times or decimals of up to 18 digits, which compare as these numbers
/// do. The slot of a NULL holds any number. `None` for any other column.
pub fn as_integers(column: &dyn Array) -> Option<ScalarBuffer<i64>> {
    fn widened<T: arrow_buffer::ArrowNativeType>(
        column: &dyn Array,
        widen: impl Fn(T) -> i64,
    ) -> ScalarBuffer<i64> {
        column.to_data().buffer::<T>(0)[..column.len()].iter().map(|value| widen(*value)).collect()
    }
    Some(match column.data_type() {
        Arrow::Int8 => widened::<i8>(column, i64::from),
        Arrow::Int16 => widened::<i16>(column, i64::from),
        Arrow::Int32 | Arrow::Date32 | Arrow::Interval(arrow_schema::IntervalUnit::YearMonth) => {
            widened::<i32>(column, i64::from)
        }
        Arrow::Int64 | Arrow::Timestamp(..) | Arrow::Duration(_) => {
            let data = column.to_data();
            ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
        }
        Arrow::Decimal128(..=18, _) => widened::<i128>(column, |unscaled| unscaled as i64),
        _ => return None,
    })
}
