//! A finished table whose keys stay in the pages that they came in.
//!
//! When the tables of all partitions must exist at once, a copy of each key would double the memory. Freeing the pages
//! does not help, since they lie among those of other partitions and are too small to be used again for a table.

use std::sync::Arc;

use super::find::Findable;
use super::rows::Word;
use super::table::Slot;
use super::{KeyTable, Page, Rows};

/// Where a key is: its page, and its words there.
#[derive(Clone, Copy)]
struct Place {
    page: u32,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct KeysInPlace {
    slots: Vec<Slot>,
    pages: Vec<Arc<Page>>,
    places: Vec<Place>,
}

impl KeysInPlace {
    /// Notes a page that has just been inserted into a table, and the `numbers` that its keys were given.
    pub fn note(&mut self, page: Arc<Page>, numbers: &[u32]) {
        for (row, number) in numbers.iter().enumerate() {
            if *number as usize == self.places.len() {
                let words = page.keys.span(row);
                self.places.push(Place {
                    page: self.pages.len() as u32,
                    start: words.start as u32,
                    end: words.end as u32,
                });
            }
        }
        self.pages.push(page);
    }

    /// Takes over from `table`, all of whose pages have been noted.
    pub fn replace(mut self, table: KeyTable) -> KeysInPlace {
        self.places.shrink_to_fit();
        KeysInPlace { slots: table.into_slots(), ..self }
    }

    /// How much memory it fills.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
            + size_of_val(&self.places[..])
            + self.pages.iter().map(|page| page.bytes()).sum::<usize>()
    }

    /// The keys with these numbers.
    pub fn pick(&self, numbers: &[u32]) -> Rows {
        let width = self.pages.iter().map(|page| page.keys.width).max().flatten();
        let words = numbers.iter().map(|number| self.key(*number).len()).sum();
        let mut rows = Rows::with_capacity(width, numbers.len(), words);
        numbers.iter().for_each(|number| rows.push_padded(self.key(*number)));
        rows
    }
}

impl Findable for KeysInPlace {
    fn slots(&self) -> &[Slot] {
        &self.slots
    }

    #[inline(always)]
    fn key(&self, number: u32) -> &[Word] {
        let Place { page, start, end } = self.places[number as usize];
        &self.pages[page as usize].keys.words[start as usize..end as usize]
    }
}
