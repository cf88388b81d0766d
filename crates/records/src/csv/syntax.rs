//! Cuts a CSV record into fields.
//!
//! A quote is special only at the start of a field. Inside quotes, both Spark's `\"` and the `""` of
//! spreadsheets stand for a quote.

use std::ops::Range;

use catalyst_types::{Error, Result};
use memchr::{memchr, memchr2};

use crate::Options;

/// The characters that give a record its structure.
#[derive(Clone, Debug)]
pub struct Syntax {
    /// What comes between fields. It can be several characters.
    pub separator: String,
    /// What encloses a field that holds a separator. `None` turns quoting off.
    pub quote: Option<u8>,
    /// What comes before a quote that is part of a quoted field. It is `\` by default.
    pub escape: Option<u8>,
    /// A line that starts with this is skipped. There is none by default.
    pub comment: Option<u8>,
    /// Whether white space is dropped before and after each field that is read.
    trims: [bool; 2],
    inner_quotes: InnerQuotes,
}

/// The option `unescapedQuoteHandling`: what becomes of a quoted field with a bare quote inside, as in `"a"b,c"`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum InnerQuotes {
    /// It is taken as it is written, as far as the next separator.
    StopAtDelimiter,
    /// It is NULL, and ends at the next separator.
    SkipValue,
    /// The quote is part of its value.
    StopAtClosingQuote,
}

/// The fields of one record. It is used again for the next.
#[derive(Default)]
pub struct Fields {
    places: Vec<Place>,
    /// The values that had escapes, end to end.
    unescaped: String,
    /// Whether a quote was never closed, or was closed in the middle of a field.
    pub has_stray_quote: bool,
}

enum Place {
    Bare(Range<usize>),
    Quoted(Range<usize>),
    Unescaped(Range<usize>),
}

impl Fields {
    /// Past this many, fields are not kept: a line of nothing but commas would take many times its length.
    pub const MOST: usize = 100_000;

    /// How many fields there are, which is at least one.
    #[inline]
    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// A field's text. `None` if it is missing, or empty and without quotes.
    #[inline]
    pub fn get<'a>(&'a self, record: &'a str, index: usize) -> Option<&'a str> {
        match self.places.get(index)? {
            Place::Bare(range) if range.is_empty() => None,
            Place::Bare(range) | Place::Quoted(range) => Some(&record[range.clone()]),
            Place::Unescaped(range) => Some(&self.unescaped[range.clone()]),
        }
    }
}

impl Syntax {
    pub(super) fn new(options: &Options, trims: [bool; 2]) -> Result<Syntax> {
        let separator = |key| options.parsed(key, "a separator", unescape_separator);
        let inner_quotes = match options.get("unescapedQuoteHandling").map(str::to_uppercase).as_deref() {
            None | Some("STOP_AT_DELIMITER") => InnerQuotes::StopAtDelimiter,
            Some("SKIP_VALUE") => InnerQuotes::SkipValue,
            Some("STOP_AT_CLOSING_QUOTE") => InnerQuotes::StopAtClosingQuote,
            Some(other) => {
                return Err(Error::not_implemented(format!("the option unescapedQuoteHandling = '{other}'")));
            }
        };
        Ok(Syntax {
            inner_quotes,
            separator: separator("sep")?.or(separator("delimiter")?).unwrap_or(",".into()),
            quote: options.character("quote", Some(b'"'))?,
            escape: options.character("escape", Some(b'\\'))?,
            comment: options.character("comment", None)?,
            trims,
        })
    }

    /// The separator, if it is one byte that has no other meaning, and nothing round it is trimmed.
    pub(super) fn plain_separator(&self) -> Option<u8> {
        let [separator] = *self.separator.as_bytes() else { return None };
        let is_taken = |byte: &Option<u8>| byte.is_some_and(|byte| [separator, b'\n', b'\r'].contains(&byte));
        (self.trims == [false; 2] && ![self.quote, self.escape].iter().any(is_taken)).then_some(separator)
    }

    /// Whether a line is blank or a comment.
    #[inline]
    pub fn is_ignored(&self, line: &[u8]) -> bool {
        let is_blank = line.trim_ascii_start().is_empty() && self.find_separator(line, 0) == line.len();
        is_blank || line.first() == self.comment.as_ref()
    }

    /// Whether a quoted field is open at the end of `line`, given whether one is at its start.
    #[inline]
    pub fn ends_in_quotes(&self, line: &[u8], inside: bool) -> bool {
        self.is_open_after(line, inside, false)
    }

    /// Whether some lines, of which the first starts a record, are sure to end with the end of one.
    pub fn are_whole_records(&self, lines: &[u8]) -> bool {
        let is_usual = self.comment.is_none() && self.inner_quotes != InnerQuotes::StopAtClosingQuote;
        is_usual && !self.is_open_after(lines, false, true)
    }

