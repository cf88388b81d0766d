//! Functions that take a lambda.
//!
//! Those in `arrays.rs` and `reduce.rs` are written for whole columns: the elements of every row are laid end to
//! end, and the lambda runs over them as any other expression runs over a batch. The others are marked
//! `CodegenFallback`, as in Spark, and are written for one row.

mod array_sort;
mod arrays;
mod elements;
mod maps;
mod reduce;
#[cfg(test)]
mod tests;

use catalyst_expressions::{Apply, Body, Expr, Function, HigherOrder, Input, Nulls, Parameters};
use catalyst_types::{DataType, Dialect, Field, Result};

pub(crate) use arrays::{filter_elements, transform_elements};

use crate::coerce::no_casts;
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] =
    &[array_sort::FUNCTIONS, arrays::FUNCTIONS, maps::FUNCTIONS, reduce::FUNCTIONS];

/// Whether `function` keeps what its lambda is true of, so that NULL and `false` are the same to it.
pub fn keeps_where_true(function: &Function) -> bool {
    function.is(&arrays::FILTER) || function.is(&maps::MAP_FILTER)
}

/// A function whose last arguments are lambdas, and that is NULL where one of its collections is.
const fn higher_order(
    name: &'static str,
    inputs: &'static [Input],
    parameters: &'static [Parameters],
    output: fn(&[Expr]) -> Result<DataType>,
    apply: Apply,
) -> Function {
    Function::new(name, inputs, output, Body::HigherOrder(HigherOrder { parameters, apply }))
        .with_nulls(Nulls::Handle(|args, _| {
            args.iter().any(|arg| arg.as_lambda().is_none() && arg.is_nullable())
        }))
        // A cast around a lambda would hide it from its function.
        .coerced_by(no_casts)
}

/// The parameter that takes the elements of `array`.
fn element_of(array: &Expr) -> Field {
    match array.data_type() {
        DataType::Array(array) => Field::new("element", array.element.clone(), array.contains_null),
        _ => Field::new("element", DataType::Null, true),
    }
}

/// `args`, with a NULL of the type `to` in place of the lambda at `index`, if that gives nothing but a bare NULL.
fn type_null_lambda(args: &[Expr], index: usize, to: &DataType) -> Vec<Expr> {
    let mut args = args.to_vec();
    if args[index].is_resolved() && *args[index].data_type() == DataType::Null && *to != DataType::Null {
        args[index] = Expr::null(to.clone());
    }
    args
}

/// The coercion of a function whose lambda is a condition.
fn null_as_condition(args: &[Expr], _: Dialect) -> Vec<Expr> {
    type_null_lambda(args, 1, &DataType::Boolean)
}
