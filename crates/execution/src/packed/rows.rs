//! A list of packed rows.

use std::ops::Range;

/// Rows are whole words, so they are hashed and compared eight bytes at a time with no ragged end.
pub type Word = [u8; 8];

/// As a value of `WIDTH`: rows whose width is not known to the compiler.
pub(super) const ANY_WIDTH: usize = 0;

/// Calls a function that is generic over the width of `$rows`.
///
/// Most keys are one to four words. With the width a constant, their loops unroll into a few instructions, where
/// the general code would call `memcmp` and `memcpy`.
macro_rules! with_width {
    ($rows:expr, $($function:ident)::+($($argument:expr),*)) => {
        match $rows.width {
            Some(1) => $($function)::+::<1>($($argument),*),
            Some(2) => $($function)::+::<2>($($argument),*),
            Some(3) => $($function)::+::<3>($($argument),*),
            Some(4) => $($function)::+::<4>($($argument),*),
            _ => $($function)::+::<{ $crate::packed::rows::ANY_WIDTH }>($($argument),*),
        }
    };
}
pub(super) use with_width;

/// Packed rows, end to end.
#[derive(Default)]
pub struct Rows {
    pub(super) words: Vec<Word>,
    /// How many words each row has, if all have the same.
    pub(super) width: Option<usize>,
    /// If they do not: where each row starts, and then where the last one ends.
    pub(super) bounds: Vec<u32>,
    pub(super) len: usize,
}

impl Rows {
    /// No rows yet, but room for `rows` rows that have `words` words in all.
    pub(super) fn with_capacity(width: Option<usize>, rows: usize, words: usize) -> Rows {
        let mut bounds = Vec::new();
        if width.is_none() {
            bounds.reserve_exact(rows + 1);
            bounds.push(0);
        }
        Rows { words: Vec::with_capacity(words), width, bounds, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How much memory the rows fill.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Which words a row is in.
    #[inline(always)]
    pub(super) fn span(&self, index: usize) -> Range<usize> {
        match self.width {
            Some(width) => index * width..(index + 1) * width,
            None => self.bounds[index] as usize..self.bounds[index + 1] as usize,
        }
    }

    #[inline(always)]
    pub(super) fn row<const WIDTH: usize>(&self, index: usize) -> &[Word] {
        if WIDTH == ANY_WIDTH {
            &self.words[self.span(index)]
        } else {
            &self.words.as_chunks::<WIDTH>().0[index]
        }
    }

    #[inline(always)]
    pub(super) fn push<const WIDTH: usize>(&mut self, row: &[Word]) {
        self.words.extend_from_slice(row);
        self.len += 1;
        if WIDTH == ANY_WIDTH && self.width.is_none() {
            self.bounds.push(u32::try_from(self.words.len()).expect("one list of rows stays under 32 GiB"));
        }
    }

    /// How many words the rows at `indices` have in all.
    pub(super) fn words_in(&self, indices: &[u32]) -> usize {
        let varying = || indices.iter().map(|index| self.span(*index as usize).len()).sum();
        self.width.map_or_else(varying, |width| width * indices.len())
    }

    pub(super) fn has_room(&self, words: usize) -> bool {
        self.words.len() + words <= self.words.capacity()
    }

    /// Whether the rows have a fixed width and are all the same.
    pub(super) fn is_uniform(&self) -> bool {
        self.width
            .is_some_and(|width| self.words.get(width..).is_some_and(|later| self.words.starts_with(later)))
    }

    /// The same fixed-width rows, with zeros added to make each `width` words.
    pub(super) fn widened(&self, width: usize) -> Rows {
        let mut words = vec![Word::default(); width * self.len];
        for (index, wide) in words.chunks_exact_mut(width).enumerate() {
            let row = &self.words[self.span(index)];
            wide[..row.len()].copy_from_slice(row);
        }
        Rows { words, width: Some(width), bounds: Vec::new(), len: self.len }
    }

    /// Appends the rows of `source` at `indices`.
    pub(super) fn extend_from(&mut self, source: &Rows, indices: &[u32]) {
        fn copy<const WIDTH: usize>(target: &mut Rows, source: &Rows, indices: &[u32]) {
            if WIDTH == ANY_WIDTH {
                return indices
                    .iter()
                    .for_each(|index| target.push::<WIDTH>(source.row::<WIDTH>(*index as usize)));
            }
            let rows = source.words.as_chunks::<WIDTH>().0;
            target.words.extend(indices.iter().flat_map(|index| rows[*index as usize]));
            target.len += indices.len();
        }
        with_width!(source, copy(self, source, indices));
    }
}
