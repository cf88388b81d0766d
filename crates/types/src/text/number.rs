//! Numbers and booleans as Java prints and reads them.

use std::str::FromStr;

use super::trim;
use crate::Decimal;

/// Appends an integer.
#[inline]
pub fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends a decimal in plain notation, with all of its fraction digits.
#[inline]
pub fn write_decimal(out: &mut Vec<u8>, value: Decimal) {
    let mut buffer = itoa::Buffer::new();
    let magnitude = value.unscaled.unsigned_abs();
    let digits = match u64::try_from(magnitude) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(magnitude),
    };
    if value.unscaled < 0 {
        out.push(b'-');
    }
    write_with_point(out, digits.as_bytes(), digits.len() as i32 - i32::from(value.scale));
}

/// Appends a decimal as Java's `BigDecimal` prints itself, with an exponent below 0.000001.
#[inline]
pub fn write_short_decimal(out: &mut Vec<u8>, value: Decimal) {
    if value.scale <= 6 || value.unscaled.abs() >= Decimal::power_of_ten(value.scale - 6) {
        return write_decimal(out, value);
    }
    let after_first_digit = value.unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8;
    write_decimal(out, Decimal { scale: after_first_digit, ..value });
    out.extend_from_slice(b"E-");
    write_integer(out, value.scale - after_first_digit);
}

/// Appends `digits` with the point after the first `whole` of them, and no point if none would follow it.
#[inline]
fn write_with_point(out: &mut Vec<u8>, digits: &[u8], whole: i32) {
    if whole <= 0 {
        out.extend_from_slice(b"0.");
        out.resize(out.len() + whole.unsigned_abs() as usize, b'0');
        return out.extend_from_slice(digits);
    }
    let (whole, fraction) = digits.split_at(whole as usize);
    out.extend_from_slice(whole);
    if !fraction.is_empty() {
        out.push(b'.');
        out.extend_from_slice(fraction);
    }
}

/// Appends a double: plain from 0.001 up to ten million, and like `1.0E7` outside that range.
pub fn write_double(out: &mut Vec<u8>, value: f64) {
    write_floating(out, value, ryu::Buffer::new().format(value.abs()), f64::MANTISSA_DIGITS);
}

/// Appends a float, in the same way as [`write_double`].
pub fn write_float(out: &mut Vec<u8>, value: f32) {
    write_floating(out, value.into(), ryu::Buffer::new().format(value.abs()), f32::MANTISSA_DIGITS);
}

/// `shortest` is the shortest text that reads back as the magnitude of `value`.
fn write_floating(out: &mut Vec<u8>, value: f64, shortest: &str, mantissa_bits: u32) {
    if value.is_nan() {
        return out.extend_from_slice(b"NaN");
    }
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let magnitude = value.abs();
    if magnitude.is_infinite() {
        out.extend_from_slice(b"Infinity");
    } else if magnitude == 0.0 || (1e-3..1e7).contains(&magnitude) {
        out.extend_from_slice(shortest.as_bytes());
    } else if magnitude.fract() == 0.0 && magnitude < i64::MAX as f64 {
        // Java 17 prints a whole number from its exact digits, less those that are finer than a quarter of the
        // gap to its neighbour. That can be longer than the shortest text.
        let whole = magnitude as u64;
        let unit = 10u64.pow((1u64 << whole.ilog2().saturating_sub(mantissa_bits + 1)).ilog10());
        write_scientific(out, itoa::Buffer::new().format((whole + unit / 2) / unit * unit));
    } else if matches!(shortest, "5e-324" | "1e-45") {
        // One digit tells the smallest double or float from its neighbours, but Java prints two true ones.
        write_scientific(out, &format!("{magnitude:.1e}"));
    } else {
        write_scientific(out, shortest);
    }
}

/// Rewrites a positive number such as `0.00012`, `12345678.5` or `1.2e30` with one digit before the point.
fn write_scientific(out: &mut Vec<u8>, number: &str) {
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let point = mantissa.find('.').unwrap_or(mantissa.len()) as i32;
    let leading =
        mantissa.bytes().take_while(|byte| matches!(byte, b'0' | b'.')).filter(|byte| *byte == b'0').count();
    let mut digits = mantissa.trim_matches(['0', '.']).bytes().filter(u8::is_ascii_digit);
    out.extend([digits.next().unwrap_or(b'0'), b'.', digits.next().unwrap_or(b'0')]);
    out.extend(digits);
    out.push(b'E');
    write_integer(out, exponent.parse::<i32>().unwrap_or(0) + point - leading as i32 - 1);
}

/// Reads a double as `CAST` does: also `NaN`, `inf` and `Infinity` in any letter case, and a final `d` or `f`.
pub fn parse_double(text: &str) -> Option<f64> {
    parse_floating(text)
}

/// Reads a float, in the same way as [`parse_double`].
pub fn parse_float(text: &str) -> Option<f32> {
    parse_floating(text)
}

fn parse_floating<T: FromStr>(text: &str) -> Option<T> {
    let text = trim(text);
    let without_suffix = || {
        text.strip_suffix(['d', 'D', 'f', 'F'])
            .filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit() || c == '.'))
    };
    // Only one spelling of NaN may have a sign.
    if let [b'+' | b'-', word @ ..] = text.as_bytes()
        && word.eq_ignore_ascii_case(b"nan")
        && word != b"NaN"
    {
        return None;
    }
    text.parse().ok().or_else(|| without_suffix()?.parse().ok())
}

/// Reads a boolean as `CAST` does: `t`, `true`, `y`, `yes`, `1` and their opposites, in any letter case.
pub fn parse_boolean(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(trim(text)));
    if is_one_of(["t", "true", "y", "yes", "1"]) {
        Some(true)
    } else {
        is_one_of(["f", "false", "n", "no", "0"]).then_some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::render;

    #[test]
    fn doubles_switch_to_an_exponent_where_java_does() {
        for text in [
            "0.001",
            "1.0E-4",
            "-1.25E-5",
            "9999999.5",
            "1.0E7",
            "1.23456785E7",
            "-0.0",
            "1.0E300",
            "-Infinity",
            "NaN",
            "4.9E-324",
        ] {
            assert_eq!(render(|out| write_double(out, parse_double(text).unwrap())), text);
        }
        assert_eq!(render(|out| write_float(out, 123456789.0)), "1.23456792E8");
        assert_eq!(render(|out| write_float(out, 1.0e10)), "1.0E10");
    }

    #[test]
    fn only_a_tiny_decimal_gets_an_exponent() {
        let short = |text| render(|out| write_short_decimal(out, Decimal::parse_exact(text).unwrap()));
        let texts = ["0.0000010", "-0.00000012", "0.000000", "0.0000000"].map(short);
        assert_eq!(texts, ["0.0000010", "-1.2E-7", "0.000000", "0E-7"]);
    }

    proptest::proptest! {
        #[test]
        fn floating_text_reads_back(double: f64, float: f32) {
            assert_eq!(parse_double(&render(|out| write_double(out, double))), Some(double));
            assert_eq!(parse_float(&render(|out| write_float(out, float))), Some(float));
        }
    }
}
