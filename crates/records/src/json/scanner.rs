//! Cuts JSON text into tokens, under the rules that the options relax.

use catalyst_types::Result;
use catalyst_types::limits::MOST_ELEMENTS;
use wide::u8x16;

use super::Medium;
use super::document::{Kind, Token};
use super::escapes::find_special;
use crate::Options;

/// The words for numbers that JSON lacks, and how Java spells them.
const NON_FINITE: [(&str, &str); 6] = [
    ("NaN", "NaN"),
    ("Infinity", "Infinity"),
    ("+Infinity", "Infinity"),
    ("+INF", "Infinity"),
    ("-Infinity", "-Infinity"),
    ("-INF", "-Infinity"),
];

/// What is taken besides standard JSON.
#[derive(Clone, Copy, Debug)]
pub struct Grammar {
    /// Both `/* these */` and `// these`.
    comments: bool,
    pub(super) non_finite: bool,
    leading_zeros: bool,
    single_quotes: bool,
    control_characters: bool,
    bare_keys: bool,
    /// Whether a backslash may come before any character.
    any_escape: bool,
    /// A document that is nested more deeply is malformed.
    pub(super) max_depth: usize,
    /// Parsing stops past so many keys and values, since a token is far larger than the text of a small value.
    pub(super) max_tokens: usize,
}

impl Grammar {
    /// What the functions that have no options take, as Hive's did.
    pub const HIVE: Grammar = Grammar {
        comments: false,
        non_finite: false,
        leading_zeros: false,
        single_quotes: true,
        control_characters: true,
        bare_keys: false,
        any_escape: false,
        max_depth: 1000,
        max_tokens: MOST_ELEMENTS,
    };

    pub(super) fn new(options: &Options, medium: Medium) -> Result<Grammar> {
        let allows = |key, default| options.flag(key).map(|flag| flag.unwrap_or(default));
        let grammar = Grammar {
            comments: allows("allowComments", false)?,
            non_finite: allows("allowNonNumericNumbers", true)?,
            leading_zeros: allows("allowNumericLeadingZeros", false)?,
            single_quotes: allows("allowSingleQuotes", true)?,
            control_characters: allows("allowUnquotedControlChars", false)?,
            bare_keys: allows("allowUnquotedFieldNames", false)?,
            any_escape: allows("allowBackslashEscapingAnyCharacter", false)?,
            ..Grammar::HIVE
        };
        Ok(match medium {
            Medium::Column => grammar,
            // A file's reader has a limit of its own, which grows with the file.
            Medium::File => Grammar { max_tokens: usize::MAX, ..grammar.for_inference() },
        })
    }

    /// The same rules with a lower limit on nesting, since whatever walks a type recurses once for each level.
    pub fn for_inference(self) -> Grammar {
        Grammar { max_depth: 200, ..self }
    }
}

/// A position in a text. Each method gives `None` if what it finds there is malformed.
pub(super) struct Scanner<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub grammar: Grammar,
}

