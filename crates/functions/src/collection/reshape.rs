//! Cutting, joining and repeating arrays. None of these looks into an element.

use arrow_array::{Array, ArrayRef};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use catalyst_expressions::kernel::{Arguments, Selection};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::limits::{Growth, check_elements};
use catalyst_types::{DataType, Result, bail};

use super::element::element_type;
use super::lists::{Lists, Picks};
use super::typing::{NULL_IF_ELEMENT_MAY_BE, as_array};
use crate::coerce::{as_int, no_casts, with_typed_nulls};
use crate::columnar::{Columnar, unchanged};
use crate::describe::*;
use crate::higher_order::filter_elements;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SLICE, &FLATTEN, &ARRAY_COMPACT, &ARRAY_REPEAT];

static SLICE: Function = Function::new(
    "slice",
    &[Input::Array, INT, INT],
    same_as_first,
    Body::Scalar(|call| Columnar::STRICT.fallible().kernel(call, slice_each)),
)
.coerced_by(|args, dialect| {
    vec![as_array(&args[0], dialect), as_int(&args[1], dialect), as_int(&args[2], dialect)]
})
.doc(
    "So many elements from a position on, counting from 1, or from the end if negative.",
    "slice(array('a', 'b', 'c', 'd'), -3, 2)",
    r#"["b","c"]"#,
);

fn slice_each(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let lists = Lists::of(&args[0]);
    let (starts, lengths) = <(i32, i32)>::columns(&args[1..]);
    let picks = Picks::choose(&rows.without_nulls(args), |row, out| -> Result<()> {
        let (whole, length) = (lists.range(row), lengths[row]);
        let skipped = match starts[row] {
            0 => bail!("INVALID_PARAMETER_VALUE.START", "slice counts from 1, so it cannot start at 0."),
            start @ 1.. => start as usize - 1,
            // A slice that starts before the array is empty.
            start => whole.len().checked_add_signed(start as isize).unwrap_or(whole.len()),
        };
        if length < 0 {
            bail!("INVALID_PARAMETER_VALUE.LENGTH", "A slice cannot have {length} elements.");
        }
        out.extend(whole.skip(skipped).take(length as usize));
        Ok(())
    })?;
    picks.column(&lists.elements)
}

static FLATTEN: Function = Function::new(
    "flatten",
    &[Input::Array],
    flattened_type,
    Body::Scalar(|call| Columnar::STRICT.kernel(call, flatten_each)),
)
.coerced_by(no_casts)
.with_nulls(NULL_IF_ELEMENT_MAY_BE)
.doc(
    "Joins the arrays in an array. It is NULL if one of them is.",
    "flatten(array(array(4), array(9, 7)))",
    "[4,9,7]",
);

fn flattened_type(args: &[Expr]) -> Result<DataType> {
    match element_type(args[0].data_type()) {
        inner @ DataType::Array(_) => Ok(inner.clone()),
        _ => bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            "`flatten` takes an array of arrays, but \"{}\" is \"{}\".",
            args[0].column_name(),
            args[0].data_type().sql()
        ),
    }
}

/// The elements are in the right order already, so only the offsets change.
fn flatten_each(args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
    let outer = Lists::of(&args[0]);
    let inner = Lists::of(&outer.elements);
    let offsets = OffsetBuffer::new(outer.offsets.iter().map(|at| inner.offsets[*at as usize]).collect());
    let nulls = NullBuffer::union(args[0].nulls(), outer.rows_without_nulls().as_ref());
    Ok(Lists { offsets, ..inner }.into_column(nulls))
}

static ARRAY_COMPACT: Function = Function::new(
    "array_compact",
    &[Input::Array],
    decided_later,
    Body::Replaced(|args, dialect| match ARRAY_COMPACT.signature.check(args) {
        Ok(_) => {
            let present = filter_elements(&args[0], |element| element.test_not_null(), dialect);
            KNOWN_NOT_CONTAINS_NULL.call(vec![present], dialect)
        }
        Err(_) => refused(&ARRAY_COMPACT, args, dialect),
    }),
)
.coerced_by(|args, dialect| vec![as_array(&args[0], dialect)])
.doc("An array without its NULLs.", "array_compact(array(4, NULL, 9))", "[4,9]");

/// Changes nothing but its argument's type, which then promises that no element is NULL.
static KNOWN_NOT_CONTAINS_NULL: Function = Function::new(
    "knownnotcontainsnull",
    &[Input::Array],
    |args| Ok(DataType::array(element_type(args[0].data_type()).clone(), false)),
    Body::Scalar(unchanged),
);

static ARRAY_REPEAT: Function = Function::new(
    "array_repeat",
    &[Input::Any, INT],
    |args| Ok(DataType::array(args[0].data_type().clone(), args[0].is_nullable())),
    Body::Scalar(|call| Columnar::LENIENT.fallible().kernel(call, repeat_each)),
)
.coerced_by(|args, _| with_typed_nulls(&[DataType::Null, DataType::Int], args))
.with_nulls(Nulls::Handle(|args, _| args[1].is_nullable()))
.doc("An array of one value, so many times.", "array_repeat('ha', 2)", r#"["ha","ha"]"#);

fn repeat_each(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let (counts, mut growth) = (i32::columns(&args[1..]), Growth::default());
    let is_small = args[0].data_type().is_primitive();
    let picks = Picks::choose(&rows.without_nulls(&args[1..]), |row, out| -> Result<()> {
        let count = counts[row].max(0) as usize;
        check_elements(out.len() + count)?;
        if !is_small {
            growth.add_copies(&args[0].slice(row, 1), count)?;
        }
        out.resize(out.len() + count, row);
        Ok(())
    })?;
    picks.column(&args[0])
}

/// The kernel of `concat`, when it is given arrays.
pub(crate) fn concat_arrays(call: &Binding) -> Bound {
    let element = element_type(call.output).clone();
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let parts: Vec<_> = args.iter().map(Lists::of).collect();
        let nulls = args.iter().fold(None, |nulls, arg| NullBuffer::union(nulls.as_ref(), arg.nulls()));
        Ok(Lists::concatenated(&parts, &element, &rows.without_nulls(args))?.into_column(nulls))
    })
}

/// The kernel of `reverse`, when it is given an array.
pub(crate) fn reverse_arrays(call: &Binding) -> Bound {
    Columnar::STRICT.kernel(call, |args, rows| {
        let lists = Lists::of(&args[0]);
        let picks = Picks::choose(&rows.without_nulls(args), |row, out| out.extend(lists.range(row).rev()))?;
        picks.column(&lists.elements)
    })
}
