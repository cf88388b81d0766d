//! `product`: all of a group's values, multiplied together.

use catalyst_expressions::{Body, Function};

use crate::aggregate::reduce::reduce_into;
use crate::describe::*;

pub(super) static PRODUCT: Function = Function::new(
    "product",
    &[DOUBLE],
    same_as_first,
    Body::Aggregate(|call| reduce_into("product", call, |a: f64, b| a * b)),
);
