//! Goes through the members of objects that are one to a line, without making a document of each.
//!
//! The lines of a file nearly always have the same keys in the same order. So all that came between one value and the
//! next, such as `, "price": `, is remembered. If the next line has the same bytes there, one comparison has checked
//! them and found the column.

use foldhash::HashMap;
use memchr::memchr2;

use super::document::{Document, Node};
use super::scanner::{Grammar, Scanner};
use crate::Extent;

/// What leads up to a value, and what its key means to the caller.
struct Lead<'a, T> {
    written: &'a [u8],
    meaning: T,
    /// The lead that came next last time, or 0.
    next: usize,
}

pub(super) struct Members<'a, T, F> {
    text: &'a str,
    grammar: Grammar,
    meaning_of: F,
    /// The first stands for the start of a line.
    leads: Vec<Lead<'a, T>>,
    positions: HashMap<&'a [u8], usize>,
    document: Document,
    /// The objects that have been gone through.
    pub extent: Extent,
}

impl<'a, T: Copy + Default, F: Fn(&str) -> T> Members<'a, T, F> {
    /// `text` is whole lines, and `meaning_of` is asked about each key once.
    pub fn new(text: &'a str, mut grammar: Grammar, meaning_of: F) -> Self {
        // The line's own object is one level.
        grammar.max_depth -= 1;
        let leads = vec![Lead { written: &[][..], meaning: T::default(), next: 0 }];
        let (positions, document, extent) = Default::default();
        Members { text, grammar, meaning_of, leads, positions, document, extent }
    }

    /// Shows `visit` each value of the next line that is not empty. `None` if there is none, or it is not just an
    /// object, or `visit` gives up.
    #[inline(always)]
    pub fn next_object(&mut self, mut visit: impl FnMut(T, Node) -> Option<()>) -> Option<()> {
        let (bytes, mut start) = (self.text.as_bytes(), self.extent.bytes);
        start += bytes[start..].iter().position(|byte| !matches!(byte, b'\n' | b'\r'))?;
        let end = start + memchr2(b'\n', b'\r', &bytes[start..])?;
        let mut scanner = Scanner { text: &bytes[..end], at: start, grammar: self.grammar };
        let mut lead = 0;
        loop {
            let expected = self.leads[lead].next;
            lead = if expected > 0 && scanner.eat_text(self.leads[expected].written) {
                expected
            } else if lead > 0 && scanner.peek()? == b'}' {
                break;
            } else {
                scanner.at = self.learn_lead(Scanner { ..scanner }, lead)?;
                self.leads[lead].next
            };
            let meaning = self.leads[lead].meaning;
            match scanner.peek()? {
                b'[' | b'{' => {
                    let (value, next) =
                        self.document.parse_at(&self.text[..end], scanner.at, self.grammar).ok()?;
                    scanner.at = next;
                    visit(meaning, value)?
                }
                first => visit(meaning, Node::leaf(self.text, &scanner.scalar(first)?))?,
            }
        }
        if !bytes[scanner.at + 1..end].trim_ascii().is_empty() {
            return None;
        }
        let ending = if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.extent = Extent { rows: self.extent.rows + 1, bytes: end + ending };
        Some(())
    }

    /// Reads a lead that was not expected, and expects it after `previous` from now on. Gives where it ends.
    fn learn_lead(&mut self, mut scanner: Scanner<'a>, previous: usize) -> Option<usize> {
        let start = scanner.at;
        let opening = if previous == 0 { b'{' } else { b',' };
        if scanner.peek()? != opening {
            return None;
        }
        scanner.at += 1;
        let key = scanner.key()?;
        scanner.peek()?;
        let written = &scanner.text[start..scanner.at];
        let position = *self.positions.entry(written).or_insert_with(|| {
            let meaning = (self.meaning_of)(&Node::leaf(self.text, &key).text());
            self.leads.push(Lead { written, meaning, next: 0 });
            self.leads.len() - 1
        });
        self.leads[previous].next = position;
        Some(scanner.at)
    }
}
