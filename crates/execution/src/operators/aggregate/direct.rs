//! Finds a row's group with no hashing, where the keys have few possible values.
//!
//! If each key is a number in a short range, or one of a few strings, a row's keys are the digits of one small number.
//! That is a position in an array of groups. Only the first row at each position is packed, hashed and looked up.

use std::ops::RangeInclusive;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt32Array};
use arrow_buffer::ScalarBuffer;
use catalyst_types::columnar::{as_integers, with_wide_instructions};
use catalyst_types::{Batch, Result};

use super::groups::Groups;
use super::string_codes::StringCodes;
use crate::gather::take;
use crate::packed::Keys;

/// A longer array would miss the cache as often as a hash table.
const MOST_POSITIONS: u64 = 1 << 19;
const UNKNOWN: u32 = u32::MAX;

/// A short cut to the groups of one table.
#[derive(Default)]
pub struct DirectIndex {
    /// For each key, the values that have a digit. One more digit, the last, stands for NULL.
    ranges: Vec<RangeInclusive<i64>>,
    groups: Vec<u32>,
    /// For each key, though only those that are strings use theirs.
    strings: Vec<StringCodes>,
}

impl DirectIndex {
    /// The group of each row of `keys`, or `None` if they have too many possible values.
    pub fn find_or_make(&mut self, keys: &Batch, table: &mut Groups) -> Result<Option<Vec<u32>>> {
        let Some(positions) = self.positions(keys) else { return Ok(None) };
        let look_up = |groups: &[u32]| Vec::from_iter(positions.iter().map(|at| groups[*at as usize]));
        let groups = look_up(&self.groups);
        if !groups.contains(&UNKNOWN) {
            return Ok(Some(groups));
        }
        let new: Vec<u32> =
            (0..).zip(groups).filter(|(_, group)| *group == UNKNOWN).map(|(row, _)| row).collect();
        let mut packed = Keys::default();
        packed.load(&table.states.recipe.key_layout, &take(keys, &UInt32Array::from(new.clone()))?)?;
        for (row, group) in new.iter().zip(table.find_or_make(&packed.rows, &packed.hashes)) {
            self.groups[positions[*row as usize] as usize] = *group;
        }
        Ok(Some(look_up(&self.groups)))
    }

    fn positions(&mut self, keys: &Batch) -> Option<Vec<u32>> {
        self.strings.resize_with(keys.columns.len(), StringCodes::default);
        let columns = keys.columns.iter().zip(&mut self.strings).map(|(key, codes)| numbers(key, codes));
        let columns = columns.collect::<Option<Vec<_>>>()?;
        let fits = |ranges: &[RangeInclusive<i64>]| {
            let mut positions = vec![0u32; keys.rows];
            let all = ranges.iter().zip(&columns).zip(&keys.columns);
            let fits = all.fold(true, |fits, ((range, numbers), key)| {
                fits & add_digit(&mut positions, range, numbers, key)
            });
            (fits && !ranges.is_empty()).then_some(positions)
        };
        fits(&self.ranges).or_else(|| {
            self.widen(&columns, keys)?;
            fits(&self.ranges)
        })
    }

    /// Starts again, with ranges that cover `columns` too. One that has to grow gets some room to spare.
    fn widen(&mut self, columns: &[ScalarBuffer<i64>], keys: &Batch) -> Option<()> {
        let (mut ranges, mut positions) = (Vec::new(), 1u64);
        for (index, (numbers, key)) in columns.iter().zip(&keys.columns).enumerate() {
            let present = || (0..numbers.len()).filter(|row| key.is_valid(*row)).map(|row| numbers[row]);
            let (least, greatest) = present().min().zip(present().max()).unwrap_or((0, 0));
            let range = match self.ranges.get(index).map(|old| (*old.start(), *old.end())) {
                None => least..=greatest,
                Some((start, end)) => {
                    let length = end - start + 1;
                    let start =
                        if least < start { least.min(start.saturating_sub(length / 8)) } else { start };
                    start..=if greatest > end { greatest.max(end.saturating_add(length / 8)) } else { end }
                }
            };
            positions = positions.checked_mul(range.end().abs_diff(*range.start()).checked_add(2)?)?;
            ranges.push(range);
        }
        (positions <= MOST_POSITIONS)
            .then(|| (self.ranges, self.groups) = (ranges, vec![UNKNOWN; positions as usize]))
    }
}

/// Appends to each position the digit of one key. Says whether all were in range.
fn add_digit(positions: &mut [u32], range: &RangeInclusive<i64>, numbers: &[i64], key: &ArrayRef) -> bool {
    let (least, null) = (*range.start(), range.end().abs_diff(*range.start()) + 1);
    let mut fits = true;
    let add = |position: &mut u32, digit: u64| {
        *position = position.wrapping_mul(null as u32 + 1).wrapping_add(digit as u32)
    };
    let digit = |number: &i64| number.wrapping_sub(least) as u64;
    match key.nulls() {
        None => with_wide_instructions(
            #[inline(always)]
            || {
                fits = numbers.iter().fold(true, |fits, number| fits & (digit(number) < null));
                positions.iter_mut().zip(numbers).for_each(|(position, number)| add(position, digit(number)));
            },
        ),
        Some(nulls) => {
            positions.iter_mut().zip(numbers).zip(nulls).for_each(|((position, number), is_valid)| {
                fits &= !is_valid || digit(number) < null;
                add(position, if is_valid { digit(number) } else { null });
            })
        }
    }
    fits
}

/// A number for each key, which differ where the keys do.
fn numbers(key: &ArrayRef, codes: &mut StringCodes) -> Option<ScalarBuffer<i64>> {
    if let Some(flags) = key.as_boolean_opt() {
        return Some(flags.values().iter().map(i64::from).collect());
    }
    key.as_string_view_opt().map_or_else(|| as_integers(key), |strings| codes.of(strings).map(Into::into))
}
