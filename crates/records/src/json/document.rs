//! Parses JSON into a flat list of tokens that point into its text.
//!
//! A general library would not do: Spark takes `NaN` and single quotes, reads decimals from their exact
//! digits, and gives a string column the original text of whatever it finds.
//!
//! Each token knows how many tokens its value takes, so a reader steps over what it does not want at once.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use catalyst_types::Result;
use catalyst_types::limits::check_elements;

use super::escapes::unescape;
use super::scanner::{Grammar, Scanner};

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A number with neither a point nor an exponent.
    Integer,
    /// Any other number.
    Fraction,
    /// Text in quotes.
    String,
    /// `[...]`.
    Array,
    /// Its children are keys and values in turn.
    Object,
}

pub(super) struct Token {
    pub kind: Kind,
    pub has_escapes: bool,
    /// Where it is written. A string's quotes are left out.
    pub place: Range<usize>,
    /// How many tokens this value takes, with all that it holds.
    pub size: usize,
}

impl Token {
    #[inline]
    pub fn leaf(kind: Kind, place: Range<usize>) -> Token {
        Token { kind, has_escapes: false, place, size: 1 }
    }
}

/// The tokens of one text. It is used again for the next.
#[derive(Default)]
pub struct Document {
    tokens: Vec<Token>,
    /// The arrays and objects that are not closed yet, by their position in `tokens`.
    open: Vec<usize>,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl Document {
    /// The first value in `text` and the offset of what follows it, or else the offset of the mistake.
    pub fn parse<'a>(&'a mut self, text: &'a str, grammar: Grammar) -> Result<(Node<'a>, usize), usize> {
        self.parse_at(text, 0, grammar)
    }

    /// The same, from the offset `at`.
    pub(super) fn parse_at<'a>(
        &'a mut self,
        text: &'a str,
        at: usize,
        grammar: Grammar,
    ) -> Result<(Node<'a>, usize), usize> {
        self.tokens.clear();
        self.open.clear();
        let mut scanner = Scanner { text: text.as_bytes(), at, grammar };
        self.value(&mut scanner).ok_or(scanner.at)?;
        scanner.peek();
        Ok((Node { text, tokens: &self.tokens }, scanner.at))
    }

    /// Hands `read` the first value in `text`, or `None` if it is malformed. One with too many parts is an error.
    ///
    /// This is for callers that have nowhere to keep a document: it borrows the thread's own, so `read` must not call it again.
    #[inline]
    pub fn with_root<T>(text: &str, grammar: Grammar, read: impl FnOnce(Option<Node>) -> T) -> Result<T> {
        thread_local!(static DOCUMENT: RefCell<Document> = RefCell::default());
        DOCUMENT.with_borrow_mut(|document| match document.parse(text, grammar) {
            Ok((root, _)) => Ok(read(Some(root))),
            Err(_) => check_elements(document.tokens.len()).map(|()| read(None)),
        })
    }

    /// Each turn of the loop takes one scalar or one opening bracket, and then the brackets that close.
    #[inline(always)]
    fn value(&mut self, scanner: &mut Scanner) -> Option<()> {
        loop {
            let is_inside = match scanner.peek()? {
                b'[' => self.enter(Kind::Array, scanner)? != b']',
                b'{' => self.enter(Kind::Object, scanner)? != b'}',
                first => {
                    self.tokens.push(scanner.scalar(first)?);
                    false
                }
            };
            if !is_inside {
                self.leave(scanner)?;
            }
            let Some(&parent) = self.open.last() else { return Some(()) };
            if self.tokens.len() > scanner.grammar.max_tokens {
                return None;
            }
            if self.tokens[parent].kind == Kind::Object {
                self.tokens.push(scanner.key()?);
            }
        }
    }

    /// Opens an array or an object, and gives the first byte inside it.
    #[inline(always)]
    fn enter(&mut self, kind: Kind, scanner: &mut Scanner) -> Option<u8> {
        if self.open.len() == scanner.grammar.max_depth {
            return None;
        }
        self.open.push(self.tokens.len());
        self.tokens.push(Token::leaf(kind, scanner.at..scanner.at));
        scanner.at += 1;
        scanner.peek()
    }

    /// Closes arrays and objects until a comma is passed, or none is open.
    #[inline(always)]
    fn leave(&mut self, scanner: &mut Scanner) -> Option<()> {
        let count = self.tokens.len();
        while let Some(&index) = self.open.last() {
            let (token, next) = (&mut self.tokens[index], scanner.peek()?);
            if !matches!((next, token.kind), (b',', _) | (b']', Kind::Array) | (b'}', Kind::Object)) {
                return None;
            }
            scanner.at += 1;
            if next == b',' {
                break;
            }
            (token.place.end, token.size) = (scanner.at, count - index);
            self.open.pop();
        }
        Some(())
    }
}

