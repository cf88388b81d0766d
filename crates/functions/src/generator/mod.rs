//! Functions that make rows. Each wraps a [`Generator`], which the `Generate` operator runs.

mod explode;
mod json_tuple;
mod stack;

use catalyst_expressions::{Expr, Generator};
use catalyst_types::{DataType, Result};

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[explode::FUNCTIONS, json_tuple::FUNCTIONS, stack::FUNCTIONS];

/// The type of a generator's call: an array of its rows.
fn rows_of(generator: &dyn Generator, args: &[Expr]) -> Result<DataType> {
    Ok(DataType::array(DataType::Struct(generator.element_schema(args)?), true))
}
