//! Values as text in a layout that the call gives, and numbers back from such text.
//!
//! There are three little languages: the templates of `to_char` and `to_number`, the patterns of
//! `format_number`, and the conversions of `format_string`.

mod conversion;
mod digits;
mod format_number;
mod format_string;
mod template;
mod to_char;
mod to_number;

use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &format_number::FORMAT_NUMBER,
    &format_string::FORMAT_STRING,
    &format_string::FORMAT_STRING.synonym("printf"),
    &to_char::TO_CHAR,
    &to_char::TO_VARCHAR,
    &to_number::TO_NUMBER,
    &to_number::TRY_TO_NUMBER,
];
