//! Making maps safe to compare by their bytes. SQL cannot call this; the optimizer puts it around grouping keys.

use catalyst_expressions::{Body, Function, Input};
use catalyst_types::Value;

use crate::describe::*;
use crate::normalize::normalized;

/// Puts the entries of every map in its argument, at any depth, in the order of their keys. It normalizes
/// their floats too, because no other rule can reach them.
pub static MAP_SORT: Function = Function::new(
    "mapsort",
    &[Input::Any],
    same_as_first,
    Body::Scalar(|call| call.kernel::<Value, _>(|value| normalized(&value))),
);
