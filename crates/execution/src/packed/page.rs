//! The blocks of memory that a partition is made of. A page never grows, so no row is copied twice.

use catalyst_types::{Batch, Result};

use super::{Layout, Rows};

/// Each page of a partition is twice the size of the one before, up to this many words of keys.
const PAGE_WORDS: usize = 8192;

/// Keys, and the values that go with each.
pub struct Page<Kind> {
    /// What the values are.
    pub kind: Kind,
    pub keys: Rows,
    values: Rows,
    /// Whether all keys have the same values, which are then held once. It is so for `count(*)`, and for the tags
    /// that tell the two sides of a set operation apart.
    is_uniform: bool,
}

/// Rows on their way to some pages.
pub(super) struct Incoming<'a, Kind> {
    pub kind: Kind,
    pub keys: &'a Rows,
    pub values: &'a Rows,
    pub is_uniform: bool,
}

impl<Kind> Page<Kind> {
    /// How much memory its rows fill.
    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.values.bytes()
    }

    /// The values of each key.
    pub fn values(&self, layout: &Layout) -> Result<Batch> {
        let (rows, stride) = (self.keys.len(), usize::from(!self.is_uniform));
        Ok(Batch::new(layout.unpack(&self.values, (0..rows).map(|row| row * stride))?, rows))
    }
}

impl<Kind: Copy + PartialEq> Incoming<'_, Kind> {
    /// Adds the rows at `indices` to the last of `pages`, or else to a new one.
    pub fn append(&self, indices: &[u32], pages: &mut Vec<Page<Kind>>) {
        let key_words = self.keys.words_in(indices);
        let last = pages.last().filter(|page| page.kind == self.kind && page.keys.width == self.keys.width);
        let is_full = last.is_none_or(|page| !page.keys.has_room(key_words));
        if is_full || !last.is_some_and(|page| self.values_fit(page, indices)) {
            let wanted = last.map_or(0, |page| page.keys.words.capacity() << usize::from(is_full));
            // Values that change from batch to batch would otherwise leave page after page nearly empty.
            let is_uniform = self.is_uniform && is_full;
            pages.push(self.new_page(indices, wanted.min(PAGE_WORDS), is_uniform));
        }
        let page = pages.last_mut().expect("there is a page with room");
        page.keys.extend_from(self.keys, indices);
        if !page.is_uniform {
            page.values.extend_from(self.values, indices);
        }
    }

    fn values_fit(&self, page: &Page<Kind>, indices: &[u32]) -> bool {
        if page.is_uniform {
            self.is_uniform && page.values.words == self.values.words[self.values.span(0)]
        } else {
            page.values.width == self.values.width && page.values.has_room(self.values.words_in(indices))
        }
    }

    /// A page with about `wanted` words of keys, in rows like those at `indices`.
    fn new_page(&self, indices: &[u32], wanted: usize, is_uniform: bool) -> Page<Kind> {
        let key_words = self.keys.words_in(indices);
        let value_words = if is_uniform { 0 } else { self.values.words_in(indices) };
        // Where the values dwarf the keys, it is they that must not make the page huge.
        let words = wanted.min(wanted * 4 * key_words / value_words.max(1)).max(key_words);
        let scaled = |amount: usize| (amount * words).div_ceil(key_words.max(1)).max(amount);
        let rows = scaled(indices.len() + indices.len() / 8);
        let mut values =
            Rows::with_capacity(self.values.width, if is_uniform { 1 } else { rows }, scaled(value_words));
        if is_uniform {
            values.extend_from(self.values, &[0]);
        }
        Page { kind: self.kind, keys: Rows::with_capacity(self.keys.width, rows, words), values, is_uniform }
    }
}