    #[inline]
    fn is_open_after(&self, line: &[u8], mut inside: bool, has_lines: bool) -> bool {
        let (Some(quote), mut at) = (self.quote, 0) else { return false };
        loop {
            let found = if inside {
                self.closing_quote(line, at)
            } else {
                memchr(quote, &line[at..]).map(|n| at + n)
            };
            let Some(found) = found else { return inside };
            let before = &line[..found];
            let padding =
                if self.trims[0] { before.iter().rev().take_while(|byte| **byte == b' ').count() } else { 0 };
            let opens = |before: &[u8]| match (before, self.separator.as_bytes()) {
                ([], _) => true,
                ([.., b'\n' | b'\r'], _) => has_lines,
                ([.., last], [separator]) => last == separator,
                (_, separator) => before.ends_with(separator),
            };
            (inside, at) = (!inside && (opens(before) || opens(&before[..found - padding])), found + 1);
        }
    }

    /// Cuts `record` into `fields`.
    pub fn split(&self, record: &str, fields: &mut Fields) {
        fields.places.clear();
        fields.unescaped.clear();
        fields.has_stray_quote = false;
        let (bytes, mut start) = (record.as_bytes(), 0);
        while start <= bytes.len() {
            let mut end = self.find_separator(bytes, start);
            if self.trims[0] {
                start = end - bytes[start..end].trim_ascii_start().len();
            }
            let place = if start < end && Some(bytes[start]) == self.quote {
                let close = self.closing_quote(bytes, start + 1);
                end = close.map_or(bytes.len(), |close| self.find_separator(bytes, close + 1));
                let is_whole = close.is_some_and(|close| bytes[close + 1..end].trim_ascii().is_empty());
                fields.has_stray_quote |= !is_whole;
                match close {
                    Some(_) if !is_whole && self.inner_quotes == InnerQuotes::SkipValue => {
                        Place::Bare(start..start)
                    }
                    Some(_) if !is_whole => Place::Bare(start..end),
                    _ => self.quoted(record, start + 1..close.unwrap_or(end), &mut fields.unescaped),
                }
            } else if self.trims[1] {
                Place::Bare(start..start + bytes[start..end].trim_ascii_end().len())
            } else {
                Place::Bare(start..end)
            };
            if fields.places.len() <= Fields::MOST {
                fields.places.push(place);
            }
            start = end + self.separator.len();
        }
    }

    /// The position of the next separator, or else of the end.
    #[inline]
    fn find_separator(&self, bytes: &[u8], from: usize) -> usize {
        let found = match self.separator.as_bytes() {
            [separator] => memchr(*separator, &bytes[from..]),
            separator => bytes[from..].windows(separator.len()).position(|window| window == separator),
        };
        found.map_or(bytes.len(), |length| from + length)
    }

    /// Whether the text inside quotes starts with two bytes that stand for the second.
    #[inline]
    pub(super) fn starts_with_escape(&self, bytes: &[u8]) -> bool {
        let [first, second, ..] = *bytes else { return false };
        let (first, second) = (Some(first), Some(second));
        (first == self.escape && (second == self.quote || second == self.escape))
            || (first == self.quote && second == self.quote)
    }

    fn find_special(&self, bytes: &[u8]) -> Option<usize> {
        memchr2(self.quote?, self.escape.or(self.quote)?, bytes)
    }

    fn closing_quote(&self, bytes: &[u8], mut at: usize) -> Option<usize> {
        loop {
            at += self.find_special(&bytes[at..])?;
            match self.starts_with_escape(&bytes[at..]) {
                true => at += 2,
                false if Some(bytes[at]) == self.quote && self.can_close(&bytes[at + 1..]) => {
                    return Some(at);
                }
                false => at += 1,
            }
        }
    }

    /// Whether a quote that comes before `rest` ends its field.
    #[inline]
    fn can_close(&self, rest: &[u8]) -> bool {
        let ends_field = |rest: &[u8]| rest.is_empty() || rest.starts_with(self.separator.as_bytes());
        self.inner_quotes != InnerQuotes::StopAtClosingQuote
            || ends_field(rest)
            || ends_field(rest.trim_ascii_start())
    }

    fn quoted(&self, record: &str, range: Range<usize>, unescaped: &mut String) -> Place {
        let (text, start) = (&record[range.clone()], unescaped.len());
        if self.find_special(text.as_bytes()).is_none() {
            return Place::Quoted(range);
        }
        self.unescape(text, unescaped);
        Place::Unescaped(start..unescaped.len())
    }

    /// Appends what the text between two quotes stands for.
    pub(super) fn unescape(&self, mut rest: &str, unescaped: &mut String) {
        while let Some(at) = self.find_special(rest.as_bytes()) {
            let kept = at + usize::from(self.starts_with_escape(&rest.as_bytes()[at..]));
            unescaped.extend([&rest[..at], &rest[kept..=kept]]);
            rest = &rest[kept + 1..];
        }
        unescaped.push_str(rest);
    }
}

/// The option may spell a tab as a backslash and a `t`, and so on.
fn unescape_separator(text: &str) -> Option<String> {
    let (mut separator, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        separator.push(match (character == '\\').then(|| characters.next()) {
            None => character,
            Some(Some('t')) => '\t',
            Some(Some('b')) => '\x08',
            Some(Some('f')) => '\x0c',
            Some(Some(literal @ ('\\' | '"' | '\''))) => literal,
            Some(_) => return None,
        });
    }
    (!separator.is_empty() && !separator.contains(['\n', '\r'])).then_some(separator)
}
