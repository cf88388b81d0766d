//! An index with no hashing, for a join on one integer whose values lie close together, as ids and dates do.
//!
//! One bit for each number in the keys' range says whether it is a key. That fits the cache where a hash table would
//! not, and a key's number among the keys is the count of the bits before its own.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef};
use arrow_buffer::{BooleanBuffer, ScalarBuffer};
use catalyst_types::DataType;
use catalyst_types::columnar::{as_integers, with_wide_instructions};

use super::table::Candidates;

/// A range may have this many numbers for each row, or else this many in all.
const MOST_PER_ROW: u64 = 64;
const ALWAYS_SHORT: u64 = 1 << 23;

/// Whether keys of this type can have a dense index.
pub fn is_integer_key(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Int | DataType::Long | DataType::Date)
}

fn integers(column: &ArrayRef) -> ScalarBuffer<i64> {
    as_integers(column).expect("the keys are integers")
}

/// Calls `visit` with each row that is not NULL, and its key.
#[inline(always)]
fn for_each_key(column: &ArrayRef, keys: &[i64], mut visit: impl FnMut(usize, i64)) {
    match column.nulls() {
        Some(nulls) => nulls.valid_indices().for_each(|row| visit(row, keys[row])),
        None => keys.iter().enumerate().for_each(|(row, key)| visit(row, *key)),
    }
}

/// A set of integers.
pub struct KeyBits {
    least: i64,
    /// The last word is empty, and stands for every number outside the range.
    words: Vec<u64>,
}

impl KeyBits {
    /// The position of the word that `key` is in, and its bit there.
    #[inline(always)]
    fn place(&self, key: i64) -> (usize, u64) {
        let offset = key.wrapping_sub(self.least) as u64;
        ((offset / 64).min(self.words.len() as u64 - 1) as usize, 1 << (offset % 64))
    }

    /// The rows of `column` whose values are in the set. A NULL may count as either.
    pub fn select(&self, column: &ArrayRef) -> BooleanBuffer {
        let keys = integers(column);
        BooleanBuffer::collect_bool(keys.len(), |row| {
            let (word, bit) = self.place(keys[row]);
            self.words[word] & bit != 0
        })
    }
}

pub struct DenseIndex {
    pub bits: Arc<KeyBits>,
    /// How many keys come before each word.
    keys_before: Vec<u32>,
    /// Where each key's rows start in `by_key`, and then where the last key's end. Empty if no key repeats.
    bounds: Vec<u32>,
}

impl DenseIndex {
    /// The index of `column`, and the numbers of its rows with those of each key together and in order. `None` if the
    /// keys are too far apart.
    pub fn of(column: &ArrayRef) -> Option<(DenseIndex, Vec<u32>)> {
        with_wide_instructions(
            #[inline(always)]
            || DenseIndex::build(column),
        )
    }

    #[inline(always)]
    fn build(column: &ArrayRef) -> Option<(DenseIndex, Vec<u32>)> {
        let (keys, rows) = (integers(column), column.len() - column.null_count());
        let (mut least, mut greatest) = (i64::MAX, i64::MIN);
        for_each_key(column, &keys, |_, key| (least, greatest) = (least.min(key), greatest.max(key)));
        let span = if rows == 0 { 0 } else { greatest.abs_diff(least) };
        if span > ALWAYS_SHORT.max(MOST_PER_ROW * rows as u64) {
            return None;
        }
        let mut bits = KeyBits { least, words: vec![0; span as usize / 64 + 2] };
        for_each_key(column, &keys, |_, key| {
            let (word, bit) = bits.place(key);
            bits.words[word] |= bit;
        });
        let mut distinct = 0;
        let count_before = |word: &u64| {
            distinct += word.count_ones();
            distinct - word.count_ones()
        };
        let keys_before = bits.words.iter().map(count_before).collect();
        let mut index = DenseIndex { bits: Arc::new(bits), keys_before, bounds: Vec::new() };

        let mut by_key = vec![0; rows];
        if distinct as usize == rows {
            for_each_key(column, &keys, |row, key| by_key[index.number_of(key)] = row as u32);
            return Some((index, by_key));
        }
        // A counting sort. Each key's slot is one further on than its bound, and moves from its start to its end.
        let mut bounds = vec![0; distinct as usize + 2];
        for_each_key(column, &keys, |_, key| bounds[index.number_of(key) + 2] += 1);
        (1..bounds.len()).for_each(|key| bounds[key] += bounds[key - 1]);
        for_each_key(column, &keys, |row, key| {
            let next = &mut bounds[index.number_of(key) + 1];
            by_key[*next as usize] = row as u32;
            *next += 1;
        });
        index.bounds = bounds;
        Some((index, by_key))
    }

    /// How many keys are less than `key`, which is one of them.
    #[inline(always)]
    fn number_of(&self, key: i64) -> usize {
        let (word, bit) = self.bits.place(key);
        (self.keys_before[word] + (self.bits.words[word] & (bit - 1)).count_ones()) as usize
    }

    /// For each row of `column`, the rows that have its key.
    pub fn candidates(&self, column: &ArrayRef) -> Vec<Candidates> {
        let (keys, found) = (integers(column), self.bits.select(column));
        let found = column.nulls().map_or_else(|| found.clone(), |nulls| &found & nulls.inner());
        let mut candidates = vec![0..0; keys.len()];
        with_wide_instructions(
            #[inline(always)]
            || {
                for row in found.set_indices() {
                    let number = self.number_of(keys[row]);
                    candidates[row] = match self.bounds.get(number..number + 2) {
                        Some(bounds) => bounds[0]..bounds[1],
                        None => number as u32..number as u32 + 1,
                    };
                }
            },
        );
        candidates
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::Int64Array;

    use super::*;

    #[test]
    fn it_finds_each_keys_rows_at_either_end_of_the_numbers() {
        let column = |keys: &[Option<i64>]| Arc::new(Int64Array::from(keys.to_vec())) as ArrayRef;
        for least in [i64::MIN, -70, i64::MAX - 130] {
            let [a, b, c] = [0, 64, 130].map(|step| Some(least + step));
            let probing = [a, b, c, None, Some(least + 1), Some(0), Some(i64::MAX), Some(i64::MIN)];
            for built in [&[c, a, None, b][..], &[c, a, c, None, a, c], &[None], &[]] {
                let (index, by_key) = DenseIndex::of(&column(built)).unwrap();
                for (key, found) in probing.iter().zip(index.candidates(&column(&probing))) {
                    let expected =
                        (0..built.len() as u32).filter(|row| key.is_some() && built[*row as usize] == *key);
                    assert_eq!(by_key[found.start as usize..found.end as usize], Vec::from_iter(expected));
                }
            }
        }
        assert!(DenseIndex::of(&column(&[Some(i64::MIN), Some(i64::MAX)])).is_none());
    }
}
