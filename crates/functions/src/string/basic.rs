//! Length and letter case.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Function};
use catalyst_types::DataType;

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &LENGTH,
    &LENGTH.synonym("len"),
    &LENGTH.synonym("char_length"),
    &LENGTH.synonym("character_length"),
    &OCTET_LENGTH,
    &LOWER,
    &LOWER.synonym("lcase"),
    &UPPER,
    &UPPER.synonym("ucase"),
];

/// `length(text)`.
pub static LENGTH: Function = Function::new(
    "length",
    &[STRING_OR_BINARY],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| match call.input(0) {
        DataType::String => call.kernel::<Text, _>(|text| text.chars().count() as i32),
        _ => count_bytes(call),
    }),
)
.doc("The characters in a string, or the bytes in a binary value.", "length('café')", "4");

static OCTET_LENGTH: Function =
    Function::new("octet_length", &[STRING_OR_BINARY], |_| Ok(DataType::Int), Body::Scalar(count_bytes)).doc(
        "The bytes in a string or a binary value.",
        "octet_length('café')",
        "5",
    );

fn count_bytes(call: &Binding) -> Bound {
    call.kernel::<Bytes, _>(|bytes| bytes.len() as i32)
}

/// `lower(text)`.
pub static LOWER: Function = Function::new(
    "lower",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| change_case(call, u8::to_ascii_lowercase, str::to_lowercase)),
)
.doc("The string in small letters.", "lower('Green TEA')", "green tea");

/// `upper(text)`.
pub static UPPER: Function = Function::new(
    "upper",
    &[STRING],
    same_as_first,
    Body::Scalar(|call| change_case(call, u8::to_ascii_uppercase, str::to_uppercase)),
)
.doc("The string in capitals.", "upper('Straße')", "STRASSE");

/// ASCII text is changed byte by byte, which needs no allocation.
fn change_case(
    call: &Binding,
    of_byte: impl Fn(&u8) -> u8 + Send + Sync + 'static,
    of_text: fn(&str) -> String,
) -> Bound {
    call.text_kernel::<Text, _>(move |text, out| match text.is_ascii() {
        true => out.extend(text.as_bytes().iter().map(&of_byte)),
        false => out.extend(of_text(text).as_bytes()),
    })
}
