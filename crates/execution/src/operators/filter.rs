//! `WHERE`, as low down as it can go.
//!
//! Right above a scan, the parts of a condition become [`RowTest`]s that the file's reader runs itself. It can then
//! test a dictionary in place of the rows, and decode the other columns only for the rows that pass.

use std::sync::Arc;

use arrow_buffer::BooleanBuffer;
use catalyst_expressions::{Attribute, Evaluator, Expr, ExprKind};
use catalyst_formats::RowTest;
use catalyst_types::{Batch, Result};

use super::select::columns_read;
use crate::compile::Compiler;
use crate::gather::filter;
use crate::schedule::{Batches, Morsel, Operator, one_batch};

/// Keeps the rows for which a condition is true.
pub struct Filter(pub Evaluator);

impl Operator for Filter {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        filter(&batch, self.0.matches(&batch)?).map(one_batch)
    }
}

/// Gives the scans of `morsels` the start of a deterministic `condition`, and returns the rest. A part that can fail
/// ends the start, so that it sees just the rows that it would in Spark.
pub fn push_into_scans(
    morsels: &mut [Morsel],
    condition: &Expr,
    columns: &[Attribute],
    compiler: Compiler,
) -> Result<Option<Expr>> {
    if !morsels.iter().all(Morsel::is_bare_scan) {
        return Ok(Some(condition.clone()));
    }
    let cannot_fail = |part: &&Expr| compiler.expression(part, columns).is_ok_and(|part| !part.can_fail());
    let parts = condition.conjuncts();
    let (start, rest) = parts.split_at(parts.iter().take_while(cannot_fail).count());
    // The parts that read the same columns are one test, which stands where the last of them did.
    let mut groups = indexmap::IndexMap::<Vec<usize>, Vec<Expr>>::new();
    for part in start.iter().rev() {
        groups.entry(columns_read(part, columns).1).or_default().insert(0, part.clone());
    }
    for condition in groups.into_values().rev().filter_map(Expr::all_of) {
        let (read, positions) = columns_read(&condition, columns);
        let drops_only_nulls =
            matches!(condition.kind(), ExprKind::IsNotNull(column) if column.as_attribute().is_some());
        let test = Arc::new(Part {
            condition: compiler.expression(&condition, &read)?,
            positions,
            drops_only_nulls,
        });
        morsels.iter_mut().for_each(|morsel| morsel.push_test(test.clone()));
    }
    Ok(Expr::all_of(rest.iter().cloned()))
}

struct Part {
    condition: Evaluator,
    positions: Vec<usize>,
    drops_only_nulls: bool,
}

impl RowTest for Part {
    fn columns(&self) -> &[usize] {
        &self.positions
    }

    fn passes(&self, batch: &Batch) -> Result<BooleanBuffer> {
        self.condition.matches(batch)
    }

    fn drops_only_nulls(&self) -> bool {
        self.drops_only_nulls
    }
}
