//! The block of rows that is kept or spilled as one. A page never grows, so no row is copied twice.

use catalyst_types::{Batch, Result};

use super::{Layout, Rows};

/// Rows with no columns take no room, so a page of those ends here.
const MOST_ROWS: usize = 1 << 13;

/// Keys, and the values that go with each.
pub struct Page {
    pub keys: Rows,
    /// A row for each key, or just one if all keys have the same values. They do for `count(*)`, and for the tags
    /// that tell the two sides of a set operation apart.
    pub values: Rows,
}

impl Page {
    pub fn new(keys: Rows, values: Rows) -> Page {
        Page { keys, values }
    }

    /// How much memory it fills.
    pub fn bytes(&self) -> usize {
        self.keys.allocated_bytes() + self.values.allocated_bytes()
    }

    /// The values of each key.
    pub fn unpack_values(&self, layout: &Layout) -> Result<Batch> {
        let (rows, stride) = (self.keys.len(), usize::from(self.values.len() > 1));
        Ok(Batch::new(layout.unpack(&self.values, (0..rows).map(|row| row * stride))?, rows))
    }

    /// Appends the values of each key to `rows`.
    pub fn append_values_to(&self, rows: &mut Rows) {
        let count = self.keys.len();
        let each = if self.values.len() == count { &self.values } else { &self.values.pick(&vec![0; count]) };
        rows.append(each, 0..count);
    }

    /// Its form in a spill file, which only this process reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes() + 128);
        self.keys.write(&mut bytes);
        self.values.write(&mut bytes);
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Page {
        Page { keys: Rows::read(&mut bytes), values: Rows::read(&mut bytes) }
    }
}

/// Rows on their way to some pages.
pub(super) struct Incoming<'a> {
    pub keys: &'a Rows,
    pub values: &'a Rows,
    /// Whether the first row of `values` stands for all.
    pub is_uniform: bool,
}

/// A page that is being filled.
pub(super) struct OpenPage {
    pub page: Page,
    is_uniform: bool,
}

impl Incoming<'_> {
    /// Adds the rows at `indices` to `open`. If they do not fit, that is replaced with a new page, of twice the size
    /// up to `most_words` words, and is returned.
    pub fn append(&self, indices: &[u32], open: &mut Option<OpenPage>, most_words: usize) -> Option<Page> {
        let last = open.as_ref().filter(|open| open.page.keys.width == self.keys.width);
        let is_full = last.is_none_or(|open| !self.has_room(open, indices));
        let mut closed = None;
        if is_full || !last.is_some_and(|open| self.values_fit(open)) {
            let wanted = last.map_or(0, |open| {
                open.page.keys.words.capacity().max(open.page.values.words.capacity()) << usize::from(is_full)
            });
            // Values that change from batch to batch would otherwise leave page after page nearly empty.
            let is_uniform = self.is_uniform && is_full;
            closed = open.replace(self.new_page(indices, wanted.min(most_words), is_uniform));
        }
        let OpenPage { page, is_uniform } = open.as_mut().expect("there is a page with room");
        page.keys.extend_from(self.keys, indices);
        match (*is_uniform, self.is_uniform) {
            (true, _) => {}
            (false, true) => page.values.extend_from(self.values, &vec![0; indices.len()]),
            (false, false) => page.values.extend_from(self.values, indices),
        }
        closed.map(|closed| closed.page)
    }

    fn value_words(&self, indices: &[u32]) -> usize {
        if self.is_uniform {
            self.values.span(0).len() * indices.len()
        } else {
            self.values.words_in(indices)
        }
    }

    fn has_room(&self, OpenPage { page, is_uniform }: &OpenPage, indices: &[u32]) -> bool {
        page.keys.has_room(self.keys.words_in(indices))
            && (*is_uniform || page.values.has_room(self.value_words(indices)))
            && page.keys.len() < MOST_ROWS
    }

    fn values_fit(&self, OpenPage { page, is_uniform }: &OpenPage) -> bool {
        if *is_uniform {
            self.is_uniform && page.values.words == self.values.words[self.values.span(0)]
        } else {
            page.values.width == self.values.width
        }
    }

    /// A page with about `wanted` words of keys or of values, in rows like those at `indices`.
    fn new_page(&self, indices: &[u32], wanted: usize, is_uniform: bool) -> OpenPage {
        let key_words = self.keys.words_in(indices);
        let value_words = if is_uniform { 0 } else { self.value_words(indices) };
        let scaled = |amount: usize| (amount * wanted / key_words.max(value_words).max(1)).max(amount);
        let words = scaled(key_words);
        let rows = scaled(indices.len() + indices.len() / 8);
        let mut values =
            Rows::with_capacity(self.values.width, if is_uniform { 1 } else { rows }, scaled(value_words));
        if is_uniform {
            values.extend_from(self.values, &[0]);
        }
        OpenPage {
            page: Page { keys: Rows::with_capacity(self.keys.width, rows, words), values },
            is_uniform,
        }
    }
}
