//! `format_number`, whose patterns are those of Java's `DecimalFormat`: `#,##0.00;(#)`.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Function, Input, Nulls};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Error, Result, Value};

use super::digits::{Digits, Tie};
use crate::coerce::no_casts;
use crate::describe::*;
use crate::pattern_cache::Pattern;

pub(super) static FORMAT_NUMBER: Function = Function::new(
    "format_number",
    &[Input::OneOf(&[Input::Numeric, NULL]), Input::OneOf(&[INT, STRING, NULL])],
    |_| Ok(DataType::String),
    Body::Scalar(bind),
)
// Nothing is cast, not even a string of digits.
.coerced_by(no_casts)
.with_nulls(Nulls::PropagateOrProduce)
.doc(
    "Writes a number with commas and so many decimal places, or by a pattern such as `#,##0.0#`.",
    "format_number(1250.5, 2)",
    "1,250.50",
);

fn bind(call: &Binding) -> Bound {
    match call.input(1) {
        DataType::Int => call.text_kernel::<(Value, i32), _>(|(number, places), out| match places {
            ..0 => Ok(None),
            _ => Layout::with_places(places.into()).write(&number, out).map(Some),
        }),
        DataType::String => {
            let pattern = Pattern::new(call, Layout::parse);
            call.text_kernel::<(Value, Text), _>(move |(number, written), out| {
                pattern.with(written, |layout| layout.write(&number, out))
            })
        }
        _ => call.row_kernel(|_| Ok(Value::Null)),
    }
}

/// What comes before and after the digits.
#[derive(Default, PartialEq)]
struct Affixes {
    prefix: String,
    suffix: String,
}

#[derive(Default)]
struct Layout {
    positive: Affixes,
    /// Without these, a negative number has a minus before the positive ones.
    negative: Option<Affixes>,
    /// How many places the point moves right: 2 for `%`, and 3 for `‰`.
    shift: i32,
    fewest_whole: i64,
    /// How many places the pattern has before its point.
    whole_places: i64,
    group: Option<i64>,
    always_has_point: bool,
    fewest_fraction: i64,
    most_fraction: i64,
    /// The fewest digits of the exponent, if there is one.
    exponent: Option<usize>,
}

/// Java gives no number but a decimal more places than this.
const MOST_PLACES: i64 = 340;
const NUMBER_SYMBOLS: [char; 4] = ['#', '0', ',', '.'];

impl Layout {
    fn with_places(places: i64) -> Layout {
        Layout {
            fewest_whole: 1,
            group: Some(3),
            fewest_fraction: places,
            most_fraction: places,
            ..Layout::default()
        }
    }

    fn parse(pattern: &str) -> Result<Layout> {
        if pattern.is_empty() {
            return Ok(Layout::with_places(0));
        }
        let malformed = || {
            Error::new("INVALID_FORMAT.UNEXPECTED_TOKEN", format!("'{pattern}' is no pattern for a number."))
        };
        let (mut layout, mut rest) = (Layout::default(), pattern);
        let (positive, number, shift) = subpattern(&mut rest).ok_or_else(malformed)?;
        if let Some(mut second) = rest.strip_prefix(';').filter(|second| !second.is_empty()) {
            let (negative, ..) =
                subpattern(&mut second).filter(|_| second.is_empty()).ok_or_else(malformed)?;
            layout.negative = Some(negative).filter(|negative| *negative != positive);
        } else if !matches!(rest, "" | ";") {
            return Err(Error::not_implemented(format!("text among the digits of the pattern '{pattern}'")));
        }
        Layout { positive, shift, ..layout }.with_number(number).ok_or_else(malformed)
    }

