//! Reads many records at once, in two passes: the first finds every field, and the second fills one column at a time.
//!
//! That wins because each loop is short and does one thing. The first looks only at the bytes that give the text its
//! structure (`marks.rs`). The second knows its column's type, and takes eight digits at a step (`plain.rs`).
//!
//! Only regular records are read this way. A first pass stops before any record that it has a doubt about, and the
//! reader that takes one record at a time decides what becomes of that.

mod columns;
mod marks;
mod plain;

use std::ops::Range;

pub use marks::Marks;
pub(crate) use plain::Plain;

/// How much of a text has been taken.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The whole records.
    pub rows: usize,
    /// Their length, with the last line ending.
    pub bytes: usize,
}

/// Where the fields of some records are, in a text of less than 1 GB.
pub struct Grid<'a> {
    text: &'a str,
    /// The values that had escapes, end to end. Their offsets go on from the end of `text`.
    unescaped: String,
    /// Row after row, `width` of them to each.
    spans: Vec<Span>,
    width: usize,
    /// A field that is spelled so is NULL.
    null_marker: Option<&'a [u8]>,
    /// The rows that have been ended.
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq)]
struct Span {
    start: u32,
    length: u32,
}

impl Span {
    const ABSENT: Span = Span { start: u32::MAX, length: 0 };
}

impl<'a> Grid<'a> {
    /// An empty grid, which keeps the first `width` fields of each row.
    pub fn new(text: &'a str, width: usize, null_marker: Option<&'a [u8]>) -> Grid<'a> {
        let spans = Vec::with_capacity(text.len() / 8);
        Grid { text, unescaped: String::new(), spans, width, null_marker, extent: Extent::default() }
    }

    /// Adds a part of the text to the open row.
    #[inline(always)]
    pub fn push(&mut self, field: Range<usize>) {
        self.spans.push(Span { start: field.start as u32, length: (field.end - field.start) as u32 });
    }

    /// Adds a field that has no text.
    #[inline(always)]
    pub(crate) fn push_absent(&mut self) {
        self.spans.push(Span::ABSENT);
    }

    /// Keeps a value that is not a part of the text, and gives a place that stands for it.
    pub(crate) fn keep(&mut self, write: impl FnOnce(&mut String)) -> Range<usize> {
        let start = self.text.len() + self.unescaped.len();
        write(&mut self.unescaped);
        start..self.text.len() + self.unescaped.len()
    }

    /// Gives the open row all of its fields, for a format that [sets](Self::set) them in any order.
    #[inline(always)]
    pub(crate) fn fill_row(&mut self) {
        self.spans.resize((self.extent.rows + 1) * self.width, Span::ABSENT);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, column: usize, field: Option<Range<usize>>) {
        let span = |field: Range<usize>| Span { start: field.start as u32, length: field.len() as u32 };
        self.spans[self.extent.rows * self.width + column] = field.map_or(Span::ABSENT, span);
    }

    /// How many fields the open row has.
    #[inline(always)]
    pub fn open_fields(&self) -> usize {
        self.spans.len() - self.extent.rows * self.width
    }

    /// Ends a row, after which the next starts at `next`. The fields that it lacks have no text.
    #[inline(always)]
    pub fn end_row(&mut self, next: usize) {
        self.fill_row();
        self.extent = Extent { rows: self.extent.rows + 1, bytes: next };
    }

    /// The text of one column's fields, NULL markers included.
    pub fn fields(&self, column: usize) -> impl Iterator<Item = Option<&str>> {
        self.spans_of(column).map(|span| (span != Span::ABSENT).then(|| self.text_of(span)))
    }

    #[inline(always)]
    fn spans_of(&self, column: usize) -> impl ExactSizeIterator<Item = Span> {
        self.spans.chunks_exact(self.width).take(self.extent.rows).map(move |row| row[column])
    }

    #[inline(always)]
    fn text_of(&self, Span { start, length }: Span) -> &str {
        let (start, length) = (start as usize, length as usize);
        match start.checked_sub(self.text.len()) {
            None => &self.text[start..start + length],
            Some(start) => &self.unescaped[start..start + length],
        }
    }

    #[inline(always)]
    fn is_null(&self, span: Span) -> bool {
        let is_marker = |marker: &[u8]| {
            marker.len() == span.length as usize && self.text_of(span).bytes().eq(marker.iter().copied())
        };
        span.start == Span::ABSENT.start || self.null_marker.is_some_and(is_marker)
    }

    /// The field with some of what follows it, unless it is very near the end.
    #[inline(always)]
    fn plain(&self, span: Span) -> Option<Plain<'_>> {
        Plain::new(self.text.as_bytes().get(span.start as usize..)?, span.length as usize)
    }
}
