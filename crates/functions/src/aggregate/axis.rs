//! Numbers, times and intervals as points on a line. Percentiles and histograms work on doubles, whatever
//! their argument's type, so each of them is compiled once.

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Native};
use catalyst_expressions::{Input, with_float_type, with_integer_type};
use catalyst_types::{DataType, Decimal, Value, text};

use crate::describe::*;

/// The types that have an axis.
pub(super) const MEASURABLE: Input = Input::OneOf(&[Input::Numeric, DATE, ANY_TIMESTAMP, Input::Interval]);

/// The line of one type.
pub(super) struct Axis(pub DataType);

impl Axis {
    /// Where each value of a column lies, as a column of doubles.
    pub fn positions(&self, column: &ArrayRef) -> ArrayRef {
        let args = std::slice::from_ref(column);
        let positions = match &self.0 {
            DataType::Decimal(of) => {
                let position = |unscaled: &i128| Decimal { unscaled: *unscaled, scale: of.scale }.to_f64();
                i128::columns(args).iter().map(position).collect()
            }
            float if float.is_floating() => with_float_type!(float, T => each(T::columns(args), f64::from)),
            whole => with_integer_type!(whole, T => each(T::columns(args), |count| count as f64)),
        };
        f64::into_array(positions, column.logical_nulls(), &DataType::Double)
    }

    /// The value at a position. A type with no fractions rounds towards zero.
    pub fn value_at(&self, position: f64) -> Value {
        match &self.0 {
            DataType::Decimal(to) => {
                // The nearest double to the type's greatest value may lie beyond it.
                let most = Decimal::power_of_ten(to.precision) - 1;
                let nearest = to.parse(&text::render(|out| text::write_double(out, position))).flatten();
                nearest.unwrap_or(most * position.signum() as i128).into_value(&self.0)
            }
            DataType::Float => Value::Float(position as f32),
            DataType::Double => Value::Double(position),
            whole => with_integer_type!(whole, T => (position as T).into_value(whole)),
        }
    }
}

fn each<T: Copy>(values: &[T], position: impl Fn(T) -> f64) -> Vec<f64> {
    values.iter().copied().map(position).collect()
}
