//! The shape that most mathematical functions share: they take doubles and give one.

use catalyst_expressions::{Binding, Body, Function, Nulls};
use catalyst_types::DataType;

use crate::describe::*;

/// A function of no arguments, which names a number.
pub(super) const fn number(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[], |_| Ok(DataType::Double), Body::Scalar(bind)).shown_as(in_capitals)
}

/// A function of one double. Spark calls each of these nullable, even those that give NULL only for NULL.
pub(super) const fn of_double(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[DOUBLE], same_as_first, Body::Scalar(bind))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(in_capitals)
}

/// A function of two doubles.
pub(super) const fn of_two_doubles(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[DOUBLE, DOUBLE], same_as_first, Body::Scalar(bind)).shown_as(in_capitals)
}
