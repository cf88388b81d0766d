//! Making a string longer by repetition, and reversing one.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, lit};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Dialect, Result};

use super::{characters, is_binary};
use crate::collection::reshape::reverse_arrays;
use crate::describe::*;
use crate::method::{method, standing_for, with_own_name};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&REPEAT, &SPACE, &LPAD, &RPAD, &REVERSE];

static REPEAT: Function = Function::new(
    "repeat",
    &[STRING, INT],
    same_as_first,
    Body::Scalar(|call| {
        call.text_kernel::<(Bytes, i32), _>(|(text, times), out| repeat(text, times.max(0) as usize, out))
    }),
)
.doc("A string, so many times over.", "repeat('ab', 3)", "ababab");

static SPACE: Function = Function::new(
    "space",
    &[INT],
    |_| Ok(DataType::String),
    Body::Scalar(|call| call.text_kernel::<i32, _>(|times, out| repeat(b" ", times.max(0) as usize, out))),
)
.doc("So many spaces.", "'a' || space(3) || 'b'", "a   b");

fn repeat(text: &[u8], times: usize, out: &mut Vec<u8>) -> Result<()> {
    let (start, bytes) = (out.len(), text.len() * times);
    check_length(start + bytes)?;
    if let [byte] = text {
        out.resize(start + bytes, *byte);
        return Ok(());
    }
    out.reserve(bytes);
    out.extend(&text[..text.len().min(bytes)]);
    // Doubling what is there takes few copies, however short the text is.
    while out.len() < start + bytes {
        out.extend_from_within(start..start + (out.len() - start).min(start + bytes - out.len()));
    }
    Ok(())
}

static LPAD: Function = padding("lpad", |args, dialect| choose(&LPAD_STRING, &LPAD_BINARY, args, dialect))
    .doc("Pads a string on the left to a length, or cuts it to that.", "lpad('7', 3, '0')", "007");

static RPAD: Function = padding("rpad", |args, dialect| choose(&RPAD_STRING, &RPAD_BINARY, args, dialect))
    .doc("Pads a string on the right to a length, or cuts it to that.", "rpad('tea', 6, '.:')", "tea.:.");

const STRINGS: &[Input] = &[STRING, INT, STRING];
const BINARIES: &[Input] = &[BINARY, INT, BINARY];

static LPAD_STRING: Function =
    Function::new("lpad", STRINGS, same_as_first, Body::Scalar(|call| bind(call, true)));
static RPAD_STRING: Function =
    Function::new("rpad", STRINGS, same_as_first, Body::Scalar(|call| bind(call, false)));
static LPAD_BINARY: Function =
    standing_for!("lpad", method("ByteArray.lpad", BINARIES, same_as_first, |call| bind(call, true)))
        .shown_as(with_own_name);
static RPAD_BINARY: Function =
    standing_for!("rpad", method("ByteArray.rpad", BINARIES, same_as_first, |call| bind(call, false)))
        .shown_as(with_own_name);

const fn padding(name: &'static str, build: fn(Vec<Expr>, Dialect) -> Expr) -> Function {
    Function::new(name, &[STRING_OR_BINARY, INT, STRING_OR_BINARY], decided_later, Body::Syntax(build))
        .optional_after(2, &[])
}

/// A string is padded with spaces by default, and a binary value with zeros.
fn choose(
    of_string: &'static Function,
    of_binary: &'static Function,
    mut args: Vec<Expr>,
    dialect: Dialect,
) -> Expr {
    if args.len() == 2 {
        args.push(if is_binary(&args[0]) { lit(&[0u8][..]) } else { lit(" ") });
    }
    if is_binary(&args[0]) && is_binary(&args[2]) { of_binary } else { of_string }.call(args, dialect)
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
        characters::count(self)
    }

    fn first(&self, units: usize) -> &[u8] {
        characters::split_after(self, units).0.as_bytes()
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
        DataType::String => call.text_kernel::<Text, _>(|text, out| match text.is_ascii() {
            true => out.extend(text.bytes().rev()),
            false => text.chars().rev().for_each(|character| characters::push(character, out)),
        }),
        DataType::Binary => call.text_kernel::<Bytes, _>(|bytes, out| out.extend(bytes.iter().rev())),
        _ => reverse_arrays(call),
    }),
)
.doc("A string, a binary value or an array, backwards.", "reverse('stressed')", "desserts");
