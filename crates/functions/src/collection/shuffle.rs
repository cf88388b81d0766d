//! `shuffle(array, seed)`: the elements in a random order. With a seed, it is the order that Spark gives.

use std::sync::{Mutex, PoisonError};

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input};
use catalyst_types::{DataType, Dialect, Result, Value, bail};
use rand_mt::Mt;

use super::lists::{Lists, Picks};
use super::typing::nulls_as_arrays;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::math::random::{fresh_seed, nondeterministic, partition_seed};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SHUFFLE];

static SHUFFLE: Function =
    Function::new("shuffle", &[Input::Any, Input::Any], decided_later, Body::Syntax(with_seed))
        .optional_after(1, &[])
        .doc(
            "An array's elements in a random order, which a seed makes repeatable.",
            "shuffle(sequence(1, 6), 1)",
            "[6,1,5,4,3,2]",
        );

fn with_seed(args: Vec<Expr>, dialect: Dialect) -> Expr {
    let seed = args.get(1).filter(|seed| seed.as_literal() != Some(&Value::Null));
    SEEDED.call(vec![args[0].clone(), seed.cloned().unwrap_or_else(fresh_seed)], dialect)
}

/// It takes the partition as further arguments, as every nondeterministic function does.
static SEEDED: Function =
    nondeterministic(Function::new("shuffle", &[Input::Array], check_seed, Body::Scalar(bind)))
        .repeating(&[Input::Any])
        .coerced_by(nulls_as_arrays)
        .with_nulls(NULL_IF_ARGUMENT_IS)
        .shown_as(|call| match call.form {
            Form::Plan => format!("shuffle({}, Some({}))", call.args[0], call.args[1]),
            Form::ColumnName => format!("shuffle({})", call.args[0]),
        });

fn check_seed(args: &[Expr]) -> Result<DataType> {
    if !matches!(args[1].as_literal(), Some(Value::Int(_) | Value::Long(_))) {
        let found = args[1].column_name();
        bail!(
            "INVALID_PARAMETER_VALUE.LONG",
            "The seed of `shuffle` must be an INT or BIGINT literal, not \"{found}\"."
        );
    }
    same_as_first(args)
}

/// It counts as fallible, so that no row that is not selected uses up random numbers.
fn bind(call: &Binding) -> Bound {
    let seed = partition_seed(call, 1);
    let generator = Mutex::new(Mt::new_with_key([(seed >> 32) as u32, seed as u32]));
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let lists = Lists::of(&args[0]);
        let mut generator = generator.lock().unwrap_or_else(PoisonError::into_inner);
        let picks = Picks::choose(&rows.without_nulls(args), |row, out| {
            let start = out.len();
            // Each new element changes places with any of those so far, itself included.
            for (index, position) in lists.range(row).enumerate() {
                out.push(position);
                out.swap(start + index, start + below(index as u32 + 1, &mut generator) as usize);
            }
        })?;
        picks.column(&lists.elements)
    })
}

/// A number from 0 up to `limit`, made from 31 random bits as Java makes it.
fn below(limit: u32, generator: &mut Mt) -> u32 {
    loop {
        let bits = generator.next_u32() >> 1;
        if limit.is_power_of_two() {
            return bits >> (31 - limit.ilog2());
        }
        // The last, partial run of remainders would favour the small ones.
        if bits - bits % limit + (limit - 1) <= i32::MAX as u32 {
            return bits % limit;
        }
    }
}
