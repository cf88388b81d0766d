//! An array's elements in order, and its least and greatest.

use std::cmp::{Ordering, Reverse};

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Selection};
use catalyst_expressions::{Binding, Body, Function, Input, Nulls, lit};
use catalyst_types::{DataType, Result};

use super::comparable::Comparable;
use super::element::element_type;
use super::lists::{Lists, Picks, pick_one};
use super::typing::as_array;
use crate::coerce::{void_array, with_typed_nulls};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SORT_ARRAY, &ARRAY_MAX, &ARRAY_MIN];

static SORT_ARRAY: Function = Function::new(
    "sort_array",
    &[Input::Array, BOOLEAN],
    |args| {
        Input::Orderable.check(0, &args[0])?;
        constant("ascendingOrder", &args[1])?;
        same_as_first(args)
    },
    Body::Scalar(|call| Columnar::STRICT.kernel(call, sort_each)),
)
.optional_after(1, &[|| lit(true)])
.coerced_by(|args, _| with_typed_nulls(&[void_array(), DataType::Boolean], args))
.doc(
    "Sorts an array, or with `false` in reverse. NULL is least.",
    "sort_array(array(5, NULL, 3))",
    "[null,3,5]",
);

fn sort_each(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let (lists, ascending) = (Lists::of(&args[0]), bool::columns(&args[1..]));
    let keys = Comparable::of(&lists.elements)?;
    let picks = Picks::choose(&rows.without_nulls(args), |row, out| {
        let start = out.len();
        out.extend(lists.range(row));
        match ascending.value(row) {
            true => out[start..].sort_by_key(|at| keys.get(*at)),
            false => out[start..].sort_by_key(|at| Reverse(keys.get(*at))),
        }
    })?;
    picks.column(&lists.elements)
}

static ARRAY_MAX: Function = extreme("array_max", |call| first_best(call, Ordering::Greater)).doc(
    "The greatest element, leaving out NULLs. NaN is above every number.",
    "array_max(array(4, NULL, 9))",
    "9",
);

static ARRAY_MIN: Function = extreme("array_min", |call| first_best(call, Ordering::Less)).doc(
    "The least element, leaving out NULLs.",
    "array_min(array(4, NULL, 9))",
    "4",
);

const fn extreme(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(
        name,
        &[Input::Array],
        |args| Input::Orderable.check(0, &args[0]).map(|()| element_type(args[0].data_type()).clone()),
        Body::Scalar(bind),
    )
    .coerced_by(|args, dialect| vec![as_array(&args[0], dialect)])
    .with_nulls(Nulls::PropagateOrProduce)
}

/// The first element that no other is `better` than.
fn first_best(call: &Binding, better: Ordering) -> Bound {
    Columnar::STRICT.kernel(call, move |args, rows| {
        let lists = Lists::of(&args[0]);
        let keys = Comparable::of(&lists.elements)?;
        pick_one(&lists.elements, &rows.without_nulls(args), |row| {
            let present = lists.range(row).filter_map(|at| Some((keys.get(at)?, at)));
            let best = present.reduce(|best, next| if next.0.cmp(&best.0) == better { next } else { best });
            best.map(|(_, at)| at)
        })
    })
}