impl Scanner<'_> {
    /// Skips white space and comments, and gives the next byte.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' | b'\x0c' => self.at += 1,
                b'/' if self.grammar.comments => self.at += comment_length(&self.text[self.at..])?,
                byte => return Some(byte),
            }
        }
    }

    /// Passes `expected`, if it comes next.
    #[inline(always)]
    pub fn eat_text(&mut self, expected: &[u8]) -> bool {
        let Some(next) = self.text.get(self.at..self.at + expected.len()) else { return false };
        // Two comparisons that overlap cover any short length, and are much cheaper than a call of `memcmp`.
        fn ends<const N: usize>(bytes: &[u8]) -> [Option<&[u8; N]>; 2] {
            [bytes.first_chunk(), bytes.last_chunk()]
        }
        let found = match expected.len() {
            4..8 => ends::<4>(next) == ends(expected),
            8..16 => ends::<8>(next) == ends(expected),
            16..32 => ends::<16>(next) == ends(expected),
            _ => next == expected,
        };
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// A key, and the colon after it.
    #[inline(always)]
    pub fn key(&mut self) -> Option<Token> {
        let key = match self.peek()? {
            quote @ (b'"' | b'\'') => self.string(quote)?,
            _ => self.bare_key()?,
        };
        (self.peek()? == b':').then(|| self.at += 1).and(Some(key))
    }

    /// A value that is neither an array nor an object, and starts with `first`.
    #[inline(always)]
    pub fn scalar(&mut self, first: u8) -> Option<Token> {
        let start = self.at;
        let kind = match first {
            b'"' | b'\'' => return self.string(first),
            b'0'..=b'9' => self.number()?,
            b'-' if self.text.get(start + 1)?.is_ascii_digit() => self.number()?,
            _ => self.word()?,
        };
        Some(Token::leaf(kind, start..self.at))
    }

    fn bare_key(&mut self) -> Option<Token> {
        let start = self.at;
        let length =
            self.skip(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$@#*+-".contains(&byte));
        (self.grammar.bare_keys && length > 0).then(|| Token::leaf(Kind::String, start..self.at))
    }

    #[inline(always)]
    fn string(&mut self, quote: u8) -> Option<Token> {
        if quote == b'\'' && !self.grammar.single_quotes {
            return None;
        }
        self.at += 1;
        let (start, mut has_escapes) = (self.at, false);
        loop {
            self.at += find_special(&self.text[self.at..], quote)?;
            match self.text[self.at] {
                byte if byte == quote => break,
                b'\\' => (self.at, has_escapes) = (self.at + self.escape_length()?, true),
                _ if self.grammar.control_characters => self.at += 1,
                _ => return None,
            }
        }
        self.at += 1;
        Some(Token { has_escapes, ..Token::leaf(Kind::String, start..self.at - 1) })
    }

    fn escape_length(&self) -> Option<usize> {
        match &self.text[self.at + 1..] {
            [b'u', digits @ ..] => digits.get(..4)?.iter().all(u8::is_ascii_hexdigit).then_some(6),
            [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Some(2),
            [b'\'', ..] if self.grammar.single_quotes => Some(2),
            [_, ..] if self.grammar.any_escape => Some(2),
            _ => None,
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Option<Kind> {
        self.eat(b"-");
        let has_zero_first = self.text[self.at] == b'0';
        if self.digits()? > 1 && has_zero_first && !self.grammar.leading_zeros {
            return None;
        }
        let whole_end = self.at;
        if matches!(self.text.get(whole_end), Some(b',' | b'}')) {
            return Some(Kind::Integer);
        }
        if self.eat(b".") {
            self.digits()?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits()?;
        }
        let kind = if self.at == whole_end { Kind::Integer } else { Kind::Fraction };
        (self.skip(is_in_word) == 0).then_some(kind)
    }

    fn word(&mut self) -> Option<Kind> {
        let start = self.at;
        self.skip(is_in_word);
        match &self.text[start..self.at] {
            b"null" => Some(Kind::Null),
            b"true" | b"false" => Some(Kind::Boolean),
            word => {
                let is_known = NON_FINITE.iter().any(|(known, _)| known.as_bytes() == word);
                (is_known && self.grammar.non_finite).then_some(Kind::Fraction)
            }
        }
    }

    #[inline(always)]
    fn digits(&mut self) -> Option<usize> {
        let start = self.at;
        // Sixteen at a time, there is no loop whose end the processor must guess.
        while let Some(bytes) = self.text[self.at..].first_chunk() {
            let values = u8x16::from_array(*bytes) - u8x16::splat(b'0');
            let count = values.min(u8x16::splat(9)).simd_eq(values).to_bitmask().trailing_ones();
            self.at += count as usize;
            if count < 16 {
                return Some(self.at - start).filter(|count| *count > 0);
            }
        }
        self.skip(|byte| byte.is_ascii_digit());
        Some(self.at - start).filter(|count| *count > 0)
    }

    /// Passes one byte, if it is among `choices`.
    #[inline(always)]
    fn eat(&mut self, choices: &[u8]) -> bool {
        let found = self.text.get(self.at).is_some_and(|byte| choices.iter().any(|choice| choice == byte));
        self.at += usize::from(found);
        found
    }

    /// Passes the bytes that pass `test`, and counts them.
    #[inline(always)]
    fn skip(&mut self, test: impl Fn(u8) -> bool) -> usize {
        let count = self.text[self.at..].iter().take_while(|byte| test(**byte)).count();
        self.at += count;
        count
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

#[cold]
fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => Some(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
        [b'/', b'*', rest @ ..] => Some(memchr::memmem::find(rest, b"*/")? + 4),
        _ => None,
    }
}

/// Java's spelling of a word such as `+INF`.
pub(super) fn non_finite(word: &str) -> Option<&'static str> {
    NON_FINITE.iter().find(|(known, _)| *known == word).map(|(_, java)| *java)
}