    /// Reads the likes of `#,##0.0#E0`. The `0`s are digits that are always shown, and lie next to the point.
    fn with_number(mut self, number: &str) -> Option<Layout> {
        let (mantissa, exponent) =
            number.split_once('E').map_or((number, None), |(left, right)| (left, Some(right)));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let places = whole.replace(',', "");
        let whole_zeros = places.trim_start_matches('#');
        let optional = fraction.trim_start_matches('0');
        if whole_zeros.contains('#')
            || optional.contains(['0', ',', '.'])
            || whole.ends_with(',')
            || exponent == Some("")
        {
            return None;
        }
        self.group = whole.rsplit_once(',').map(|(_, last)| last.len() as i64);
        (self.whole_places, self.most_fraction) = (places.len() as i64, fraction.len() as i64);
        (self.fewest_whole, self.fewest_fraction) =
            (whole_zeros.len() as i64, (fraction.len() - optional.len()) as i64);
        self.always_has_point = mantissa.starts_with('.') || mantissa.ends_with('.');
        self.exponent = exponent.map(str::len);
        // With a point but no `0`, the digit next to the point is always shown.
        if mantissa.contains('.') && !mantissa.contains('0') {
            self.fewest_whole = self.whole_places.min(1);
            self.fewest_fraction = self.most_fraction.min(1 - self.fewest_whole);
        }
        Some(self)
    }

    fn write(&self, number: &Value, out: &mut Vec<u8>) -> Result<()> {
        let double = match *number {
            Value::Double(value) => Some(value * 10f64.powi(self.shift)),
            Value::Float(value) => Some(f64::from(value) * 10f64.powi(self.shift)),
            _ => None,
        };
        let (unscaled, scale, most_places) = match number {
            Value::Decimal(decimal) => (decimal.unscaled, decimal.scale, i64::MAX),
            _ => (number.as_integer().unwrap_or(0).into(), 0, MOST_PLACES),
        };
        if double.is_some_and(f64::is_nan) {
            out.extend_from_slice(b"NaN");
            return Ok(());
        }
        let is_negative = double.map_or(unscaled < 0, f64::is_sign_negative);
        let own_affixes = self.negative.as_ref().filter(|_| is_negative);
        out.extend((is_negative && own_affixes.is_none()).then_some(b'-'));
        let affixes = own_affixes.unwrap_or(&self.positive);
        out.extend_from_slice(affixes.prefix.as_bytes());
        match double {
            Some(value) if value.is_infinite() => out.extend_from_slice("∞".as_bytes()),
            Some(value) => {
                // Only the exact value can tell which side of a seeming tie it is on.
                let printed = Digits::of_double(value);
                let is_tie = printed.is_tie(self.significant_digits(&printed));
                self.write_digits(if is_tie { Digits::exactly(value) } else { printed }, most_places, out)?
            }
            None => {
                let mut digits = Digits::of_decimal(unscaled, scale);
                digits.point += i64::from(self.shift);
                self.write_digits(digits, most_places, out)?
            }
        }
        out.extend_from_slice(affixes.suffix.as_bytes());
        Ok(())
    }

    fn significant_digits(&self, digits: &Digits) -> i64 {
        self.most_fraction + if self.exponent.is_some() { self.whole_places } else { digits.point }
    }

    fn write_digits(&self, mut digits: Digits, most_places: i64, out: &mut Vec<u8>) -> Result<()> {
        let mut fewest_whole = self.fewest_whole;
        let mut fewest_fraction = self.fewest_fraction.min(most_places);
        check_length(fewest_fraction as usize + 2)?;
        digits.round(self.significant_digits(&digits), Tie::ToEven);
        let mut exponent = 0;
        if self.exponent.is_some() {
            // With more places than `0`s before the point, the exponent is a multiple of their number.
            let period = Some(self.whole_places).filter(|places| *places > self.fewest_whole.max(1));
            fewest_whole = period.map_or(self.fewest_whole, |period| {
                if digits.is_zero() { 1 } else { (digits.point - 1).rem_euclid(period) + 1 }
            });
            fewest_fraction += self.fewest_whole - fewest_whole;
            exponent = if digits.is_zero() { 0 } else { digits.point - fewest_whole };
            digits.point = fewest_whole;
        }
        let places =
            if digits.is_zero() { 0 } else { digits.count() - digits.point }.max(fewest_fraction).max(0);
        digits.write_whole(
            fewest_whole.max((places == 0).into()),
            self.group.filter(|_| self.exponent.is_none()),
            out,
        );
        out.extend((places > 0 || self.always_has_point).then_some(b'.'));
        digits.write_fraction(places, out);
        if let Some(width) = self.exponent {
            let sign = if exponent < 0 { "-" } else { "" };
            let digits = exponent.abs().to_string();
            out.extend(format!("E{sign}{}{digits}", "0".repeat(width.saturating_sub(digits.len()))).bytes());
        }
        Ok(())
    }
}

