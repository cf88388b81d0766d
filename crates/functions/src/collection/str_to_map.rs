//! `str_to_map(text, between_entries, after_key)`, which is `split` twice: into entries, and each of those in two.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int32Array};
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Binding, Body, Expr, Function, lit};
use catalyst_types::{DataType, Error, Result};

use super::lists::{Lists, Picks, pick_one, take};
use super::map_builder::MapBuilder;
use crate::coerce::nulls_as_strings;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::{Family, built_in};

pub(super) const FUNCTIONS: Family = &[&STR_TO_MAP];

static STR_TO_MAP: Function = Function::new(
    "str_to_map",
    &[STRING, STRING, STRING],
    |_| Ok(DataType::map(DataType::String, DataType::String, true)),
    Body::Scalar(bind),
)
.optional_after(1, &[|| lit(","), || lit(":")])
.coerced_by(nulls_as_strings)
.doc(
    "Cuts a string into entries, and those into keys and values, at two regular expressions: `,` and `:` by default.",
    "str_to_map('cake; tea=2', '; *', '=')",
    r#"{"cake":null,"tea":"2"}"#,
);

fn bind(call: &Binding) -> Bound {
    let into_entries = splitter(call, &call.args[1], -1)?;
    let in_two = splitter(call, &call.args[2], 2)?;
    let maps = MapBuilder::new(call.output, call.dialect);
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let rows = rows.without_nulls(args);
        let entries = into_entries(&args[0], &args[1], &rows)?;
        // The second pattern may differ from row to row, so each entry gets that of its own row.
        let owners = Picks::choose(&rows, |row, out| out.extend(entries.range(row).map(|_| row)))?;
        let every_entry = Selection::all(entries.elements.len());
        let halves = in_two(&entries.elements, &take(&args[2], &owners.picked)?, &every_entry)?;
        let half = |index| {
            let column = pick_one(&halves.elements, &every_entry, |entry| halves.range(entry).nth(index));
            column.map(|column| Lists::new(&entries.offsets, &column))
        };
        maps.build(&half(0)?, &half(1)?, &rows)
    })
}

/// Runs `split` on a column of texts and a column of the values of `pattern`.
fn splitter(
    call: &Binding,
    pattern: &Expr,
    limit: i32,
) -> Result<impl Fn(&ArrayRef, &ArrayRef, &Selection) -> Result<Lists> + use<>> {
    let Body::Scalar(bind_split) = built_in("split").body else {
        return Err(Error::internal("`split` must be a scalar function."));
    };
    let args = [call.args[0].clone(), pattern.clone(), lit(limit)];
    let output = DataType::array(DataType::String, false);
    let split = bind_split(&Binding { args: &args, output: &output, ..*call })?;
    Ok(move |texts: &ArrayRef, patterns: &ArrayRef, rows: &Selection| {
        let limits = Arc::new(Int32Array::from_value(limit, rows.len));
        Ok(Lists::of(&split.call_batch(&[texts.clone(), patterns.clone(), limits], rows)?))
    })
}
