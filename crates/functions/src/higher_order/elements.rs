//! The elements of a column of arrays, in the two orders that a lambda can be applied in.

use std::cmp::Reverse;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ListArray, UInt32Array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_select::take::take;
use catalyst_expressions::Invocation;
use catalyst_types::Result;

/// The arrays that are a call's first argument. Rows that are NULL or not selected are left out, so that no
/// lambda can fail on whatever lies under them.
pub(super) struct Arrays<'a> {
    column: &'a ListArray,
    /// The rows that are left.
    pub rows: Vec<u32>,
}

/// Every element of some [`Arrays`], end to end.
pub(super) struct Flattened {
    pub elements: ArrayRef,
    /// The row that each element is in.
    pub owners: UInt32Array,
    /// Where the elements of each row of the batch start.
    pub offsets: OffsetBuffer<i32>,
}

impl<'a> Arrays<'a> {
    pub fn of(call: &Invocation<'a>) -> Result<Arrays<'a>> {
        let mut rows = Vec::with_capacity(call.rows.len);
        call.rows.without_nulls(&call.args[..1]).try_for_each(|row| {
            rows.push(row as u32);
            Ok(())
        })?;
        Ok(Arrays { column: call.args[0].as_list(), rows })
    }

    pub fn nulls(&self) -> Option<NullBuffer> {
        self.column.nulls().cloned()
    }

    pub fn length(&self, row: u32) -> usize {
        self.column.value_length(row as usize) as usize
    }

    fn start(&self, row: u32) -> usize {
        self.column.value_offsets()[row as usize] as usize
    }

    pub fn flatten(&self) -> Result<Flattened> {
        let (mut owners, mut lengths) = (Vec::new(), vec![0; self.column.len()]);
        for &row in &self.rows {
            lengths[row as usize] = self.length(row);
            owners.extend(std::iter::repeat_n(row, self.length(row)));
        }
        let offsets = self.column.offsets();
        let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        let elements = if owners.len() == last - first {
            self.column.values().slice(first, owners.len())
        } else {
            self.gather(
                self.rows.iter().flat_map(|row| self.start(*row)..self.start(*row) + self.length(*row)),
            )?
        };
        Ok(Flattened { elements, owners: owners.into(), offsets: OffsetBuffer::from_lengths(lengths) })
    }

    /// The element at `position` in each of `rows`.
    pub fn elements_at(&self, position: usize, rows: &[u32]) -> Result<ArrayRef> {
        self.gather(rows.iter().map(|row| self.start(*row) + position))
    }

    /// The rows, with the longest arrays first.
    pub fn longest_first(&self) -> Vec<u32> {
        let mut rows = self.rows.clone();
        rows.sort_by_key(|row| Reverse(self.length(*row)));
        rows
    }

    fn gather(&self, indices: impl Iterator<Item = usize>) -> Result<ArrayRef> {
        Ok(take(
            self.column.values(),
            &UInt32Array::from_iter_values(indices.map(|index| index as u32)),
            None,
        )?)
    }
}
