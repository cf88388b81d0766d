//! `mode`: the value that occurs most often.
//!
//! If a tie is to be settled by order, a call has a second argument, which says whether the least value wins.

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, OrderedCall, Shown, lit};
use catalyst_types::{DataType, Field, Result, Value, bail};
use indexmap::IndexMap;

use super::fold::Fold;
use crate::collection::element::items;
use crate::describe::*;
use crate::hash::murmur3;
use crate::normalize::normalized;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MODE];

static MODE: Function = Function::new(
    "mode",
    &[Input::Any, BOOLEAN],
    same_as_first,
    Body::Aggregate(|call| Mode { least_wins: least_wins(call.args) }.accumulator(call)),
)
.optional_after(1, &[])
.within_group(arguments)
.shown_as(show)
.doc(
    "The most frequent value. Of several, `mode(x, true)` gives the least, and `WITHIN GROUP` the first.",
    "mode() WITHIN GROUP (ORDER BY n DESC) FROM VALUES (3), (3), (5), (5), (8) t(n)",
    "5",
);

fn arguments(call: &OrderedCall) -> Result<Vec<Expr>> {
    call.expect_args(0..=2)?;
    call.refuse_distinct()?;
    call.expect_keys(call.args.is_empty().into())?;
    match call.args {
        [] => Ok(vec![call.order[0].child.clone(), lit(call.order[0].ascending)]),
        [value, flag] if is_deterministic(flag)? => Ok(vec![value.clone(), lit(true)]),
        [value, ..] => Ok(vec![value.clone()]),
    }
}

fn is_deterministic(flag: &Expr) -> Result<bool> {
    if !flag.is_foldable() {
        bail!("NON_FOLDABLE_ARGUMENT", "The second argument of `mode` must be a constant.");
    }
    match flag.eval(&[])? {
        Value::Boolean(flag) => Ok(flag),
        Value::Null => bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "The second argument of `mode` is NULL."),
        _ => bail!("UNEXPECTED_INPUT_TYPE", "The second argument of `mode` must be true or false."),
    }
}

fn least_wins(args: &[Expr]) -> Option<bool> {
    Some(*args.get(1)?.as_literal()? == Value::Boolean(true))
}

/// Spark names the column with the opposite direction to the one that was written.
fn show(call: &Shown) -> String {
    match (call.form, least_wins(call.exprs), &call.args[0]) {
        (Form::Plan, None, value) => format!("mode({value}, 0, 0, None)"),
        (Form::Plan, Some(least), value) => format!("mode({value}, 0, 0, Some({least}))"),
        (Form::ColumnName, None, _) => call.plain(),
        (Form::ColumnName, Some(least), value) => {
            format!("mode() WITHIN GROUP (ORDER BY {value}{})", if least { " DESC" } else { "" })
        }
    }
}

struct Mode {
    least_wins: Option<bool>,
}

type Counts = IndexMap<Value, i64, foldhash::fast::FixedState>;

/// Any of the tied values is a right answer. Spark gives the first in its hash table, so among integers or
/// strings, the one that belongs in the earliest of that table's slots is chosen here too.
fn slot(value: &Value, distinct_values: usize) -> usize {
    let code = match *value {
        Value::String(ref text) => murmur3(text.as_bytes(), 42),
        Value::Long(number) => (number ^ number >> 32) as u32,
        _ => value.as_integer().unwrap_or(0) as u32,
    };
    let slots = (distinct_values * 10).div_ceil(7).next_power_of_two().max(64);
    murmur3(&code.to_le_bytes(), 0) as usize % slots
}

impl Fold for Mode {
    type Input = Value;
    type State = Counts;
    /// An array of pairs of a value and its count.
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        let pair =
            [Field::new("value", call.output.clone(), true), Field::new("count", DataType::Long, true)];
        vec![Field::new("buf", DataType::array(DataType::Struct(pair.into()), false), true)]
    }

    fn add(&self, counts: &mut Counts, value: Value) -> Result<()> {
        *counts.entry(normalized(&value)).or_default() += 1;
        Ok(())
    }

    fn save(&self, counts: &Counts) -> Self::Buffer {
        let pairs =
            counts.iter().map(|(value, count)| Value::Struct([value.clone(), Value::Long(*count)].into()));
        (Some(Value::Array(pairs.collect())),)
    }

    fn merge(&self, counts: &mut Counts, (other,): Self::Buffer) -> Result<()> {
        for pair in other.iter().flat_map(items) {
            if let Value::Struct(pair) = pair {
                *counts.entry(pair[0].clone()).or_default() += pair[1].as_integer().unwrap_or(0);
            }
        }
        Ok(())
    }

    fn finish(&self, counts: &Counts) -> Result<Option<Value>> {
        let most = counts.values().max();
        let tied = counts.iter().filter(|(_, count)| Some(*count) == most).map(|(value, _)| value);
        let winner = match self.least_wins {
            Some(true) => tied.min_by(|a, b| a.compare(b)),
            Some(false) => tied.max_by(|a, b| a.compare(b)),
            None => tied.min_by_key(|value| slot(value, counts.len())),
        };
        Ok(winner.cloned())
    }
}
