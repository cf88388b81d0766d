//! The backslashes in JSON strings: finding them, undoing them and writing them.

use std::io::Write;

use wide::u8x16;

/// The characters that have an escape of one letter, and those letters.
const SHORT: [&[u8]; 2] = [b"\"\\\x08\x0c\n\r\t", b"\"\\bfnrt"];

/// The characters that are written as they are, unless JSON forbids it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unescaped {
    All,
    /// Those up to U+FFFF.
    BasicPlane,
    Ascii,
}

/// The position of the first `quote`, backslash or control character.
///
/// Most of a document is strings, so this looks at sixteen bytes at a time.
#[inline(always)]
pub(super) fn find_special(text: &[u8], quote: u8) -> Option<usize> {
    let (chunks, rest) = text.as_chunks::<16>();
    for (index, bytes) in chunks.iter().map(|chunk| u8x16::from_array(*chunk)).enumerate() {
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let found = (is(quote) | is(b'\\') | bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes)).to_bitmask();
        if found != 0 {
            return Some(index * 16 + found.trailing_zeros() as usize);
        }
    }
    Some(chunks.len() * 16 + rest.iter().position(|&byte| byte == quote || byte == b'\\' || byte < b' ')?)
}

/// `text` has only escapes that the scanner accepted.
pub(super) fn unescape(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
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
        let mut rest = text[1..].chars();
        let short = SHORT[1].iter().position(|letter| *letter == text.as_bytes()[1]);
        plain.extend(rest.next().map(|escaped| short.map_or(escaped, |index| SHORT[0][index].into())));
        text = rest.as_str();
    }
    plain + text
}

impl Unescaped {
    /// Whether `text` can go between quotes as it is.
    #[inline]
    pub fn covers(self, text: &[u8]) -> bool {
        find_special(text, b'"').is_none() && (self == Unescaped::All || text.is_ascii())
    }

    /// Appends `text` as a JSON string.
    #[inline]
    pub fn write_string(self, out: &mut Vec<u8>, mut text: &str) {
        out.push(b'"');
        while let Some(at) = find_special(text.as_bytes(), b'"') {
            self.write_run(out, &text[..at]);
            match SHORT[0].iter().position(|byte| *byte == text.as_bytes()[at]) {
                Some(short) => out.extend([b'\\', SHORT[1][short]]),
                None => write_unit(out, text.as_bytes()[at].into()),
            }
            text = &text[at + 1..];
        }
        self.write_run(out, text);
        out.push(b'"');
    }

    /// Appends text in which JSON itself asks for no escape.
    #[inline]
    fn write_run(self, out: &mut Vec<u8>, text: &str) {
        if self == Unescaped::All || text.is_ascii() {
            return out.extend_from_slice(text.as_bytes());
        }
        let last = if self == Unescaped::Ascii { '\x7f' } else { '\u{ffff}' };
        for character in text.chars() {
            if character <= last {
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| write_unit(out, *unit));
            }
        }
    }
}

fn write_unit(out: &mut Vec<u8>, unit: u16) {
    _ = write!(out, "\\u{unit:04X}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_judged_alike_at_every_position() {
        for (byte, at) in (0..=255).flat_map(|byte| (0..19).map(move |at| (byte, at))) {
            let mut text = *b"# !#\xa2\xdc\x80\xff][ !#\x7f\xa0a !#";
            text[at] = byte;
            assert_eq!(find_special(&text, b'"'), matches!(byte, ..b' ' | b'"' | b'\\').then_some(at));
        }
    }
}
