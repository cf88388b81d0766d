//! The part of a join's condition that is not equality of keys.

use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use catalyst_expressions::{Attribute, Evaluator, Expr};
use catalyst_types::{Batch, Result};

use crate::compile::Compiler;
use crate::gather::{columns_at, take};
use crate::operators::select::columns_read;
use crate::repeats::rows_that_fit;

/// Tests pairs of rows. It gathers only the columns that it reads, since most pairs may fail.
pub struct Condition {
    evaluator: Evaluator,
    /// The positions of the columns that it reads, on the probing side and on the built side.
    reads: [Vec<usize>; 2],
}

impl Condition {
    pub fn new(
        condition: &Expr,
        probing: &[Attribute],
        built: &[Attribute],
        compiler: Compiler,
    ) -> Result<Condition> {
        let [(probing, probing_reads), (built, built_reads)] =
            [probing, built].map(|side| columns_read(condition, side));
        let (input, reads) = ([probing, built].concat(), [probing_reads, built_reads]);
        Ok(Condition { evaluator: compiler.expression(condition, &input)?, reads })
    }

    /// Which pairs pass. Each side is its rows, and the row that each pair has from them.
    pub fn test(&self, probing: (&Batch, &[u32]), built: (&Batch, &[u32])) -> Result<BooleanBuffer> {
        let sides = [(probing, &self.reads[0]), (built, &self.reads[1])]
            .map(|((batch, rows), reads)| (columns_at(batch, reads), rows));
        let mut passes = BooleanBufferBuilder::new(probing.1.len());
        while passes.len() < probing.1.len() {
            let first = passes.len();
            let [a, b] = sides.each_ref().map(|(batch, rows)| rows_that_fit(batch, &rows[first..]));
            let (count, mut columns) = (a.min(b), Vec::new());
            for (batch, rows) in &sides {
                columns.extend(take(batch, &rows[first..first + count].to_vec().into())?.columns);
            }
            passes.append_buffer(&self.evaluator.matches(&Batch::new(columns, count))?);
        }
        Ok(passes.finish())
    }
}
