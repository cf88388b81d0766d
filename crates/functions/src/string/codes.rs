//! Characters as numbers, and bytes as hexadecimal digits.

use std::io::Write;

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Body, Function, Input, Nulls};
use catalyst_types::DataType;
use catalyst_types::limits::check_length;

use super::characters;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ASCII, &CHR, &CHR.synonym("char"), &HEX, &UNHEX];

static ASCII: Function = Function::new(
    "ascii",
    &[STRING],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<Text, _>(|text| text.chars().next().map_or(0, |first| first as i32))),
)
.doc("The code point of the first character, or 0 if there is none.", "ascii('Tea')", "84");

static CHR: Function = Function::new(
    "chr",
    &[LONG],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        call.text_kernel::<i64, _>(|code, out| {
            if code >= 0 {
                characters::push(char::from(code as u8), out)
            }
        })
    }),
)
.doc("The character with a code, modulo 256. A negative code gives an empty string.", "chr(84)", "T");

pub(super) static HEX: Function = Function::new(
    "hex",
    &[Input::OneOf(&[LONG, BINARY, STRING])],
    |_| Ok(DataType::String),
    Body::Scalar(|call| match call.input(0) {
        DataType::Long => call.text_kernel::<i64, _>(|number, out| _ = write!(out, "{number:X}")),
        _ => call.text_kernel::<Bytes, _>(|bytes, out| {
            let digits =
                |byte: &u8| [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]);
            check_length(2 * bytes.len()).map(|()| out.extend(bytes.iter().flat_map(digits)))
        }),
    }),
)
.doc("A number or some bytes in hexadecimal.", "hex(255)", "FF");

static UNHEX: Function = Function::new(
    "unhex",
    &[STRING],
    |_| Ok(DataType::Binary),
    Body::Scalar(|call| call.text_kernel::<Bytes, _>(unhex)),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(false, call))
.doc(
    "The bytes that hexadecimal digits stand for, or NULL if they are not such digits.",
    "string(unhex('746561'))",
    "tea",
);

/// Pairs are counted from the end, so an odd first digit is a byte by itself.
pub(super) fn unhex(digits: &[u8], out: &mut Vec<u8>) -> Option<()> {
    digits.rchunks(2).rev().try_for_each(|pair| {
        let byte = pair.iter().try_fold(0, |high, digit| Some(high * 16 + char::from(*digit).to_digit(16)?));
        byte.map(|byte| out.push(byte as u8))
    })
}
