//! Whole numbers written in other bases: `bin` and `conv`.

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Body, Function, Nulls};
use catalyst_types::{DataType, Result, bail};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&BIN, &CONV];

static BIN: Function = Function::new(
    "bin",
    &[LONG],
    |_| Ok(DataType::String),
    Body::Scalar(|call| call.text_kernel::<i64, _>(|number, out| write_digits(number as u64, 2, out))),
)
.doc("A number in base 2. A negative one is in two's complement.", "bin(22)", "10110");

static CONV: Function = Function::new(
    "conv",
    &[STRING, INT, INT],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        let ansi = call.dialect.ansi;
        call.text_kernel::<(Bytes, i32, i32), _>(move |(text, from, to), out| {
            convert(text, from, to, ansi, out)
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings(call.dialect.ansi, call))
.doc(
    "Rewrites a 64-bit number from one base to another. It is signed only if the second base is negative.",
    "conv('ff', 16, 8)",
    "377",
);

fn convert(text: &[u8], from: i32, to: i32, ansi: bool, out: &mut Vec<u8>) -> Result<Option<()>> {
    let Some(start) = text.iter().position(|byte| *byte != b' ') else { return Ok(None) };
    if !(2..=36).contains(&from) || !(2..=36).contains(&to.unsigned_abs()) {
        return Ok(None);
    }
    let has_minus = text[start] == b'-';
    let magnitude = match read_digits(&text[start + usize::from(has_minus)..], from as u32) {
        Some(magnitude) => magnitude,
        None if ansi => bail!("ARITHMETIC_OVERFLOW", "The number given to `conv` has more than 64 bits."),
        None => u64::MAX,
    };
    let signed = magnitude.cast_signed();
    let shown = if to < 0 {
        out.extend((has_minus || signed < 0).then_some(b'-'));
        signed.unsigned_abs()
    } else if has_minus {
        // A magnitude that is too large to negate counts as an overflow, which sets every bit.
        if signed < 0 { u64::MAX } else { magnitude.wrapping_neg() }
    } else {
        magnitude
    };
    write_digits(shown, to.unsigned_abs().into(), out);
    Ok(Some(()))
}

/// Reads up to the first byte that is no digit of `base`. `None` on overflow.
fn read_digits(text: &[u8], base: u32) -> Option<u64> {
    let mut digits = text.iter().map_while(|byte| char::from(*byte).to_digit(base));
    digits.try_fold(0u64, |number, digit| number.checked_mul(base.into())?.checked_add(digit.into()))
}

#[inline]
fn write_digits(mut number: u64, base: u64, out: &mut Vec<u8>) {
    let (mut digits, mut start) = ([0; 64], 64);
    while number > 0 || start == digits.len() {
        start -= 1;
        digits[start] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(number % base) as usize];
        number /= base;
    }
    out.extend_from_slice(&digits[start..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conv(text: &str, from: i32, to: i32, ansi: bool) -> Result<Option<String>, &'static str> {
        let mut out = Vec::new();
        let written =
            convert(text.as_bytes(), from, to, ansi, &mut out).map_err(|error| error.condition())?;
        Ok(written.map(|()| String::from_utf8(out).unwrap()))
    }

    #[test]
    fn signs_and_stray_characters() {
        for (text, from, to, expected) in [
            (" 12 ", 10, 2, Some("1100")),
            ("12z3", 10, 2, Some("1100")),
            ("+1", 10, 2, Some("0")),
            ("-0", 10, -2, Some("-0")),
            ("-1", 10, 16, Some("FFFFFFFFFFFFFFFF")),
            ("ffffffffffffffff", 16, -10, Some("-1")),
            ("-9223372036854775808", 10, 10, Some("18446744073709551615")),
            ("  ", 10, 2, None),
            ("1", -10, 2, None),
            ("1", 10, i32::MIN, None),
        ] {
            assert_eq!(conv(text, from, to, true), Ok(expected.map(String::from)), "{text}");
        }
    }

    #[test]
    fn overflow_is_an_error_only_in_ansi_mode() {
        assert_eq!(conv("18446744073709551616", 10, 16, true), Err("ARITHMETIC_OVERFLOW"));
        assert_eq!(conv("18446744073709551616", 10, 16, false), Ok(Some("F".repeat(16))));
    }
}
