//! Reading a column of arrays as ranges of elements, and making one by picking elements.
//!
//! ```text
//! rows       [7, 8]  []  [9]          reversed   [8, 7]  []  [9]
//! elements   7 8 9                    positions  1 0 2
//! offsets    0 2 2 3                  offsets    0 2 2 3
//! ```

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt32Array, new_empty_array, new_null_array};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use catalyst_expressions::kernel::{Native, Outcome, Selection};
use catalyst_types::columnar::{arrow_type, list_array, rename_fields};
use catalyst_types::limits::check_elements;
use catalyst_types::{DataType, Result};

/// A column of arrays, taken apart.
pub(crate) struct Lists {
    /// Where each row's elements start. The first is zero.
    pub offsets: OffsetBuffer<i32>,
    pub elements: ArrayRef,
}

impl Lists {
    /// The parts of a column of arrays.
    pub fn of(column: &ArrayRef) -> Lists {
        let list = column.as_list::<i32>();
        Lists::new(list.offsets(), list.values())
    }

    /// The keys and the values of a column of maps.
    pub fn of_map(column: &ArrayRef) -> (Lists, Lists) {
        let map = column.as_map();
        (Lists::new(map.offsets(), map.keys()), Lists::new(map.offsets(), map.values()))
    }

    /// A slice of a column still holds all of its elements. Those of other rows are dropped here, so that no
    /// work is spent on them.
    pub fn new(offsets: &OffsetBuffer<i32>, elements: &ArrayRef) -> Lists {
        let (start, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        Lists {
            offsets: if start == 0 { offsets.clone() } else { OffsetBuffer::from_lengths(offsets.lengths()) },
            elements: elements.slice(start, end - start),
        }
    }

    /// For each selected row, its arrays in all of `parts`, end to end. They hold values of type `element`.
    pub fn concatenated(parts: &[Lists], element: &DataType, rows: &Selection) -> Result<Lists> {
        let (pool, starts) = pooled(parts.iter().map(|part| &part.elements), element)?;
        let picks = Picks::choose(rows, |row, out| {
            for (part, start) in parts.iter().zip(&starts) {
                out.extend(part.range(row).map(|at| start + at));
            }
        })?;
        picks.lists(&pool)
    }

    /// The positions of one row's elements.
    #[inline]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// The rows that hold no NULL element, or `None` if no row holds one.
    pub fn rows_without_nulls(&self) -> Option<NullBuffer> {
        let nulls = self.elements.nulls()?;
        Some(nulls_unless(self.offsets.len() - 1, |row| self.range(row).all(|at| nulls.is_valid(at))))
    }

    /// Puts the parts together again.
    pub fn into_column(self, nulls: Option<NullBuffer>) -> ArrayRef {
        list_array(self.offsets, self.elements, nulls)
    }
}

/// Columns of type `of`, end to end so that one position can name a value in any of them, and where each starts.
pub(super) fn pooled<'a>(
    columns: impl IntoIterator<Item = &'a ArrayRef>,
    of: &DataType,
) -> Result<(ArrayRef, Vec<usize>)> {
    let columns: Vec<_> = columns.into_iter().map(|column| rename_fields(column, of)).collect();
    let starts = columns.iter().scan(0, |end, column| Some(std::mem::replace(end, *end + column.len())));
    let pool = match Vec::from_iter(columns.iter().map(AsRef::as_ref)).as_slice() {
        [] => new_empty_array(&arrow_type(of)),
        sources => arrow_select::concat::concat(sources)?,
    };
    Ok((pool, starts.collect()))
}

/// The position that stands for a NULL.
pub(super) const NOTHING: usize = usize::MAX;

/// The values at `positions`.
pub(super) fn take(values: &ArrayRef, positions: &[usize]) -> Result<ArrayRef> {
    if values.is_empty() {
        return Ok(new_null_array(values.data_type(), positions.len()));
    }
    let nulls =
        positions.contains(&NOTHING).then(|| nulls_unless(positions.len(), |at| positions[at] != NOTHING));
    let indices = positions.iter().map(|&at| if at == NOTHING { 0 } else { at as u32 });
    Ok(arrow_select::take::take(values, &UInt32Array::new(indices.collect(), nulls), None)?)
}

fn nulls_unless(len: usize, is_valid: impl FnMut(usize) -> bool) -> NullBuffer {
    BooleanBuffer::collect_bool(len, is_valid).into()
}

/// For each selected row, the one of `values` whose position `pick` gives.
pub(super) fn pick_one<R: Outcome<Value = usize>>(
    values: &ArrayRef,
    rows: &Selection,
    pick: impl Fn(usize) -> R,
) -> Result<ArrayRef> {
    let mut positions = vec![NOTHING; rows.len];
    rows.try_for_each(|row| pick(row).into_result().map(|at| positions[row] = at.unwrap_or(NOTHING)))?;
    take(values, &positions)
}

/// A column of type `of`, which holds what `compute` gives for each selected row.
pub(super) fn compute_each<T: Native>(
    of: &DataType,
    rows: &Selection,
    mut compute: impl FnMut(usize) -> Option<T>,
) -> Result<ArrayRef> {
    let (mut values, mut valid) = (vec![T::BLANK; rows.len], vec![false; rows.len]);
    rows.try_for_each(|row| {
        if let Some(value) = compute(row) {
            (values[row], valid[row]) = (value, true);
        }
        Ok(())
    })?;
    Ok(T::into_array(values, Some(nulls_unless(rows.len, |row| valid[row])), of))
}

/// What each array of a new column holds: the positions of its elements, unless it says otherwise.
pub(super) struct Picks<T = usize> {
    pub offsets: OffsetBuffer<i32>,
    pub picked: Vec<T>,
    pub nulls: Option<NullBuffer>,
}

impl<T> Picks<T> {
    /// Lets `pick` append to the picks for each selected row. If it gives `None`, that row is NULL, as are those
    /// that are not selected.
    pub fn choose<R: Outcome<Value = ()>>(
        rows: &Selection,
        mut pick: impl FnMut(usize, &mut Vec<T>) -> R,
    ) -> Result<Picks<T>> {
        let mut picked = Vec::new();
        let mut lengths = vec![0; rows.len];
        let mut valid = vec![false; rows.len];
        rows.try_for_each(|row| {
            let start = picked.len();
            match pick(row, &mut picked).into_result()? {
                Some(()) => (lengths[row], valid[row]) = (picked.len() - start, true),
                None => picked.truncate(start),
            }
            check_elements(picked.len())
        })?;
        let nulls = valid.contains(&false).then(|| nulls_unless(rows.len, |row| valid[row]));
        Ok(Picks { offsets: OffsetBuffer::from_lengths(lengths), picked, nulls })
    }
}

impl Picks {
    /// The column of arrays that these positions among `elements` describe.
    pub fn column(self, elements: &ArrayRef) -> Result<ArrayRef> {
        Ok(self.lists(elements)?.into_column(self.nulls))
    }

    /// The parts of that column.
    pub fn lists(&self, elements: &ArrayRef) -> Result<Lists> {
        Ok(Lists { offsets: self.offsets.clone(), elements: take(elements, &self.picked)? })
    }
}
