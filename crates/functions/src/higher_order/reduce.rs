//! `aggregate` and `reduce`: folding an array into one value.

use arrow_array::{Array, ArrayRef, UInt32Array, new_null_array};
use arrow_select::concat::concat;
use arrow_select::take::take;
use catalyst_expressions::{Apply, Expr, ExprKind, Function, Input, Invocation, Lambda, Nulls};
use catalyst_types::{DataType, Field, Result};

use super::elements::Arrays;
use super::{element_of, higher_order, type_null_lambda};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&AGGREGATE, &AGGREGATE.synonym("reduce")];

const MERGE: usize = 0;
const FINISH: usize = 1;

static AGGREGATE: Function = higher_order(
    "aggregate",
    &[Input::Array, Input::Any, Input::Any, Input::Any],
    &[|args| vec![state(args), element_of(&args[0])], |args| vec![state(args)]],
    result_type,
    Apply::Columns(fold),
)
.optional_after(
    3,
    &[|| Lambda::unresolved(&["id".into()], &ExprKind::UnresolvedAttribute(vec!["id".into()]).into()).into()],
)
.coerced_by(|args, _| type_null_lambda(args, 2, args[1].data_type()))
.with_nulls(Nulls::Handle(|args, _| args[0].is_nullable() || args[3].is_nullable()))
.doc(
    "Folds an array: a lambda merges each element into a starting value, and another may finish the result.",
    "aggregate(array(4, 15, 8), 0, (total, price) -> total + price, total -> total / 3)",
    "9.0",
);

/// The running value. Even if it starts with no NULL in it, a merge may put one there.
fn state(args: &[Expr]) -> Field {
    Field::new("state", args[1].data_type().as_nullable(), true)
}

fn result_type(args: &[Expr]) -> Result<DataType> {
    // A struct's fields may change their names from step to step, but nothing else may change.
    if !args[2].data_type().same_structure(args[1].data_type()) {
        Input::Exact(args[1].data_type().clone()).check(2, &args[2])?;
    }
    Ok(args[3].data_type().clone())
}

/// Each step needs the one before it, so an array's elements cannot be merged at once. But the arrays do not
/// depend on each other: step `n` merges the `n`th element of every array that has one. With the longest arrays
/// first, those that are still being folded are always at the front.
fn fold(call: &Invocation) -> Result<ArrayRef> {
    let arrays = Arrays::of(call)?;
    let rows = UInt32Array::from(arrays.longest_first());
    let mut states = take(&call.args[1], &rows, None)?;
    let mut finished = Vec::new();
    for position in 0.. {
        let open = rows.values().partition_point(|row| position < arrays.length(*row));
        if open < states.len() || open == 0 {
            let ended = states.len() - open;
            finished.push(call.apply(FINISH, &[states.slice(open, ended)], &rows.slice(open, ended))?);
        }
        if open == 0 {
            break;
        }
        let elements = arrays.elements_at(position, &rows.values()[..open])?;
        states = call.apply(MERGE, &[states.slice(0, open), elements], &rows.slice(0, open))?;
    }
    let results = concat(&finished.iter().rev().map(AsRef::as_ref).collect::<Vec<&dyn Array>>())?;
    if results.is_empty() {
        return Ok(new_null_array(results.data_type(), call.rows.len));
    }
    let mut places = vec![None; call.rows.len];
    rows.values().iter().zip(0..).for_each(|(row, place)| places[*row as usize] = Some(place));
    Ok(take(&results, &UInt32Array::from(places), None)?)
}
