//! Cuts text into tokens, and drops the spaces and comments between them.
//!
//! There are no keyword tokens. Spark reserves almost nothing, so only the parser can tell whether the word `order`
//! starts a clause or names a column.

use catalyst_types::Span;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// A keyword or a name.
    Word,
    /// A name in backticks, or in double quotes if a setting says so.
    QuotedName,
    /// A string with its quotes, and its `r` if it is raw.
    String,
    /// A number with its suffix, but with no sign.
    Number,
    /// An operator, punctuation, or any character that starts no other token.
    Symbol,
    /// `/*+ ... */`.
    Hint,
    /// All the text after a `/*` that is never closed.
    UnclosedComment,
    /// All the text after a quote that is never closed.
    UnclosedQuote,
    /// What the parser sees after the last token.
    End,
}

/// A word, a literal or a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// As it was written.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    /// Whether it is this keyword, in any letter case, or this symbol.
    pub fn is(&self, text: &str) -> bool {
        // The text of a string or a quoted name includes its quotes, so it never matches.
        self.text.eq_ignore_ascii_case(text)
    }

    /// Whether it [is](Self::is) one of these.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Whether it could name something.
    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::QuotedName)
    }

    /// Whether it can follow a column but can start no expression. If so, a keyword before it is only a name.
    pub(crate) fn follows_a_column(&self) -> bool {
        self.is_any(&[
            "", ",", ")", ".", "[", "::", "=", "==", "<=>", "<>", "!=", "<", "<=", ">", ">=", "/", "%", "||",
            "AS", "IS", "IN", "BETWEEN", "AND", "OR",
        ])
    }

    /// Where it is in the text.
    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.start + self.text.len() }
    }
}

/// Longest first. `<<` and `>>` are left to the parser, because `ARRAY<ARRAY<INT>>` ends in two brackets.
const LONG_SYMBOLS: [&str; 13] =
    ["<=>", "<=", ">=", "<>", "!=", "==", "!>", "!<", "||", "|>", "::", "->", "=>"];

/// The tokens of `sql`. Any text has some: what is wrong with it is for the parser to say.
pub fn tokens(sql: &str) -> impl Iterator<Item = Token<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &sql[offset..]);
            let (kind, length) = scan(rest, rest.chars().next()?);
            offset += length;
            if let Some(kind) = kind {
                return Some(Token { kind, text: &rest[..length], start });
            }
        }
    })
}

/// The kind and the length of the token at the start of `text`. A space or a comment has no kind.
fn scan(text: &str, first: char) -> (Option<TokenKind>, usize) {
    let token = match text.as_bytes() {
        _ if first.is_whitespace() => return (None, first.len_utf8()),
        [b'-', b'-', ..] => return (None, line_comment(text)),
        [b'/', b'*', rest @ ..] => match bracketed_comment(text.as_bytes()) {
            Some(length) if rest.starts_with(b"+") => Some((TokenKind::Hint, length)),
            Some(length) => return (None, length),
            None => Some((TokenKind::UnclosedComment, text.len())),
        },
        [b'\'' | b'"', ..] => Some(quoted(text.as_bytes(), TokenKind::String)),
        [b'`', ..] => Some(quoted(text.as_bytes(), TokenKind::QuotedName)),
        [b'r' | b'R', quote @ (b'\'' | b'"'), rest @ ..] => {
            rest.iter().position(|byte| byte == quote).map(|length| (TokenKind::String, length + 3))
        }
        _ => None,
    };
    let (kind, length) = token
        .or_else(|| number(text).map(|length| (TokenKind::Number, length)))
        .or_else(|| is_in_word(first).then(|| (TokenKind::Word, word(text))))
        .unwrap_or_else(|| {
            let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            (TokenKind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
        });
    (Some(kind), length)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

/// A backslash at the end of the line carries the comment on to the next.
fn line_comment(text: &str) -> usize {
    let mut ends = text.match_indices(['\n', '\r']);
    ends.find(|(at, end)| *end == "\r" || !text[..*at].ends_with('\\')).map_or(text.len(), |(at, _)| at)
}

/// These comments nest, but a hint inside one opens no new level.
fn bracketed_comment(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.get(at..)? {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', next, ..] if *next != b'+' => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

/// The token up to the quote that matches the first byte. A doubled quote stands for itself.
fn quoted(text: &[u8], kind: TokenKind) -> (TokenKind, usize) {
    let (quote, mut at) = (text[0], 1);
    loop {
        match text.get(at) {
            None => return (TokenKind::UnclosedQuote, text.len()),
            Some(b'\\') if kind == TokenKind::String => at += 2,
            Some(byte) if *byte != quote => at += 1,
            _ if text.get(at + 1) == Some(&quote) => at += 2,
            _ => return (kind, at + 1),
        }
    }
}

/// A name may start with digits, so `1st` is no number, and neither is the `.1` of `t.1st`.
fn number(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let after_digits =
        |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = after_digits(0);
    let mut end = if bytes.get(whole) == Some(&b'.') { after_digits(whole + 1) } else { whole };
    if whole == 0 && end <= 1 {
        return None;
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = after_digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = after_digits(end + 2),
        _ => {}
    }
    let suffix = &text[end..end + word(&text[end..])];
    let allowed: &[&str] =
        if end == whole { &["", "D", "F", "BD", "L", "S", "Y"] } else { &["", "D", "F", "BD"] };
    allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(suffix)).then_some(end + suffix.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(sql: &str) -> String {
        tokens(sql).map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_are_told_from_names_that_start_with_digits() {
        assert_eq!(texts("1.5e-3BD+.5-1.<=>t.1st"), "1.5e-3BD + .5 - 1. <=> t . 1st");
        let kinds: Vec<_> = tokens("1L 1x").map(|token| token.kind).collect();
        assert_eq!(kinds, [TokenKind::Number, TokenKind::Word]);
    }

    #[test]
    fn comments_nest_and_quotes_hide_them() {
        assert_eq!(texts("a /* x /* y */ z */ b -- c\n'--\\'' `/*``` r'\\' é"), "a b '--\\'' `/*``` r'\\' é");
        assert_eq!(tokens("/* /* */").next().unwrap().kind, TokenKind::UnclosedComment);
    }
}
