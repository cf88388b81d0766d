//! The part of a join's condition that is not equality of keys.

use arrow_array::UInt32Array;
use arrow_buffer::BooleanBuffer;
use catalyst_expressions::{Attribute, Evaluator, Expr};
use catalyst_types::{Batch, Result};

use crate::compile::Compiler;
use crate::gather::take_column;
use crate::operators::select::columns_read;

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
        let mut columns = Vec::new();
        for ((batch, rows), reads) in [probing, built].into_iter().zip(&self.reads) {
            let rows = UInt32Array::from(rows.to_vec());
            for position in reads {
                columns.push(take_column(&batch.columns[*position], &rows)?);
            }
        }
        self.evaluator.matches(&Batch::new(columns, probing.1.len()))
    }
}
