//! `transform`, `filter`, `exists`, `forall` and `zip_with`: a lambda for each element of an array.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, Int32Array, UInt32Array};
use arrow_buffer::OffsetBuffer;
use catalyst_expressions::{
    Apply, Attribute, Binding, CodegenFallback, Expr, Function, Input, Invocation, Lambda, RowLambda,
};
use catalyst_types::columnar::list_array;
use catalyst_types::{DataType, Dialect, Field, Result, Value};

use super::elements::Arrays;
use super::{element_of, higher_order, null_as_condition};
use crate::collection::lists::Lists;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TRANSFORM, &FILTER, &EXISTS, &FORALL, &ZIP_WITH];

static TRANSFORM: Function = higher_order(
    "transform",
    &[Input::Array, Input::Any],
    &[element_and_position],
    array_of_results,
    Apply::Columns(|call| {
        let (flat, owners) = Arrays::of(call)?.flatten()?;
        let results = apply_to_each(call, &flat, &owners)?;
        Ok(list_array(flat.offsets, results, call.args[0].nulls().cloned()))
    }),
)
.doc(
    "Applies a lambda to each element. A second parameter gets its position, from 0.",
    "transform(array(10, 20), (price, i) -> price + i)",
    "[10,21]",
);

pub(super) static FILTER: Function = higher_order(
    "filter",
    &[Input::Array, BOOLEAN],
    &[element_and_position],
    same_as_first,
    Apply::Columns(filter),
)
.coerced_by(null_as_condition)
.doc(
    "The elements that a lambda is true of. A second parameter gets the position, from 0.",
    "filter(array(4, 15, NULL, 8), price -> price < 10)",
    "[4,8]",
);

static EXISTS: Function = quantifier("exists", |call| search(call, true)).doc(
    "Whether a lambda is true of some element. It is NULL if that depends on a NULL.",
    "exists(array(4, 15), price -> price > 10)",
    "true",
);

static FORALL: Function = quantifier("forall", |call| search(call, false)).doc(
    "Whether a lambda is true of every element. It is NULL if that depends on a NULL.",
    "forall(array(4, 15), price -> price > 10)",
    "false",
);

static ZIP_WITH: Function = higher_order(
    "zip_with",
    &[Input::Array, Input::Array, Input::Any],
    &[|args| args[..2].iter().map(|array| Field { nullable: true, ..element_of(array) }).collect()],
    array_of_results,
    Apply::Rows(zip_with),
)
.marked(CodegenFallback)
.doc(
    "Applies a lambda to the elements at each position. The shorter array is padded with NULLs.",
    "zip_with(array(2, 3, 4), array(10, 20), (count, price) -> count * price)",
    "[20,60,null]",
);

/// `transform(array, arg -> body(arg))`, for an `array` that is resolved.
pub(crate) fn transform_elements(array: &Expr, body: impl FnOnce(Expr) -> Expr, dialect: Dialect) -> Expr {
    let Field { data_type, nullable, .. } = element_of(array);
    TRANSFORM.call(
        vec![array.clone(), Lambda::of(Attribute::new("arg", data_type, nullable), body).into()],
        dialect,
    )
}

/// `filter(array, arg -> keep(arg))`, for an `array` that is resolved. `arg` is taken to be nullable.
pub(crate) fn filter_elements(array: &Expr, keep: impl FnOnce(Expr) -> Expr, dialect: Dialect) -> Expr {
    let element = Attribute::new("arg", element_of(array).data_type, true);
    FILTER.call(vec![array.clone(), Lambda::of(element, keep).into()], dialect)
}

/// The position is passed only to a lambda that has room for it.
fn element_and_position(args: &[Expr]) -> Vec<Field> {
    let has_two = args[1].as_lambda().is_some_and(|lambda| lambda.parameters.len() == 2);
    let position = has_two.then(|| Field::new("position", DataType::Int, false));
    [element_of(&args[0])].into_iter().chain(position).collect()
}

fn array_of_results(args: &[Expr]) -> Result<DataType> {
    let lambda = &args[args.len() - 1];
    Ok(DataType::array(lambda.data_type().clone(), lambda.is_nullable()))
}

fn apply_to_each(call: &Invocation, flat: &Lists, owners: &UInt32Array) -> Result<ArrayRef> {
    let mut parameters = vec![flat.elements.clone()];
    if call.arity(0) == 2 {
        let positions = flat.offsets.lengths().flat_map(|length| 0..length as i32);
        parameters.push(Arc::new(Int32Array::from_iter_values(positions)));
    }
    call.apply(0, &parameters, owners)
}

fn filter(call: &Invocation) -> Result<ArrayRef> {
    let (flat, owners) = Arrays::of(call)?.flatten()?;
    let verdicts = apply_to_each(call, &flat, &owners)?;
    let verdicts = verdicts.as_boolean();
    let kept =
        verdicts.nulls().map_or_else(|| verdicts.values().clone(), |known| verdicts.values() & known.inner());
    let mut lengths = vec![0; call.rows.len];
    kept.set_indices().for_each(|element| lengths[owners.value(element) as usize] += 1);
    let elements = arrow_select::filter::filter(&flat.elements, &BooleanArray::new(kept, None))?;
    Ok(list_array(OffsetBuffer::from_lengths(lengths), elements, call.args[0].nulls().cloned()))
}

const fn quantifier(name: &'static str, body: fn(&Invocation) -> Result<ArrayRef>) -> Function {
    const INPUTS: &[Input] = &[Input::Array, BOOLEAN];
    higher_order(
        name,
        INPUTS,
        &[|args| vec![element_of(&args[0])]],
        |_| Ok(DataType::Boolean),
        Apply::Columns(body),
    )
    .coerced_by(null_as_condition)
    .with_nulls(NULL_IF_ARGUMENT_IS)
}

/// Looks in each array for an element whose verdict is the `decisive` one. It tries the first element of every
/// array, then the second of those that are still open, and so on: an element after the answer must not fail.
fn search(call: &Invocation, decisive: bool) -> Result<ArrayRef> {
    let arrays = Arrays::of(call)?;
    let mut answers: Vec<_> =
        (0..call.rows.len).map(|row| call.args[0].is_valid(row).then_some(!decisive)).collect();
    let mut open = arrays.rows.clone();
    for position in 0.. {
        open.retain(|row| position < arrays.length(*row) && answers[*row as usize] != Some(decisive));
        if open.is_empty() {
            break;
        }
        let verdicts = call.apply(0, &[arrays.elements_at(position, &open)?], &open.clone().into())?;
        for (row, verdict) in open.iter().zip(verdicts.as_boolean()) {
            if verdict != Some(!decisive) {
                answers[*row as usize] = verdict;
            }
        }
    }
    Ok(Arc::new(BooleanArray::from(answers)))
}

fn zip_with(_: &Binding, args: &[Value], lambda: RowLambda) -> Result<Value> {
    let [Value::Array(left), Value::Array(right)] = args else { return Ok(Value::Null) };
    let pair = |position| [left, right].map(|side| side.get(position).cloned().unwrap_or(Value::Null));
    (0..left.len().max(right.len()))
        .map(|position| lambda(&pair(position)))
        .collect::<Result<_>>()
        .map(Value::Array)
}
