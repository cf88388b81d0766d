//! Numbers the strings of a key that has few of them, so that the direct index can take them for digits.
//!
//! Arrow describes each string in a *view* of sixteen bytes, which holds all of a short one. The rows that came from
//! one entry of a file's dictionary have the same view even if it is long. So a small cache from view to number answers
//! for nearly every row, with no look at the text.

use arrow_array::StringViewArray;
use hashbrown::HashMap;

/// A key with more strings than this is left to the hash table.
const MOST_STRINGS: usize = 512;
const CACHE_BITS: u32 = 10;
/// No view is like this, since no string is that long.
const NO_VIEW: u128 = u128::MAX;
/// The numbers below this are those of the empty string and of single letters.
const FIRST_WORD: i64 = 129;

#[derive(Default)]
pub struct StringCodes {
    words: HashMap<String, i64>,
    cache: Vec<(u128, i64)>,
}

impl StringCodes {
    /// The number of each of `strings`, or `None` once there are too many.
    pub fn of(&mut self, strings: &StringViewArray) -> Option<Vec<i64>> {
        let views = strings.views();
        if views.iter().all(|view| letter(*view).is_some()) {
            return Some(views.iter().map(|view| letter(*view).unwrap_or(0)).collect());
        }
        // The view of a long string means something only in its own array.
        self.cache.clear();
        self.cache.resize(1 << CACHE_BITS, (NO_VIEW, 0));
        let mut codes = vec![0; views.len()];
        for (row, (view, code)) in views.iter().zip(&mut codes).enumerate() {
            let folded = (*view as u64).wrapping_add(((view >> 64) as u64).rotate_left(29));
            let place = (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
            if self.cache[place].0 != *view {
                let found = letter(*view).or_else(|| self.word(strings.value(row)))?;
                self.cache[place] = (*view, found);
            }
            *code = self.cache[place].1;
        }
        Some(codes)
    }

    #[cold]
    fn word(&mut self, word: &str) -> Option<i64> {
        let known = self.words.len();
        (known <= MOST_STRINGS).then(|| *self.words.entry_ref(word).or_insert(FIRST_WORD + known as i64))
    }
}

/// A view starts with four bytes of length, and then the first letter.
fn letter(view: u128) -> Option<i64> {
    (view as u32 <= 1).then_some(i64::from((view >> 32) as u8) + i64::from(view as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_equal_only_where_strings_are() {
        let (first, second) = ("the first long string", "the other long string");
        let batches = [vec!["", "a", "\x7f"], vec![first, "a", "ab", "é", ""], vec![second, "ab", first]];
        let (mut codes, mut seen) = (StringCodes::default(), Vec::new());
        for batch in batches {
            seen.extend(codes.of(&StringViewArray::from(batch.clone())).unwrap().into_iter().zip(batch));
        }
        assert!(seen.iter().all(|a| seen.iter().all(|b| (a.0 == b.0) == (a.1 == b.1))));
        let many = StringViewArray::from_iter_values((0..2 * MOST_STRINGS).map(|number| number.to_string()));
        assert_eq!(codes.of(&many), None);
    }
}
