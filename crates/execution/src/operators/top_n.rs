//! `ORDER BY` with a `LIMIT`, in memory that grows with the limit rather than with the input.
//!
//! Each thread collects candidates, and now and then sorts them and keeps the best. The last of those is a *cutoff*:
//! a row whose first key is worse cannot be wanted. That soon rejects nearly every row, and where it can be tested
//! inside a scan, the other columns of those rows are never decoded.

use std::sync::{Arc, PoisonError, RwLock};

use arrow_buffer::BooleanBuffer;
use catalyst_expressions::{Attribute, ComparisonOp, Evaluator, Expr, SortOrder};
use catalyst_formats::RowTest;
use catalyst_planner::RowRange;
use catalyst_types::columnar::value_at;
use catalyst_types::{BATCH_ROWS, Batch, Result, TimeZone};

use super::limit::limit;
use super::select::columns_read;
use super::sort::Sorter;
use crate::compile::Compiler;
use crate::gather::{columns_at, compacted};
use crate::memory::Store;
use crate::schedule::{Morsel, Order, fold};

/// For more rows than this, a whole sort is as quick, and can spill.
const MOST_ROWS: usize = if cfg!(test) { 100 } else { 50_000 };

/// The rows that `rows` would pick from the sorted input. Ties keep their order.
pub fn top_n(
    mut input: Vec<Morsel>,
    columns: &[Attribute],
    order: &[SortOrder],
    rows: RowRange,
    compiler: Compiler,
    store: &Arc<Store>,
) -> Result<Vec<Morsel>> {
    let sorter = Sorter::new(&[], order, columns, compiler)?;
    let count = rows.limit.unwrap_or(usize::MAX);
    if rows.offset >= count {
        return Ok(Vec::new());
    }
    if count > MOST_ROWS {
        return limit(sorter.sort(input, store)?, columns, rows, store);
    }
    let cutoff = Arc::new(Cutoff::new(&order[0], columns, compiler));
    input.iter_mut().for_each(|morsel| morsel.push_test(cutoff.clone()));
    let candidates = fold(input, Order::Kept, |share| best(share, &sorter, count, &cutoff))?;
    let best = sorter.first(count, candidates.concat())?;
    let skipped = rows.offset.min(best.rows);
    Ok(Morsel::of_rows(&best.slice(skipped, best.rows - skipped)))
}

/// Some rows of `batches`, among which are the first `count` in order.
fn best(
    batches: impl Iterator<Item = Batch>,
    sorter: &Sorter,
    count: usize,
    cutoff: &Cutoff,
) -> Result<Vec<Batch>> {
    let (mut candidates, mut held) = (Vec::new(), 0);
    for batch in batches {
        held += batch.rows;
        // Even one row can keep all the strings of its batch alive.
        candidates.push(compacted(batch));
        if held >= 2 * count && (held >= BATCH_ROWS || candidates.len() >= 16) {
            let kept = compacted(sorter.first(count, candidates)?);
            cutoff.move_to(&kept.slice(count - 1, 1))?;
            (candidates, held) = (vec![kept], count);
        }
    }
    Ok(candidates)
}

/// Passes the rows whose first key is no worse than that of some thread's last candidate.
struct Cutoff {
    by: SortOrder,
    compiler: Compiler,
    /// The columns that the key reads, and their positions.
    reads: (Vec<Attribute>, Vec<usize>),
    condition: RwLock<Option<Evaluator>>,
}

impl Cutoff {
    fn new(by: &SortOrder, columns: &[Attribute], compiler: Compiler) -> Cutoff {
        Cutoff {
            by: by.clone(),
            compiler,
            reads: columns_read(&by.child, columns),
            condition: RwLock::new(None),
        }
    }

    fn move_to(&self, row: &Batch) -> Result<()> {
        let SortOrder { child: key, ascending, nulls_first } = &self.by;
        let (columns, positions) = &self.reads;
        let row = columns_at(row, positions);
        let last = value_at(&self.compiler.expression(key, columns)?.evaluate(&row)?, 0);
        let condition = match (last.is_null(), nulls_first) {
            (true, true) => key.test_null(),
            (true, false) => return Ok(()),
            (false, _) => {
                let op = if *ascending { ComparisonOp::LessOrEqual } else { ComparisonOp::GreaterOrEqual };
                let is_near = key.compare(op, &Expr::literal(last, key.data_type().clone(), TimeZone::UTC));
                if *nulls_first { is_near.or(&key.test_null()) } else { is_near }
            }
        };
        let condition = self.compiler.expression(&condition, columns)?;
        *self.condition.write().unwrap_or_else(PoisonError::into_inner) = Some(condition);
        Ok(())
    }
}

impl RowTest for Cutoff {
    fn columns(&self) -> &[usize] {
        &self.reads.1
    }

    fn passes(&self, batch: &Batch) -> Result<BooleanBuffer> {
        let condition = self.condition.read().unwrap_or_else(PoisonError::into_inner);
        // A key that fails is left to the sort, in case it is a value that no row has.
        let matches = condition.as_ref().and_then(|condition| condition.matches(batch).ok());
        Ok(matches.unwrap_or_else(|| BooleanBuffer::new_set(batch.rows)))
    }
}
