//! Taking one element out of an array or a map.
//!
//! Each kernel works out where the wanted elements are among those of the whole column, and gathers them.

use catalyst_expressions::kernel::Arguments;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, Shown, with_integer_type};
use catalyst_types::{DataType, Dialect, Error, Result, Value, bail};

use super::lists::{Lists, pick_one};
use super::search::Search;
use super::typing::{TIGHTEST, check_key, entry_types, widen_with, widened_index};
use crate::coerce::{as_int, widened};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ELEMENT_AT, &TRY_ELEMENT_AT, &GET];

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
        map => check_key(&args[0], &args[1]).map(|()| entry_types(map).1.clone()),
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
    match args[0].data_type() {
        DataType::Map(_) => widen_with(TIGHTEST, &args[0], &args[1], dialect),
        _ => vec![args[0].clone(), widened_index(&args[1], dialect)],
    }
}

static TRY_ELEMENT_AT: Function = Function::new(
    "try_element_at",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| ELEMENT_AT.call(args.to_vec(), Dialect { ansi: false, ..dialect })),
)
.doc("As `element_at`, but NULL if the array is too short.", "try_element_at(array('a', 'b'), 3)", "NULL");

static GET: Function = Function::new(
    "get",
    &[Input::Array, INT],
    decided_later,
    Body::Replaced(|args, dialect| match GET.signature.check(args) {
        Ok(_) => GET_ARRAY_ITEM.call(args.to_vec(), Dialect { ansi: false, ..dialect }),
        Err(_) => refused(&GET, args, dialect),
    }),
)
.coerced_by(|args, dialect| vec![args[0].clone(), as_int(&args[1], dialect)])
.doc("An array's element counting from 0, or NULL if there is none.", "get(array('a', 'b'), 1)", "b");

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
        let (lists, indices) = (Lists::of(&args[0]), T::columns(&args[1..]));
        pick_one(&lists.elements, &rows.without_nulls(args), |row| {
            let elements = lists.range(row);
            locate(widened(indices[row]), elements.len()).map(|found| Some(elements.start + found?))
        })
    }))
}

fn by_key(call: &Binding) -> Bound {
    Columnar::STRICT.kernel(call, |args, rows| {
        let (keys, values) = Lists::of_map(&args[0]);
        let search = Search::new(keys, &args[1])?;
        pick_one(&values.elements, &rows.without_nulls(args), |row| search.find(row))
    })
}