/// Reads a prefix, the symbols of a number and a suffix, and says how far they move the point.
fn subpattern<'a>(rest: &mut &'a str) -> Option<(Affixes, &'a str, i32)> {
    let mut shift = 0;
    let prefix = affix(rest, &mut shift)?;
    let mut after = rest.trim_start_matches(NUMBER_SYMBOLS);
    after = after.strip_prefix('E').map_or(after, |exponent| exponent.trim_start_matches('0'));
    let number = std::mem::replace(rest, after);
    let number = &number[..number.len() - after.len()];
    Some((Affixes { prefix, suffix: affix(rest, &mut shift)? }, number, shift))
}

/// Reads text up to a number or a `;`. Between single quotes nothing is special, and two of them are one.
fn affix(rest: &mut &str, shift: &mut i32) -> Option<String> {
    let (mut text, mut is_quoted) = (String::new(), false);
    while let Some(next) =
        rest.chars().next().filter(|next| is_quoted || !(NUMBER_SYMBOLS.contains(next) || *next == ';'))
    {
        *rest = &rest[next.len_utf8()..];
        match next {
            '\'' if let Some(after) = rest.strip_prefix('\'') => {
                *rest = after;
                text.push(next);
            }
            '\'' => is_quoted = !is_quoted,
            '%' | '‰' if !is_quoted => {
                *shift = (*shift == 0).then_some(if next == '%' { 2 } else { 3 })?;
                text.push(next);
            }
            '¤' if !is_quoted => {
                text += rest.strip_prefix('¤').map(|after| *rest = after).map_or("$", |()| "USD")
            }
            _ => text.push(next),
        }
    }
    (!is_quoted).then_some(text)
}

#[cfg(test)]
mod tests {
    use crate::string::testing::{answer, decimal};

    #[test]
    fn a_tie_goes_to_the_even_digit_but_only_a_true_tie() {
        assert_eq!(answer!(format_number(decimal("1234.5"), 0)), "1,234");
        assert_eq!(answer!(format_number(decimal("-0.4"), 0)), "-0");
        assert_eq!(
            [0.125, 0.005, 1.005, 999.999].map(|value| answer!(format_number(value, 2))),
            ["0.12", "0.01", "1.00", "1,000.00"]
        );
        assert_eq!(answer!(format_number(1, -1)), "NULL");
    }

    #[test]
    fn patterns_are_javas() {
        for (number, pattern, expected) in [
            ("0.5", "#.##", "0.5"),
            ("0", "#.00", ".00"),
            ("1234567", "#,##", "1,23,45,67"),
            ("-5", "#.0;(#)", "(5.0)"),
            ("-5", "'#'000 'o''c'", "-#005 o'c"),
            ("0.256", "#.#%", "25.6%"),
            ("12345.678", "##0.##E0", "12.346E3"),
            ("0.00123", "00.###E00", "12.3E-04"),
            ("1", "0#", "INVALID_FORMAT.UNEXPECTED_TOKEN"),
        ] {
            assert_eq!(answer!(format_number(decimal(number), pattern)), expected);
        }
    }
}
