//! The elements of a column of arrays, in the two orders that a lambda can be applied in.

use std::cmp::Reverse;

use arrow_array::{ArrayRef, UInt32Array};
use arrow_buffer::OffsetBuffer;
use arrow_select::take::take;
use catalyst_expressions::Invocation;
use catalyst_types::Result;

use crate::collection::lists::Lists;

/// The arrays that are a call's first argument.
pub(super) struct Arrays {
    lists: Lists,
    /// The rows that are selected and not NULL. No lambda may see what lies under the others: it could fail.
    pub rows: Vec<u32>,
}

impl Arrays {
    pub fn of(call: &Invocation) -> Result<Arrays> {
        let mut rows = Vec::with_capacity(call.rows.len);
        call.rows.without_nulls(&call.args[..1]).try_for_each(|row| {
            rows.push(row as u32);
            Ok(())
        })?;
        Ok(Arrays { lists: Lists::of(&call.args[0]), rows })
    }

    pub fn length(&self, row: u32) -> usize {
        self.lists.range(row as usize).len()
    }

    /// Every element, end to end, and the row that each is in. The rows that do not count are empty.
    pub fn flatten(self) -> Result<(Lists, UInt32Array)> {
        let mut owners = Vec::with_capacity(self.lists.elements.len());
        self.rows.iter().for_each(|row| owners.extend(std::iter::repeat_n(*row, self.length(*row))));
        if owners.len() == self.lists.elements.len() {
            return Ok((self.lists, owners.into()));
        }
        let mut lengths = vec![0; self.lists.offsets.len() - 1];
        self.rows.iter().for_each(|row| lengths[*row as usize] = self.length(*row));
        let elements = self.gather(self.rows.iter().flat_map(|row| self.lists.range(*row as usize)))?;
        Ok((Lists { offsets: OffsetBuffer::from_lengths(lengths), elements }, owners.into()))
    }

    /// The element at `position` in each of `rows`.
    pub fn elements_at(&self, position: usize, rows: &[u32]) -> Result<ArrayRef> {
        self.gather(rows.iter().map(|row| self.lists.range(*row as usize).start + position))
    }

    /// The rows, with the longest arrays first.
    pub fn longest_first(&self) -> Vec<u32> {
        let mut rows = self.rows.clone();
        rows.sort_by_key(|row| Reverse(self.length(*row)));
        rows
    }

    fn gather(&self, indices: impl Iterator<Item = usize>) -> Result<ArrayRef> {
        let indices = UInt32Array::from_iter_values(indices.map(|index| index as u32));
        Ok(take(&self.lists.elements, &indices, None)?)
    }
}
