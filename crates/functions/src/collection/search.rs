//! Looking for a value among an array's elements, or a map's keys.

use std::ops::Range;

use arrow_array::ArrayRef;
use catalyst_expressions::{Body, Expr, Function, Input, Nulls};
use catalyst_types::{DataType, Dialect, Result, bail};

use super::comparable::Comparable;
use super::layout::MAP_KEYS;
use super::lists::{Lists, Picks, compute_each};
use super::typing::{WIDER, check_element, check_key, holds_nulls, widen_element, widen_with};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAY_CONTAINS, &ARRAY_POSITION, &ARRAY_REMOVE, &MAP_CONTAINS_KEY];

/// A column of arrays, and the value that is wanted in each.
pub(super) struct Search {
    lists: Lists,
    elements: Comparable,
    wanted: Comparable,
}

impl Search {
    pub fn new(lists: Lists, wanted: &ArrayRef) -> Result<Search> {
        Ok(Search { elements: Comparable::of(&lists.elements)?, wanted: Comparable::of(wanted)?, lists })
    }

    fn range(&self, row: usize) -> Range<usize> {
        self.lists.range(row)
    }

    /// The position, among all elements, of the first match in a row.
    #[inline]
    pub fn find(&self, row: usize) -> Option<usize> {
        let wanted = self.wanted.get(row);
        self.range(row).find(|at| self.elements.get(*at) == wanted)
    }
}

static ARRAY_CONTAINS: Function = Function::new(
    "array_contains",
    &[Input::Array, Input::Orderable],
    |args| {
        refuse_bare_null(&args[1])?;
        check_element(&args[0], &args[1], DataType::same_structure).map(|()| DataType::Boolean)
    },
    Body::Scalar(|call| {
        Columnar::STRICT.kernel(call, |args, rows| {
            let search = Search::new(Lists::of(&args[0]), &args[1])?;
            compute_each(&DataType::Boolean, &rows.without_nulls(args), |row| match search.find(row) {
                Some(_) => Some(true),
                None => (!search.elements.has_null_in(search.range(row))).then_some(false),
            })
        })
    }),
)
.coerced_by(widen_unless_null)
.with_nulls(Nulls::PropagateOrProduceIf(|args| holds_nulls(args[0].data_type())))
.doc(
    "Whether an array holds a value. It is NULL if only a NULL might be it.",
    "array_contains(array(3, 5), 5)",
    "true",
);

static MAP_CONTAINS_KEY: Function = Function::new(
    "map_contains_key",
    &[Input::Map, Input::Orderable],
    |args| {
        refuse_bare_null(&args[1])?;
        check_key(&args[0], &args[1]).map(|()| DataType::Boolean)
    },
    Body::Replaced(|args, dialect| match MAP_CONTAINS_KEY.signature.check(args) {
        Ok(_) => {
            ARRAY_CONTAINS.call(vec![MAP_KEYS.call(args[..1].to_vec(), dialect), args[1].clone()], dialect)
        }
        Err(_) => refused(&MAP_CONTAINS_KEY, args, dialect),
    }),
)
.coerced_by(widen_unless_null)
.doc("Whether a map has a key.", "map_contains_key(map('tea', 2), 'cake')", "false");

fn refuse_bare_null(wanted: &Expr) -> Result<()> {
    if *wanted.data_type() == DataType::Null {
        bail!("DATATYPE_MISMATCH.NULL_TYPE", "A bare NULL cannot be looked for, since it equals nothing.");
    }
    Ok(())
}

fn widen_unless_null(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    match args[1].data_type() {
        DataType::Null => args.to_vec(),
        _ => widen_with(WIDER, &args[0], &args[1], dialect),
    }
}

static ARRAY_POSITION: Function = Function::new(
    "array_position",
    &[Input::Array, Input::Orderable],
    |args| check_element(&args[0], &args[1], DataType::same_structure).map(|()| DataType::Long),
    Body::Scalar(|call| {
        Columnar::STRICT.kernel(call, |args, rows| {
            let search = Search::new(Lists::of(&args[0]), &args[1])?;
            compute_each(&DataType::Long, &rows.without_nulls(args), |row| {
                Some(search.find(row).map_or(0, |at| (at - search.range(row).start + 1) as i64))
            })
        })
    }),
)
.coerced_by(widen_element)
.doc(
    "Where a value first occurs in an array, counting from 1, or 0 if it does not.",
    "array_position(array('do', 're', 're'), 're')",
    "2",
);

static ARRAY_REMOVE: Function = Function::new(
    "array_remove",
    &[Input::Array, Input::Orderable],
    |args| check_element(&args[0], &args[1], DataType::same_structure).and_then(|()| same_as_first(args)),
    Body::Scalar(|call| {
        Columnar::STRICT.kernel(call, |args, rows| {
            let Search { lists, elements, wanted } = Search::new(Lists::of(&args[0]), &args[1])?;
            let picks = Picks::choose(&rows.without_nulls(args), |row, out| {
                let unwanted = wanted.get(row);
                out.extend(lists.range(row).filter(|at| elements.get(*at) != unwanted));
            })?;
            picks.column(&lists.elements)
        })
    }),
)
.coerced_by(widen_element)
.doc(
    "An array without the elements that equal a value.",
    "array_remove(array(4, NULL, 4, 9), 4)",
    "[null,9]",
);
