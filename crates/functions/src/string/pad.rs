//! Making a string longer by repetition, and reversing one.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, lit};
use catalyst_types::{DataType, Dialect, Result, Value};

use super::substring::characters;
use super::{check_length, strings_unless_all_binary};
use crate::coerce::as_int;
use crate::collection::element::items;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&REPEAT, &LPAD, &RPAD, &REVERSE];

static REPEAT: Function = Function::new(
    "repeat",
    &[STRING, INT],
    same_as_first,
    Body::Scalar(|call| {
        call.text_kernel::<(Bytes, i32), _>(|(text, times), out| repeat(text, times.max(0) as usize, out))
    }),
)
.doc("A string, so many times over.", "repeat('ab', 3)", "ababab");

fn repeat(text: &[u8], times: usize, out: &mut Vec<u8>) -> Result<()> {
    let (start, bytes) = (out.len(), text.len() * times);
    check_length(start + bytes)?;
    out.reserve(bytes);
    out.extend(&text[..text.len().min(bytes)]);
    // Doubling what is there takes few copies, however short the text is.
    while out.len() < start + bytes {
        out.extend_from_within(start..start + (out.len() - start).min(start + bytes - out.len()));
    }
    Ok(())
}

static LPAD: Function = with_default_padding("lpad", |args, dialect| complete(&PAD_LEFT, args, dialect)).doc(
    "Pads a string on the left to a length, or cuts it to that.",
    "lpad('7', 3, '0')",
    "007",
);

static RPAD: Function = with_default_padding("rpad", |args, dialect| complete(&PAD_RIGHT, args, dialect))
    .doc("Pads a string on the right to a length, or cuts it to that.", "rpad('tea', 6, '.:')", "tea.:.");

static PAD_LEFT: Function = padding("lpad", |call| bind(call, true));
static PAD_RIGHT: Function = padding("rpad", |call| bind(call, false));

const PAD_INPUTS: &[Input] = &[STRING_OR_BINARY, INT, STRING_OR_BINARY];

const fn with_default_padding(name: &'static str, build: fn(Vec<Expr>, Dialect) -> Expr) -> Function {
    Function::new(name, PAD_INPUTS, decided_later, Body::Syntax(build)).optional_after(2, &[])
}

/// A string is padded with spaces by default, and a binary value with zeros.
fn complete(function: &'static Function, mut args: Vec<Expr>, dialect: Dialect) -> Expr {
    if args.len() == 2 {
        args.push(if *args[0].data_type() == DataType::Binary { lit(&[0u8][..]) } else { lit(" ") });
    }
    function.call(args, dialect)
}

const fn padding(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, PAD_INPUTS, |args| Expr::common_type([&args[0], &args[2]]), Body::Scalar(bind))
        .coerced_by(|args, dialect| {
            let mut coerced = strings_unless_all_binary(&[args[0].clone(), args[2].clone()], dialect);
            coerced.insert(1, as_int(&args[1], dialect));
            coerced
        })
}

fn bind(call: &Binding, on_left: bool) -> Bound {
    match call.output {
        DataType::String => call.text_kernel::<(Text, i32, Text), _>(move |(text, length, padding), out| {
            pad(text, length, padding, on_left, out)
        }),
        _ => call.text_kernel::<(Bytes, i32, Bytes), _>(move |(bytes, length, padding), out| {
            pad(bytes, length, padding, on_left, out)
        }),
    }
}

/// A string, measured in characters, or a binary value, measured in bytes.
trait Measured {
    fn units(&self) -> usize;
    fn first(&self, units: usize) -> &[u8];
}

impl Measured for str {
    fn units(&self) -> usize {
        self.chars().count()
    }

    fn first(&self, units: usize) -> &[u8] {
        characters(self, 0..units).as_bytes()
    }
}

impl Measured for [u8] {
    fn units(&self) -> usize {
        self.len()
    }

    fn first(&self, units: usize) -> &[u8] {
        &self[..units]
    }
}

fn pad<T: Measured + ?Sized>(
    text: &T,
    length: i32,
    padding: &T,
    on_left: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (length, period) = (length.max(0) as usize, padding.units());
    let kept = text.units().min(length);
    let (before, after) = if on_left { (0, kept) } else { (kept, 0) };
    out.extend(text.first(before));
    if let Some(times) = (length - kept).checked_div(period) {
        repeat(padding.first(period), times, out)?;
        out.extend(padding.first((length - kept) % period));
    }
    out.extend(text.first(after));
    check_length(out.len())
}

static REVERSE: Function = Function::new(
    "reverse",
    &[Input::OneOf(&[STRING, BINARY, Input::Array])],
    same_as_first,
    Body::Scalar(|call| match call.output {
        DataType::String => call.text_kernel::<Text, _>(|text, out| {
            text.chars().rev().for_each(|character| out.extend(character.encode_utf8(&mut [0; 4]).as_bytes()))
        }),
        DataType::Binary => call.text_kernel::<Bytes, _>(|bytes, out| out.extend(bytes.iter().rev())),
        _ => call.kernel::<Value, _>(|array| Value::Array(items(&array).iter().rev().cloned().collect())),
    }),
)
.doc("A string, a binary value or an array, backwards.", "reverse('stressed')", "desserts");
