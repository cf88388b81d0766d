//! The escaping that HTML forms use: a space is `+`, and other unsafe bytes of UTF-8 are `%` and two hex digits.

use std::borrow::Cow;

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Function, Nulls};
use catalyst_types::{DataType, Dialect, Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::uri::has_whole_escapes;
use crate::describe::*;
use crate::method::{cast_for, invocation, method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&URL_ENCODE, &URL_DECODE, &TRY_URL_DECODE];

static URL_ENCODE: Function = standing_for!(
    "url_encode",
    method(
        "UrlCodec.encode",
        &[STRING],
        |_| Ok(DataType::String),
        |call| call.text_kernel::<Text, _>(encode)
    )
    .with_nulls(Nulls::PropagateOrProduce)
)
.doc("Escapes a string for the query of a URL.", "url_encode('tea & café')", "tea+%26+caf%C3%A9");

fn encode(text: &str, out: &mut Vec<u8>) {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_');
    for piece in utf8_percent_encode(text, UNSAFE) {
        out.extend(if piece == "%20" { b"+" } else { piece.as_bytes() });
    }
}

static URL_DECODE: Function = decoding::<true>("url_decode")
    .coerced_by(|args, dialect| cast_for(&[STRING], args, dialect))
    .shown_as(|call| with_settings(true, call))
    .doc("Undoes `url_encode`.", "url_decode('tea+%26+caf%C3%A9')", "tea & café");

static TRY_URL_DECODE: Function = decoding::<false>("try_url_decode").doc(
    "As `url_decode`, but NULL if an escape is malformed.",
    "try_url_decode('100%')",
    "NULL",
);

const fn decoding<const FAILS: bool>(name: &'static str) -> Function {
    let body = Body::Replaced(|args, dialect| DECODE.call(args.to_vec(), Dialect { ansi: FAILS, ..dialect }));
    Function::new(name, &[STRING], decided_later, body)
}

/// Fails on a malformed escape if it is made in ANSI mode.
static DECODE: Function = method(
    "UrlCodec.decode",
    &[STRING],
    |_| Ok(DataType::String),
    |call| {
        let fails = call.dialect.ansi;
        call.text_kernel::<Text, _>(move |text, out| decode(text, fails, out))
    },
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| invocation(&format!(", {}", call.dialect.ansi), call));

fn decode(text: &str, fails: bool, out: &mut Vec<u8>) -> Result<Option<()>> {
    if !has_whole_escapes(text) {
        if fails {
            bail!("CANNOT_DECODE_URL", "A % must be followed by two hex digits, but one in '{text}' is not.");
        }
        return Ok(None);
    }
    for (index, word) in text.split('+').enumerate() {
        out.extend((index > 0).then_some(b' '));
        out.extend(percent_decode_str(word));
    }
    if let Cow::Owned(repaired) = String::from_utf8_lossy(out) {
        *out = repaired.into_bytes();
    }
    Ok(Some(()))
}
