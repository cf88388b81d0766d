//! Adding one element to an array.

use std::iter::repeat_n;

use catalyst_expressions::kernel::Arguments;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, lit};
use catalyst_types::limits::check_elements;
use catalyst_types::{DataType, Dialect, Result, Switch, bail};

use super::element::element_type;
use super::lists::{Lists, NOTHING, Picks, pooled};
use super::typing::{TIGHTEST, check_element, widen_element, widen_with, widened_index};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAY_INSERT, &ARRAY_APPEND, &ARRAY_PREPEND];

static ARRAY_INSERT: Function = Function::new(
    "array_insert",
    &[Input::Array, INT, Input::Any],
    |args| check_element(&args[0], &args[2], DataType::same_type).map(|()| args[0].data_type().as_nullable()),
    Body::Scalar(bind),
)
.coerced_by(|args, dialect| {
    let mut widened = widen_with(TIGHTEST, &args[0], &args[2], dialect);
    widened.insert(1, widened_index(&args[1], dialect));
    widened
})
.with_nulls(Nulls::Handle(|args, _| args[..2].iter().any(Expr::is_nullable)))
.shown_as(|call| with_settings(call.dialect.has(Switch::LegacyArrayInsert), call))
.doc(
    "Puts a value at a position, counting from 1, or from the end if negative. NULLs fill any gap.",
    "array_insert(array('a'), 3, 'c')",
    r#"["a",null,"c"]"#,
);

static ARRAY_APPEND: Function = at_one_end("array_append", |args, dialect| inserted_at(-1, args, dialect))
    .doc("Puts a value after an array's last element.", "array_append(array(4, 9), 7)", "[4,9,7]");

static ARRAY_PREPEND: Function = at_one_end("array_prepend", |args, dialect| inserted_at(1, args, dialect))
    .doc("Puts a value before an array's first element.", "array_prepend(array(4, 9), 7)", "[7,4,9]");

const fn at_one_end(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[Input::Any, Input::Any], decided_later, Body::Replaced(build))
        .coerced_by(widen_element)
}

/// The end of an array stays its end, whatever `array_insert` is set to make of -1.
fn inserted_at(position: i32, args: &[Expr], dialect: Dialect) -> Expr {
    let dialect = Dialect { switches: Default::default(), ..dialect };
    ARRAY_INSERT.call(vec![args[0].clone(), lit(position), args[1].clone()], dialect)
}

fn bind(call: &Binding) -> Bound {
    let element = element_type(call.output).clone();
    let is_legacy = call.dialect.has(Switch::LegacyArrayInsert);
    Columnar::LENIENT.fallible().kernel(call, move |args, rows| {
        let (lists, positions) = (Lists::of(&args[0]), i32::columns(&args[1..]));
        let (pool, starts) = pooled([&lists.elements, &args[2]], &element)?;
        let picks = Picks::choose(&rows.without_nulls(&args[..2]), |row, out| -> Result<()> {
            let old = lists.range(row);
            let len = old.len() as i64;
            // Counted from the first old element, so it is negative if it lies before that.
            let index = match i64::from(positions[row]) {
                0 => bail!("INVALID_INDEX_OF_ZERO", "array_insert counts from 1, so there is no position 0."),
                position @ 1.. => position - 1,
                position => len + position + i64::from(!is_legacy),
            };
            let gap_before = (index - len).max(0) as usize;
            let gap_after = (-index).max(0) as usize;
            check_elements(out.len() + (gap_before + gap_after) * element.least_values())?;
            let cut = old.start + index.clamp(0, len) as usize;
            out.extend((old.start..cut).chain(repeat_n(NOTHING, gap_before)));
            out.push(starts[1] + row);
            out.extend(repeat_n(NOTHING, gap_after).chain(cut..old.end));
            Ok(())
        })?;
        picks.column(&pool)
    })
}
