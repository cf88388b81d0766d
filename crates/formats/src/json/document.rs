//! Parses JSON into a flat list of tokens that point into its text.
//!
//! A general library would not do: Spark takes `NaN` and single quotes, reads decimals from their exact
//! digits, and gives a string column the original text of whatever it finds.

use std::borrow::Cow;

/// Whatever walks a document recurses once for each level.
const MAX_DEPTH: usize = 200;

/// The words for numbers that JSON lacks, and how Java spells them.
const NON_FINITE: [(&str, &str); 6] = [
    ("NaN", "NaN"),
    ("Infinity", "Infinity"),
    ("+Infinity", "Infinity"),
    ("+INF", "Infinity"),
    ("-Infinity", "-Infinity"),
    ("-INF", "-Infinity"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Null,
    Boolean,
    Integer,
    /// Any other number.
    Fraction,
    String,
    Array,
    /// Its children are keys and values in turn.
    Object,
}

struct Token {
    kind: Kind,
    start: usize,
    end: usize,
    /// How many tokens this value takes, with all that it holds.
    size: usize,
}

/// The tokens of one text. It is used again for the next.
#[derive(Default)]
pub(super) struct Document {
    tokens: Vec<Token>,
    at: usize,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl Document {
    /// The first value in `text` and the offset of what follows it, or else the offset of the mistake.
    pub fn parse<'a>(&'a mut self, text: &'a str) -> Result<(Node<'a>, usize), usize> {
        self.tokens.clear();
        self.at = 0;
        self.value(text.as_bytes(), 0).ok_or(self.at)?;
        self.peek(text.as_bytes());
        Ok((Node { text, tokens: &self.tokens }, self.at))
    }

    /// Skips white space, and gives the next byte.
    fn peek(&mut self, text: &[u8]) -> Option<u8> {
        self.at = text.len() - text[self.at..].trim_ascii_start().len();
        text.get(self.at).copied()
    }

    fn eat(&mut self, text: &[u8], byte: u8) -> Option<()> {
        (self.peek(text)? == byte).then(|| self.at += 1)
    }

    fn value(&mut self, text: &[u8], depth: usize) -> Option<Kind> {
        let (first, index) = (self.peek(text)?, self.tokens.len());
        let start = self.at;
        self.tokens.push(Token { kind: Kind::Null, start, end: start, size: 1 });
        let kind = match first {
            b'[' if depth < MAX_DEPTH => self.items(text, b']', depth).map(|()| Kind::Array),
            b'{' if depth < MAX_DEPTH => self.items(text, b'}', depth).map(|()| Kind::Object),
            b'"' | b'\'' => self.string(text, first),
            _ => self.word(text),
        }?;
        self.tokens[index] = Token { kind, start, end: self.at, size: self.tokens.len() - index };
        Some(kind)
    }

    fn items(&mut self, text: &[u8], close: u8, depth: usize) -> Option<()> {
        self.at += 1;
        if self.eat(text, close).is_some() {
            return Some(());
        }
        loop {
            if close == b'}' {
                self.value(text, depth + 1).filter(|key| *key == Kind::String)?;
                self.eat(text, b':')?;
            }
            self.value(text, depth + 1)?;
            if self.eat(text, b',').is_none() {
                return self.eat(text, close);
            }
        }
    }

    fn string(&mut self, text: &[u8], quote: u8) -> Option<Kind> {
        self.at += 1;
        loop {
            self.at +=
                text[self.at..].iter().position(|&byte| byte == quote || byte == b'\\' || byte < b' ')?;
            match text[self.at..] {
                [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => {
                    self.at += 6
                }
                [b'\\', escaped, ..] if b"\"'\\/bfnrt".contains(&escaped) => self.at += 2,
                _ => return (text[self.at] == quote).then(|| self.at += 1).and(Some(Kind::String)),
            }
        }
    }

    fn word(&mut self, text: &[u8]) -> Option<Kind> {
        let rest = &text[self.at..];
        let length =
            rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let kind = match &rest[..length] {
            b"null" => Kind::Null,
            b"true" | b"false" => Kind::Boolean,
            word => number_kind(word).or_else(|| {
                NON_FINITE.iter().find(|(it, _)| it.as_bytes() == word).and(Some(Kind::Fraction))
            })?,
        };
        self.at += length;
        Some(kind)
    }
}

fn number_kind(word: &[u8]) -> Option<Kind> {
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let mut rest = unsigned.strip_prefix(b"0").or_else(|| after_digits(unsigned))?;
    let kind = if rest.is_empty() { Kind::Integer } else { Kind::Fraction };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
        rest = after_digits(exponent)?;
    }
    rest.is_empty().then_some(kind)
}

/// Java's spelling of a word such as `+INF`.
pub(super) fn non_finite(word: &str) -> Option<&'static str> {
    NON_FINITE.iter().find(|(known, _)| *known == word).map(|(_, java)| *java)
}

impl<'a> Node<'a> {
    pub fn kind(self) -> Kind {
        self.tokens[0].kind
    }

    /// What a string says, or how any other value was written.
    pub fn text(self) -> Cow<'a, str> {
        let Token { kind, start, end, .. } = self.tokens[0];
        if kind == Kind::String {
            unescape(&self.text[start + 1..end - 1])
        } else {
            self.text[start..end].into()
        }
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.tokens[1..];
        std::iter::from_fn(move || {
            let size = rest.first()?.size;
            Some(Node { text: self.text, tokens: rest.split_off(..size)? })
        })
    }

    /// An object's keys and values.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let mut children = self.children();
        std::iter::from_fn(move || Some((children.next()?.text(), children.next()?)))
    }
}

/// `text` has only escapes that the parser accepted.
fn unescape(mut text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&b'\\') {
        return text.into();
    }
    let mut plain = String::new();
    while let Some(at) = text.find('\\') {
        plain.push_str(&text[..at]);
        text = &text[at..];
        if text.starts_with("\\u") {
            // A character may take two escapes, so a run of them is decoded together.
            let units = std::iter::from_fn(|| {
                let (digits, rest) = text.strip_prefix("\\u")?.split_at(4);
                text = rest;
                u16::from_str_radix(digits, 16).ok()
            });
            plain.extend(char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)));
            continue;
        }
        plain.push(match text.as_bytes()[1] {
            b'b' => '\x08',
            b'f' => '\x0c',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            other => other.into(),
        });
        text = &text[2..];
    }
    (plain + text).into()
}
