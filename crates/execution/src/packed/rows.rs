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

    /// Leaves no rows, but keeps their room.
    pub fn clear(&mut self) {
        self.words.clear();
        self.bounds.truncate(1);
        self.len = 0;
    }

    /// How much memory the rows fill.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The same, with the room for more.
    pub fn allocated_bytes(&self) -> usize {
        self.words.capacity() * size_of::<Word>() + self.bounds.capacity() * size_of::<u32>()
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

    /// Appends a row that may have had its NULL bits left off.
    #[inline(always)]
    pub(super) fn push_padded(&mut self, row: &[Word]) {
        self.push::<ANY_WIDTH>(row);
        if let Some(width) = self.width {
            self.words.resize(width * self.len, Word::default());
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

    /// Whether there is one row, or the rows have a fixed width and are all the same.
    pub(super) fn is_uniform(&self) -> bool {
        let repeats = |width| self.words.get(width..).is_some_and(|later| self.words.starts_with(later));
        self.len == 1 || self.width.is_some_and(repeats)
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

    /// Appends some rows of `source`, which the same layout packed.
    pub fn append(&mut self, source: &Rows, rows: Range<usize>) {
        match (self.width, source.width) {
            _ if rows.is_empty() => return,
            _ if self.len == 0 => {
                *self = Rows {
                    words: std::mem::take(&mut self.words),
                    ..Rows::with_capacity(source.width, 0, 0)
                };
            }
            (Some(own), Some(theirs)) if own > theirs => return self.append(&source.widened(own), rows),
            (Some(own), Some(theirs)) if own < theirs => *self = self.widened(theirs),
            _ => {}
        }
        let start = source.span(rows.start).start;
        let end = source.span(rows.end - 1).end;
        if self.width.is_none() {
            let shift = (self.words.len() as u32).wrapping_sub(start as u32);
            self.bounds
                .extend(source.bounds[rows.start + 1..=rows.end].iter().map(|end| end.wrapping_add(shift)));
        }
        self.words.extend_from_slice(&source.words[start..end]);
        self.len += rows.len();
    }

    /// The rows at `indices`.
    pub fn pick(&self, indices: &[u32]) -> Rows {
        let mut picked = Rows::with_capacity(self.width, indices.len(), self.words_in(indices));
        picked.extend_from(self, indices);
        picked
    }

    /// Appends them as [`read`](Self::read) wants them.
    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        let counts = [self.len, self.width.unwrap_or(usize::MAX), self.words.len(), self.bounds.len()];
        bytes.extend(counts.iter().flat_map(|count| count.to_ne_bytes()));
        bytes.extend_from_slice(self.words.as_flattened());
        bytes.extend(self.bounds.iter().flat_map(|bound| bound.to_ne_bytes()));
    }

    /// Takes some rows off the front of `bytes`.
    pub(super) fn read(bytes: &mut &[u8]) -> Rows {
        fn take<'a, const SIZE: usize>(bytes: &mut &'a [u8], count: usize) -> &'a [[u8; SIZE]] {
            bytes.split_off(..SIZE * count).expect("they were written whole").as_chunks().0
        }
        let [len, width, words, bounds] = [(); 4].map(|()| usize::from_ne_bytes(take(bytes, 1)[0]));
        let words = take(bytes, words).to_vec();
        let bounds = take(bytes, bounds).iter().map(|bound| u32::from_ne_bytes(*bound)).collect();
        Rows { words, width: (width != usize::MAX).then_some(width), bounds, len }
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
