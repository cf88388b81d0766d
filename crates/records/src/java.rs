//! Java's own ways to read and write scalars, which Spark and Hive leave to it.

use std::str::FromStr;

use catalyst_types::Decimal;
use catalyst_types::text::{write_decimal, write_integer};

/// Reads `true` or `false`, in any letter case.
pub fn java_boolean(text: &str) -> Option<bool> {
    text.eq_ignore_ascii_case("true").then_some(true).or(text.eq_ignore_ascii_case("false").then_some(false))
}

/// Reads a number as `Double.parseDouble` does, for which `nan` and `inf` are only words.
pub fn java_floating<T: FromStr>(text: &str) -> Option<T> {
    let text = text.trim_ascii();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text).parse().ok();
    }
    text.parse().ok().filter(|_| unsigned == "NaN" || unsigned == "Infinity")
}

/// Appends a decimal as `BigDecimal.toString` does: with an exponent if it is below a millionth.
pub(crate) fn write_java_decimal(out: &mut Vec<u8>, value: Decimal) {
    let later_digits = value.unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8;
    let exponent = i32::from(later_digits) - i32::from(value.scale);
    if exponent >= -6 {
        return write_decimal(out, value);
    }
    write_decimal(out, Decimal { scale: later_digits, ..value });
    out.push(b'E');
    write_integer(out, exponent);
}
