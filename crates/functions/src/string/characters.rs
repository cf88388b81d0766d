//! Counting, classifying and writing characters. Most text is ASCII, which takes a short cut each time.

use std::sync::LazyLock;

use regex::Regex;

#[inline]
pub(super) fn count(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// The first `count` characters, and the rest. The rest is never looked at.
#[inline]
pub(super) fn split_after(text: &str, count: usize) -> (&str, &str) {
    if count >= text.len() {
        return (text, "");
    }
    text.split_at(match text.as_bytes()[..count].is_ascii() {
        true => count,
        false => text.char_indices().nth(count).map_or(text.len(), |(at, _)| at),
    })
}

/// The position, from 1, of the character that starts at a byte.
#[inline]
pub(super) fn position_of(text: &str, byte: usize) -> i32 {
    count(&text[..byte]) as i32 + 1
}

#[inline]
pub(super) fn push(character: char, out: &mut Vec<u8>) {
    match character.is_ascii() {
        true => out.push(character as u8),
        false => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

/// Unicode's general categories `Lu`, `Ll` and `Nd`. The tests of `char` are wider: `Ⅳ` passes two of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Category {
    Capital,
    Small,
    Digit,
    Other,
}

pub(super) fn category(character: char) -> Category {
    static OF_INTEREST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{Lu}\p{Ll}\p{Nd}]").expect("the pattern is valid"));
    match character {
        _ if !character.is_ascii() && !OF_INTEREST.is_match(character.encode_utf8(&mut [0; 4])) => {
            Category::Other
        }
        _ if character.is_uppercase() => Category::Capital,
        _ if character.is_lowercase() => Category::Small,
        _ if character.is_numeric() => Category::Digit,
        _ => Category::Other,
    }
}

/// The value of a decimal digit of any script. Unicode lays out each script's digits in a run from 0 to 9.
pub(super) fn digit(character: char) -> Option<u32> {
    if character.is_ascii() {
        return character.to_digit(10);
    }
    let run = ('\0'..=character).rev().take_while(|earlier| category(*earlier) == Category::Digit);
    Some(run.count().checked_sub(1)? as u32 % 10)
}
