//! Arrays as sets. A result keeps the order in which its elements first occur, and counts NULL as a value.

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Binding, Body, Expr, Function, Input};
use catalyst_types::{DataType, Dialect, Result, bail};

use super::comparable::{Comparable, Seen, with_plain_floats};
use super::element::element_type;
use super::lists::{Lists, Picks, compute_each};
use super::typing::{NULL_IF_ELEMENT_MAY_BE, TIGHTEST, holding, holds_nulls, nulls_as_arrays};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&ARRAY_DISTINCT, &ARRAY_UNION, &ARRAY_INTERSECT, &ARRAY_EXCEPT, &ARRAYS_OVERLAP];

static ARRAY_DISTINCT: Function = Function::new(
    "array_distinct",
    &[Input::Array],
    |args| Input::Orderable.check(0, &args[0]).and_then(|()| same_as_first(args)),
    Body::Scalar(|call| {
        Columnar::STRICT.kernel(call, |args, rows| distinct(Lists::of(&args[0]), &rows.without_nulls(args)))
    }),
)
.coerced_by(nulls_as_arrays)
.doc("An array without repeats.", "array_distinct(array(7, NULL, 7, 4, NULL))", "[7,null,4]");

static ARRAY_UNION: Function = of_two("array_union", common_array, |call| {
    let element = element_type(call.output).clone();
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let rows = rows.without_nulls(args);
        distinct(Lists::concatenated(&[Lists::of(&args[0]), Lists::of(&args[1])], &element, &rows)?, &rows)
    })
})
.doc("The elements that either array has, once each.", "array_union(array(7, 4), array(4, 9))", "[7,4,9]");

static ARRAY_INTERSECT: Function = of_two(
    "array_intersect",
    |args| {
        let nullable = args.iter().all(|arg| holds_nulls(arg.data_type()));
        Ok(DataType::array(element_type(&common_array(args)?).clone(), nullable))
    },
    |call| Columnar::STRICT.kernel(call, |args, rows| sift(args, rows, true)),
)
.doc("The elements that both arrays have, once each.", "array_intersect(array(7, 4), array(4, 9))", "[4]");

static ARRAY_EXCEPT: Function = of_two(
    "array_except",
    |args| common_array(args).and_then(|_| same_as_first(args)),
    |call| Columnar::STRICT.kernel(call, |args, rows| sift(args, rows, false)),
)
.doc(
    "The elements that only the first array has, once each.",
    "array_except(array(7, 4), array(4, 9))",
    "[7]",
);

static ARRAYS_OVERLAP: Function = of_two(
    "arrays_overlap",
    |args| common_array(args).map(|_| DataType::Boolean),
    |call| Columnar::STRICT.kernel(call, overlap),
)
.with_nulls(NULL_IF_ELEMENT_MAY_BE)
.doc(
    "Whether two arrays share an element. It is NULL if only a NULL might be shared.",
    "arrays_overlap(array(7, 4), array(NULL, 9))",
    "NULL",
);

const fn of_two(
    name: &'static str,
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Bound,
) -> Function {
    Function::new(name, &[Input::Array, Input::Array], output, Body::Scalar(bind)).coerced_by(widen_both)
}

fn widen_both(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    match TIGHTEST(element_type(args[0].data_type()), element_type(args[1].data_type())) {
        Some(common) => args.iter().map(|arg| holding(&common, arg, dialect)).collect(),
        None => args.to_vec(),
    }
}

fn common_array(args: &[Expr]) -> Result<DataType> {
    let Ok(common) = Expr::common_type(args) else {
        let (left, right) = (args[0].data_type().sql(), args[1].data_type().sql());
        bail!(
            "DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES",
            "The arrays must hold one type, but they are \"{left}\" and \"{right}\"."
        );
    };
    Input::Orderable.check(0, &args[0]).map(|()| common)
}

fn distinct(lists: Lists, rows: &Selection) -> Result<ArrayRef> {
    let (keys, mut seen) = (Comparable::of(&lists.elements)?, Seen::new());
    let picks = Picks::choose(rows, |row, out| {
        let seen = seen.afresh();
        out.extend(lists.range(row).filter(|at| seen.insert(keys.get(*at), ()).is_none()));
    })?;
    picks.column(&with_plain_floats(&lists.elements)?)
}

/// The distinct elements of the first array that the second has too, or else those that it lacks.
fn sift(args: &[ArrayRef], rows: &Selection, keep_shared: bool) -> Result<ArrayRef> {
    let [(left, left_keys), (right, right_keys)] = both(args)?;
    let mut seen = Seen::new();
    let picks = Picks::choose(&rows.without_nulls(args), |row, out| {
        // Whether each value is still to be kept. None is, once it has been met on the left.
        let wanted = seen.afresh();
        wanted.extend(right.range(row).map(|at| (right_keys.get(at), keep_shared)));
        out.extend(
            left.range(row).filter(|at| wanted.insert(left_keys.get(*at), false).unwrap_or(!keep_shared)),
        );
    })?;
    picks.column(&with_plain_floats(&left.elements)?)
}

fn overlap(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let [(left, left_keys), (right, right_keys)] = both(args)?;
    let mut seen = Seen::new();
    compute_each(&DataType::Boolean, &rows.without_nulls(args), |row| {
        let (left, right, seen) = (left.range(row), right.range(row), seen.afresh());
        if left.is_empty() || right.is_empty() {
            return Some(false);
        }
        seen.extend(right.clone().map(|at| (right_keys.get(at), ())));
        let is_shared =
            left.clone().map(|at| left_keys.get(at)).any(|key| key.is_some() && seen.contains_key(&key));
        (is_shared || !(left_keys.has_null_in(left) || right_keys.has_null_in(right))).then_some(is_shared)
    })
}

fn both(args: &[ArrayRef]) -> Result<[(Lists, Comparable); 2]> {
    let side = |column| {
        let lists = Lists::of(column);
        Comparable::of(&lists.elements).map(|keys| (lists, keys))
    };
    Ok([side(&args[0])?, side(&args[1])?])
}
