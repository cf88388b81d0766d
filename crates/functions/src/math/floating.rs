//! Functions of floating-point numbers.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::BooleanBuffer;
use catalyst_expressions::kernel::Arguments;
use catalyst_expressions::{Body, Function, Input, with_float_type};
use catalyst_types::DataType;

use super::of_double::of_double;
use crate::coerce::read_as;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&RINT, &IS_NAN, &NANVL];

const FLOATING: Input = Input::OneOf(&[DOUBLE, Input::Exact(DataType::Float)]);

static RINT: Function = of_double("rint", |call| call.kernel::<f64, _>(f64::round_ties_even))
    .shown_as(|call| call.plain())
    .doc("The nearest whole number, as a double. Halves go to the even neighbour.", "rint(6.5)", "6.0");

static IS_NAN: Function = Function::new(
    "isnan",
    &[FLOATING],
    |_| Ok(DataType::Boolean),
    Body::Scalar(|call| {
        let input = call.input(0).clone();
        Columnar::LENIENT.kernel(call, move |args, _| Ok(Arc::new(nans(args, &input))))
    }),
)
.with_nulls(NEVER_NULL)
.doc("Whether a number is NaN. NULL is not.", "isnan(sqrt(-1))", "true");

static NANVL: Function = Function::new(
    "nanvl",
    &[FLOATING, FLOATING],
    decided_later,
    Body::Replaced(|args, dialect| IS_NAN.call(vec![args[0].clone()], dialect).then_else(&args[1], &args[0])),
)
.coerced_by(|args, dialect| {
    let stays_float = matches!(
        (args[0].data_type(), args[1].data_type()),
        (DataType::Float, DataType::Float | DataType::Null)
    );
    let to = if stays_float { DataType::Float } else { DataType::Double };
    args.iter().map(|arg| read_as(&to, DataType::is_numeric, arg, dialect)).collect()
})
.doc("The first number, or the second if that is NaN.", "nanvl(sqrt(-1), 0)", "0.0");

/// The rows in which the first argument is NaN.
fn nans(args: &[ArrayRef], input: &DataType) -> BooleanArray {
    let is_nan = with_float_type!(input, T => {
        let values = T::columns(args);
        BooleanBuffer::collect_bool(values.len(), |row| values[row].is_nan())
    });
    args[0].nulls().map_or_else(|| is_nan.clone(), |nulls| &is_nan & nulls.inner()).into()
}
