//! The escaping that HTML forms use: a space is `+`, and other unsafe bytes of UTF-8 are `%` and two hex digits.

use std::borrow::Cow;

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Expr, Function, Nulls};
use catalyst_types::{DataType, Dialect, Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::uri::has_whole_escapes;
use crate::coerce::as_string;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&URL_ENCODE, &URL_DECODE, &TRY_URL_DECODE];

static URL_ENCODE: Function = escaping("url_encode", |args, dialect| ENCODE.call(args.to_vec(), dialect))
    .coerced_by(as_one_string)
    .doc("Escapes a string for the query of a URL.", "url_encode('tea & café')", "tea+%26+caf%C3%A9");

static URL_DECODE: Function =
    escaping("url_decode", |args, dialect| DECODE.call(args.to_vec(), Dialect { ansi: true, ..dialect }))
        .coerced_by(as_one_string)
        .shown_as(|call| with_settings(true, call))
        .doc("Undoes `url_encode`.", "url_decode('tea+%26+caf%C3%A9')", "tea & café");

static TRY_URL_DECODE: Function = escaping("try_url_decode", |args, dialect| {
    DECODE.call(args.to_vec(), Dialect { ansi: false, ..dialect })
})
.doc("As `url_decode`, but NULL if an escape is malformed.", "try_url_decode('100%')", "NULL");

const fn escaping(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[STRING], decided_later, Body::Replaced(build))
}

fn as_one_string(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    vec![as_string(&args[0], dialect)]
}

const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_');

static ENCODE: Function = Function::new(
    "UrlCodec.encode",
    &[STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        call.text_kernel::<Text, _>(|text, out| {
            for piece in utf8_percent_encode(text, UNSAFE) {
                out.extend(if piece == "%20" { b"+" } else { piece.as_bytes() });
            }
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| format!("static_invoke({})", call.plain()));

/// Fails on a malformed escape if it is made in ANSI mode.
static DECODE: Function = Function::new(
    "UrlCodec.decode",
    &[STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        let fails = call.dialect.ansi;
        call.text_kernel::<Text, _>(move |text, out| decode(text, fails, out))
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| format!("static_invoke({})", with_settings(call.dialect.ansi, call)));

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
