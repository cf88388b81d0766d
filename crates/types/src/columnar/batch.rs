//! A run of rows, stored by column.

use arrow_array::ArrayRef;

use super::{array_of, bytes_in, value_at};
use crate::{DataType, Row};

/// How many rows a batch should have: enough to spread the cost of a call, few enough to stay in the cache.
pub const BATCH_ROWS: usize = 4096;

/// Columns of equal length. The names and types are the plan's business.
#[derive(Clone, Debug)]
pub struct Batch {
    /// In the order of the operator's output.
    pub columns: Vec<ArrayRef>,
    /// Kept apart from the columns because `count(*)` reads none.
    pub rows: usize,
}

impl Batch {
    /// Every column must have `rows` rows.
    pub fn new(columns: Vec<ArrayRef>, rows: usize) -> Batch {
        debug_assert!(columns.iter().all(|column| column.len() == rows));
        Batch { columns, rows }
    }

    /// Turns rows into columns of the given types.
    pub fn from_rows<'a>(rows: &[Row], types: impl IntoIterator<Item = &'a DataType>) -> Batch {
        let column = |(index, data_type)| {
            array_of(&rows.iter().map(|row: &Row| &row[index]).collect::<Vec<_>>(), data_type)
        };
        Batch::new(types.into_iter().enumerate().map(column).collect(), rows.len())
    }

    /// How much memory its rows fill.
    pub fn bytes(&self) -> usize {
        self.columns.iter().map(|column| bytes_in(column)).sum()
    }

    /// One row, for the interpreter.
    pub fn row(&self, index: usize) -> Row {
        self.columns.iter().map(|column| value_at(column, index)).collect()
    }

    /// Every row.
    pub fn to_rows(&self) -> impl Iterator<Item = Row> {
        (0..self.rows).map(|index| self.row(index))
    }

    /// Some of the rows, without copying them.
    pub fn slice(&self, offset: usize, rows: usize) -> Batch {
        Batch::new(self.columns.iter().map(|column| column.slice(offset, rows)).collect(), rows)
    }
}
