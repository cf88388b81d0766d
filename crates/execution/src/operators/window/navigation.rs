//! The functions that copy a value from another row: `lead`, `lag` and `nth_value`.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_select::concat::concat;
use catalyst_expressions::{AggregateCall, Expr};
use catalyst_types::columnar::rename_fields;
use catalyst_types::{Result, Value};

use super::sorted_rows::{SortedRows, Span, Subset};
use crate::gather::{filter, take_column};

/// The value `distance` rows later, or the call's default if the partition has no such row.
pub fn shifted(call: &AggregateCall, distance: i64, rows: &SortedRows) -> Result<ArrayRef> {
    let (value, default) = (&call.args[0], &call.args[2]);
    let counted = Counted::new(value, &call.args[3], rows)?;
    let sources = UInt32Array::from(rows.map(|at| match distance {
        0 => Some(at.row),
        1.. => counted.nth(at.row + 1..at.partition.end, distance),
        _ => counted.nth(at.partition.start..at.row, distance),
    }));
    let values = rows.values_at(value, &sources)?;
    let Some(found) = sources.nulls().filter(|_| default.as_literal() != Some(&Value::Null)) else {
        return Ok(values);
    };
    // The default is computed only for the rows that need it, as it may fail on others.
    let default = default.cast(value.data_type().as_nullable(), call.dialect);
    let defaults = rows.evaluate(&default, &filter(&rows.batch, !found.inner())?)?;
    let mut next_default = values.len() as u32..;
    let sources: UInt32Array = (0..)
        .zip(found)
        .map(|(row, is_found)| if is_found { Some(row) } else { next_default.next() })
        .collect();
    let [values, defaults] = [values, defaults].map(|array| rename_fields(&array, value.data_type()));
    take_column(&concat(&[&values, &defaults])?, &sources)
}

/// The value at `position`, from 1, in each frame.
pub fn nth(call: &AggregateCall, position: i64, frames: Vec<Span>, rows: &SortedRows) -> Result<ArrayRef> {
    let counted = Counted::new(&call.args[0], &call.args[2], rows)?;
    rows.values_at(&call.args[0], &frames.into_iter().map(|frame| counted.nth(frame, position)).collect())
}

/// The rows that count towards a distance: all, or under `IGNORE NULLS` those that have a value.
struct Counted(Option<Arc<Subset>>);

impl Counted {
    fn new(value: &Expr, ignores_nulls: &Expr, rows: &SortedRows) -> Result<Counted> {
        if ignores_nulls.eval(&[])? != Value::Boolean(true) {
            return Ok(Counted(None));
        }
        let condition = value.test_not_null();
        Ok(Counted(Some(match rows.whole {
            Some(whole) => whole.rows_where(&condition)?,
            None => Arc::new(Subset::new(&rows.window.compile(&condition)?.matches(&rows.batch)?)),
        })))
    }

    /// The row at `position` in `span`. The first is at 1, and the last at -1.
    fn nth(&self, span: Span, position: i64) -> Option<u32> {
        let skipped = usize::try_from(position.unsigned_abs() - 1).ok()?;
        let pick = |mut span: Span| if position > 0 { span.nth(skipped) } else { span.nth_back(skipped) };
        match &self.0 {
            None => pick(span),
            Some(subset) => pick(subset.within(&span)).map(|index| subset.rows[index as usize]),
        }
    }
}
