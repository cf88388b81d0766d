//! `ORDER BY` with a `LIMIT`, in memory that grows with the limit rather than with the input.
//!
//! Each thread collects candidates, and now and then sorts them and keeps the best. The last of those is a cutoff
//! that soon rejects nearly every row with one comparison.

use arrow_array::UInt32Array;
use arrow_buffer::BooleanBuffer;
use catalyst_planner::RowRange;
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::sort::{Sorter, in_order};
use crate::gather::{filter, take};
use crate::schedule::{Morsel, Order, fold};

/// The rows that `rows` would pick from the sorted input. Ties keep their order.
pub fn top_n(input: Vec<Morsel>, sorter: &Sorter, rows: RowRange) -> Result<Vec<Morsel>> {
    let limit = rows.limit.unwrap_or(usize::MAX);
    if rows.offset >= limit {
        return Ok(Vec::new());
    }
    let candidates = fold(input, Order::Kept, |share| best(share, sorter, limit))?;
    let (candidates, mut order) = sorter.arrange(candidates.concat())?;
    order.truncate(limit);
    Ok(in_order(candidates, order.get(rows.offset..).unwrap_or_default()))
}

/// Some rows of `batches`, among which are the first `limit` in order.
fn best(batches: impl Iterator<Item = Batch>, sorter: &Sorter, limit: usize) -> Result<Vec<Batch>> {
    let (mut candidates, mut seen, mut held, mut cutoff) = (Vec::new(), 0, 0, None::<arrow_row::Rows>);
    for mut batch in batches {
        if let Some(cutoff) = &cutoff {
            let (keys, cutoff) = (sorter.encode(&batch)?, cutoff.row(0));
            batch = filter(&batch, BooleanBuffer::collect_bool(batch.rows, |row| keys.row(row) < cutoff))?;
        }
        if batch.rows == 0 {
            continue;
        }
        seen += batch.rows;
        // Even one row can keep all the strings of its batch alive, so each batch counts as many rows.
        held += batch.rows.max(BATCH_ROWS / 32);
        candidates.push(batch);
        if seen >= limit && held >= limit.saturating_mul(2).max(BATCH_ROWS) {
            let (rows, order) = sorter.arrange(candidates)?;
            let kept = take(&rows, &UInt32Array::from(order[..limit].to_vec()))?;
            cutoff = Some(sorter.encode(&kept.slice(limit - 1, 1))?);
            (candidates, held) = (vec![kept], limit);
        }
    }
    Ok(candidates)
}
