//! Taking one element out of an array or a map.
//!
//! Each kernel works out where the wanted elements are among those of the whole column, and gathers them.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, UInt32Array};
use catalyst_expressions::kernel::{Arguments, Selection};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, Shown, widening, with_integer_type};
use catalyst_types::columnar::value_at;
use catalyst_types::{DataType, Dialect, Error, Result, Value, bail};

use super::layout::entry_types;
use crate::coerce::{cast_to, widened};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ELEMENT_AT];

/// `array[index]`, counting from zero.
pub static GET_ARRAY_ITEM: Function = Function::new(
    "getarrayitem",
    &[Input::Array, Input::Integral],
    |args| Ok(element_type(args[0].data_type()).clone()),
    Body::Scalar(|call| {
        let ansi = call.dialect.ansi;
        by_index(call, move |index, len| within(index, len, ansi.then_some("INVALID_ARRAY_INDEX"), index))
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(subscript);

/// `map[key]`, where the key has the map's key type.
pub static GET_MAP_VALUE: Function =
    Function::new("getmapvalue", &[Input::Map, Input::Any], value_type, Body::Scalar(by_key))
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(subscript);

static ELEMENT_AT: Function = Function::new(
    "element_at",
    &[Input::OneOf(&[Input::Array, Input::Map]), Input::Any],
    |args| match args[0].data_type() {
        DataType::Array(array) => INT.check(1, &args[1]).map(|()| array.element.clone()),
        _ => value_type(args),
    },
    Body::Scalar(|call| {
        if matches!(call.input(0), DataType::Map(_)) {
            return by_key(call);
        }
        let condition = call.dialect.ansi.then_some("INVALID_ARRAY_INDEX_IN_ELEMENT_AT");
        by_index(call, move |index, len| match index {
            0 => bail!("INVALID_INDEX_OF_ZERO", "element_at counts from 1, so there is no element 0."),
            1.. => within(index - 1, len, condition, index),
            _ => within(index + len as i64, len, condition, index),
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.coerced_by(widen_key)
.shown_as(|call| with_settings(format!("None, {}", call.dialect.ansi), call))
.doc(
    "A map's value, or an array's element counting from 1, or from the end if negative.",
    "element_at(array('a', 'b', 'c'), -1)",
    "c",
);

/// Gives a key and a map's keys one type, or makes a narrower index an `INT`.
fn widen_key(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let (collection, key) = (&args[0], &args[1]);
    let meet = |wanted: &DataType| widening::tightest(wanted, key.data_type(), dialect.ansi);
    let (collection_type, key_type) = match collection.data_type() {
        DataType::Map(map) => match meet(&map.key) {
            Some(met) => (DataType::map(met.clone(), map.value.clone(), map.value_contains_null), met),
            None => return args.to_vec(),
        },
        array if matches!(key.data_type(), DataType::Byte | DataType::Short) => {
            (array.clone(), DataType::Int)
        }
        _ => return args.to_vec(),
    };
    vec![cast_to(&collection_type, collection, dialect), cast_to(&key_type, key, dialect)]
}

/// The type of an array type's elements.
pub(crate) fn element_type(array: &DataType) -> &DataType {
    if let DataType::Array(array) = array { &array.element } else { &DataType::Null }
}

/// The elements of an array value.
pub(crate) fn items(array: &Value) -> &[Value] {
    if let Value::Array(items) = array { items } else { &[] }
}

fn value_type(args: &[Expr]) -> Result<DataType> {
    let (key, value) = entry_types(args[0].data_type());
    if !key.same_structure(args[1].data_type()) {
        Input::Exact(key.clone()).check(1, &args[1])?;
    }
    Ok(value.clone())
}

fn subscript(call: &Shown) -> String {
    format!("{}[{}]", call.args[0], call.args[1])
}

/// `position`, if an array of `len` elements has it. If not, it is NULL unless there is a `condition` to
/// raise.
fn within(position: i64, len: usize, condition: Option<&'static str>, written: i64) -> Result<Option<usize>> {
    match (usize::try_from(position).ok().filter(|position| *position < len), condition) {
        (None, Some(condition)) => {
            let message = format!("The index {written} is outside an array of {len} elements.");
            Err(Error::new(condition, message))
        }
        (found, _) => Ok(found),
    }
}

fn by_index(
    call: &Binding,
    locate: impl Fn(i64, usize) -> Result<Option<usize>> + Send + Sync + 'static,
) -> Bound {
    with_integer_type!(call.input(1), T => Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let (list, indices) = (args[0].as_list::<i32>(), T::columns(&args[1..]));
        gather(list.values(), list.offsets(), &rows.without_nulls(args), |row, elements| {
            Ok(locate(widened(indices[row]), elements.len())?.map(|position| elements.start + position))
        })
    }))
}

fn by_key(call: &Binding) -> Bound {
    Columnar::STRICT.kernel(call, |args, rows| {
        let map = args[0].as_map();
        gather(map.values(), map.offsets(), &rows.without_nulls(args), |row, mut entries| {
            let wanted = value_at(&args[1], row);
            Ok(entries.find(|entry| value_at(map.keys(), *entry).compare(&wanted).is_eq()))
        })
    })
}

/// For each selected row, the one of `values` that `choose` picks from that row's range of them.
fn gather(
    values: &ArrayRef,
    offsets: &[i32],
    rows: &Selection,
    choose: impl Fn(usize, Range<usize>) -> Result<Option<usize>>,
) -> Result<ArrayRef> {
    let mut chosen = vec![None; rows.len];
    rows.try_for_each(|row| {
        chosen[row] = choose(row, offsets[row] as usize..offsets[row + 1] as usize)?.map(|at| at as u32);
        Ok(())
    })?;
    if values.is_empty() {
        return Ok(arrow_array::new_null_array(values.data_type(), rows.len));
    }
    Ok(arrow_select::take::take(values, &UInt32Array::from(chosen), None)?)
}