impl<'a> Node<'a> {
    /// A value that is one token of `text`.
    #[inline(always)]
    pub(super) fn leaf(text: &'a str, token: &'a Token) -> Node<'a> {
        Node { text, tokens: std::slice::from_ref(token) }
    }

    /// Where its [`text`](Self::text) is written, unless that has escapes.
    #[inline(always)]
    pub(super) fn plain_place(self) -> Option<Range<usize>> {
        (!self.tokens[0].has_escapes).then(|| self.tokens[0].place.clone())
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.tokens[0].kind
    }

    /// What a string says, or how any other value was written.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, str> {
        let token = &self.tokens[0];
        let written = &self.text[token.place.clone()];
        if token.has_escapes { unescape(written).into() } else { written.into() }
    }

    /// An array's items.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.tokens[1..];
        std::iter::from_fn(move || {
            let size = rest.first()?.size;
            Some(Node { text: self.text, tokens: rest.split_off(..size)? })
        })
    }

    /// The values that an object has for `key`, which it may repeat.
    #[inline(always)]
    pub fn values_of(self, key: &str) -> impl Iterator<Item = Node<'a>> {
        let mut children = self.children();
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                let (name, value) = (children.next()?, children.next()?);
                if name.text() == key {
                    return Some(value);
                }
            },
        )
    }

    /// An object's keys and values.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let mut children = self.children();
        std::iter::from_fn(move || Some((children.next()?.text(), children.next()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::json::Medium;

    fn compact(text: &str, grammar: Grammar) -> Option<String> {
        Document::with_root(text, grammar, |root| {
            root.map(|root| catalyst_types::text::render(|out| root.write_compact(out)))
        })
        .unwrap()
    }

    #[test]
    fn mistakes_are_found_wherever_they_are() {
        let texts =
            ["", "[", "[1,]", "[,1]", "[1}", "{1:2}", r#"{"a"}"#, r#"{"a":}"#, r#"{"a":1,}"#, "[1 2]"];
        let scalars =
            ["-", "1.", ".5", "+1", "1e", "1x", "01", "nul", "truer", "NaN", "'a", r"'\u12'", "'\\"];
        for text in texts.into_iter().chain(scalars) {
            assert_eq!(compact(text, Grammar::HIVE), None, "{text}");
        }
    }

    #[test]
    fn each_option_relaxes_one_rule() {
        for (option, text, expected) in [
            ("allowComments", "[/* a */ 1, // b\n 2]", "[1,2]"),
            ("allowNonNumericNumbers", "[-INF]", r#"["-Infinity"]"#),
            ("allowNumericLeadingZeros", "[-007, 00.5]", "[-7,0.5]"),
            ("allowSingleQuotes", r#"['"\'']"#, r#"["\"'"]"#),
            ("allowUnquotedControlChars", "\"\t\"", r#""\t""#),
            ("allowUnquotedFieldNames", "{é_1: 2}", r#"{"é_1":2}"#),
            ("allowBackslashEscapingAnyCharacter", r#""\é\q""#, r#""éq""#),
        ] {
            let grammar = |value| Grammar::new(&Options::new([(option, value)]), Medium::Column).unwrap();
            assert_eq!(compact(text, grammar("true")).as_deref(), Some(expected));
            assert_eq!(compact(text, grammar("false")), None, "{option}");
        }
    }

    #[test]
    fn every_short_text_is_judged_as_a_library_judges_it() {
        let pieces = ["[", "]", "{", "}", ",", ":", "\"", "\"é\":", "\\", "0", "-1", ".5", "null", " "];
        let (mut texts, mut document) = (vec![String::new()], Document::default());
        for _ in 0..5 {
            texts = texts.iter().flat_map(|text| pieces.map(|piece| text.clone() + piece)).collect();
            for text in &texts {
                let is_whole = document.parse(text, Grammar::HIVE).is_ok_and(|(_, end)| end == text.len());
                assert_eq!(is_whole, serde_json::from_str::<serde_json::Value>(text).is_ok(), "{text}");
            }
        }
    }

    #[test]
    fn too_many_values_are_an_error_and_not_a_mistake() {
        let text = format!("[{}1]", "1,".repeat(catalyst_types::limits::MOST_ELEMENTS));
        let refusal = Document::with_root(&text, Grammar::HIVE, |_| ()).unwrap_err();
        assert!(refusal.is_about_size(), "{refusal}");
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(compact(&nested(1000), Grammar::HIVE), Some(nested(1000)));
        assert_eq!(compact(&nested(1_000_000), Grammar::HIVE), None);
    }
}
