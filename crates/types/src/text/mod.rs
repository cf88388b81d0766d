//! The text forms of values and names.
//!
//! The `write_` functions append UTF-8 to a byte buffer, so that a file writer can format millions of values
//! with no allocation.

mod binary;
mod datetime;
mod decimal;
mod number;
mod value;

pub use binary::BinaryStyle;
pub use datetime::{write_date, write_timestamp};
pub use number::{
    parse_boolean, parse_double, parse_float, write_decimal, write_double, write_float, write_integer,
    write_short_decimal,
};
pub use value::{Style, value_text, write_output, write_value};

/// Runs one of the `write_` functions and gives its text.
pub fn render(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Drops the spaces and control characters that a cast ignores around a value.
#[inline]
pub fn trim(text: &str) -> &str {
    let is_blank = |byte: u8| byte <= b' ' || byte == 0x7f;
    match text.as_bytes() {
        [first, .., last] if !is_blank(*first) && !is_blank(*last) => text,
        _ => text.trim_matches(|c: char| u8::try_from(c).is_ok_and(is_blank)),
    }
}

/// A name in backticks.
pub fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// A name of several parts, each in backticks, as error messages show it.
pub fn quote_parts<S: AsRef<str>>(parts: &[S]) -> String {
    parts.iter().map(|part| quote(part.as_ref())).collect::<Vec<_>>().join(".")
}

/// A name, in backticks unless it is a plain identifier.
pub fn quote_if_needed(name: &str) -> String {
    let plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if plain { name.into() } else { quote(name) }
}
