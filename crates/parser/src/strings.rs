//! The text that a string literal stands for.

use catalyst_types::Result;
use catalyst_types::settings::{CONSECUTIVE_STRING_LITERALS, ESCAPED_STRING_LITERALS};

use crate::lexer::TokenKind;
use crate::parser::Parser;

impl Parser<'_> {
    pub fn sees_string(&self) -> bool {
        self.peek().kind == TokenKind::String
    }

    /// One string, or several in a row, which are joined.
    pub fn string(&mut self) -> Result<String> {
        let mut text = self.single_string()?;
        while self.sees_string() {
            text += &self.single_string()?;
        }
        Ok(text)
    }

    pub fn single_string(&mut self) -> Result<String> {
        if !self.sees_string() {
            return Err(self.expected("a string"));
        }
        let literal = self.advance().text;
        let (opening, inside) = literal[..literal.len() - 1].split_at(1);
        Ok(match opening.chars().find(|c| matches!(c, '\'' | '"')) {
            None => inside[1..].into(),
            Some(quote) if !inside.contains([quote, '\\']) || self.conf.get(&ESCAPED_STRING_LITERALS) => {
                inside.into()
            }
            Some(quote) => unescape(inside, quote, self.conf.get(&CONSECUTIVE_STRING_LITERALS)),
        })
    }
}

/// Two quotes in a row stand for one, or for nothing if they `join` two strings.
fn unescape(mut rest: &str, quote: char, join: bool) -> String {
    // Two `\u` escapes can be the halves of one character, so the text is gathered as UTF-16.
    let mut units = Vec::with_capacity(rest.len());
    while let Some((plain, special)) = rest.find([quote, '\\']).map(|at| rest.split_at(at)) {
        units.extend(plain.encode_utf16());
        let length = if join && special.starts_with(quote) { 1 } else { escape(&special[1..], &mut units) };
        rest = &special[1 + length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

/// Appends the meaning of what follows a backslash, or the first of two quotes, and gives its length.
fn escape(text: &str, units: &mut Vec<u16>) -> usize {
    let code = |digits: std::ops::Range<usize>, radix| {
        let digits = text.get(digits).filter(|digits| digits.chars().all(|c| c.is_digit(radix)))?;
        u32::from_str_radix(digits, radix).ok()
    };
    let first = text.chars().next().expect("the lexer ends no string inside an escape");
    let (meaning, length) = match first {
        'u' if let Some(unit) = code(1..5, 16) => {
            units.push(unit as u16);
            return 5;
        }
        'U' if let Some(character) = code(1..9, 16).and_then(char::from_u32) => (character, 9),
        '0' | '1' if let Some(byte) = code(0..3, 8) => (char::from(byte as u8), 3),
        '0' => ('\0', 1),
        'b' => ('\x08', 1),
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        'Z' => ('\x1a', 1),
        // These keep their backslash, so that it reaches a LIKE pattern.
        '%' | '_' => ('\\', 0),
        other => (other, other.len_utf8()),
    };
    units.extend_from_slice(meaning.encode_utf16(&mut [0; 2]));
    length
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn escapes_are_replaced_except_in_raw_strings() {
        assert_eq!(expression(r"'\t\001\u00e9\uD83D\uDE00\U00000041\q\%\\'"), "\t\x01é😀Aq\\%\\");
        assert_eq!(expression(r#"'it''s ' "a ""b"" " r'\n'"#), r#"it's a "b" \n"#);
    }

    #[test]
    fn settings_change_what_quotes_and_backslashes_mean() {
        let parsed_with = |key| {
            let mut conf = catalyst_types::SqlConf::default();
            conf.set(key, "true").unwrap();
            crate::parse_expression(r#""a""b\t""#, &conf).unwrap().to_string()
        };
        assert_eq!(parsed_with("spark.sql.parser.escapedStringLiterals"), r#"a""b\t"#);
        assert_eq!(parsed_with("spark.sql.legacy.consecutiveStringLiterals.enabled"), "ab\t");
        assert_eq!(parsed_with("spark.sql.ansi.doubleQuotedIdentifiers"), r#"'a"b\t"#);
    }
}
