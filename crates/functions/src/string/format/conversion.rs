//! One conversion of `format_string`: `%[flags][width][.precision]letter`.

use catalyst_expressions::lit;
use catalyst_types::limits::check_length;
use catalyst_types::text::render;
use catalyst_types::{DataType, Error, Result, Value};

use super::digits::{Digits, Tie};
use super::format_string::invalid;
use crate::string::characters::split_after;

pub(super) struct Conversion {
    flags: String,
    width: Option<usize>,
    precision: Option<usize>,
    /// In capitals, it asks for a result in capitals.
    letter: char,
}

impl Conversion {
    /// Reads what follows the `%` and the argument's number. `None` if it is malformed.
    pub fn parse(rest: &mut &str) -> Option<Conversion> {
        let flags = take_while(rest, |next| "-#+ 0,(<".contains(next)).to_owned();
        let number = |rest: &mut &str| {
            Some(take_while(rest, |next| next.is_ascii_digit()).parse::<i32>().ok()? as usize)
        };
        let width =
            if rest.starts_with(|next: char| next.is_ascii_digit()) { Some(number(rest)?) } else { None };
        let precision = match rest.strip_prefix('.').map(|after| *rest = after) {
            Some(()) => Some(number(rest)?),
            None => None,
        };
        let letter = rest.chars().next()?;
        *rest = &rest[letter.len_utf8()..];
        Some(Conversion { flags, width, precision, letter }).filter(Conversion::is_valid)
    }

    fn is_valid(&self) -> bool {
        let (allowed, takes_precision) = match self.letter {
            's' | 'S' | 'b' | 'B' | 'h' | 'H' => ("-<", true),
            'c' | 'C' | 't' | 'T' => ("-<", false),
            'd' => ("-<+ 0,(", false),
            'o' | 'x' | 'X' => ("-<#0", false),
            'e' | 'E' | 'a' | 'A' => ("-<#+ 0(", true),
            'f' => ("-<#+ 0,(", true),
            'g' | 'G' => ("-<+ 0,(", true),
            '%' => ("-", false),
            'n' if self.width.is_none() => ("", false),
            _ => return false,
        };
        self.flags.chars().all(|flag| allowed.contains(flag) && self.flags.matches(flag).count() == 1)
            && (takes_precision || self.precision.is_none())
            && (self.width.is_some() || !self.flags.contains(['-', '0']))
            && ![['-', '0'], ['+', ' ']].iter().any(|pair| pair.iter().all(|flag| self.has(*flag)))
    }

    pub fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    pub fn takes_argument(&self) -> bool {
        !matches!(self.letter, '%' | 'n')
    }

    pub fn write(&self, value: &Value, data_type: &DataType, out: &mut String) -> Result<()> {
        check_length(out.len() + self.width.unwrap_or(0))?;
        let mut text = self.convert(value, data_type)?;
        if self.letter.is_ascii_uppercase() {
            text = text.to_uppercase();
        }
        // Java measures text in UTF-16.
        let blanks =
            " ".repeat(self.width.map_or(0, |width| width.saturating_sub(text.encode_utf16().count())));
        out.extend(if self.has('-') { [text, blanks] } else { [blanks, text] });
        check_length(out.len())
    }

    fn convert(&self, value: &Value, data_type: &DataType) -> Result<String> {
        let cut = |text: &str| split_after(text, self.precision.unwrap_or(usize::MAX)).0.to_owned();
        let letter = self.letter.to_ascii_lowercase();
        let integer = stored_integer(value);
        Ok(match (letter, value, integer) {
            ('%', ..) => "%".into(),
            ('n', ..) => "\n".into(),
            ('b', Value::Null | Value::Boolean(false), _) => cut("false"),
            ('b', ..) => cut("true"),
            (_, Value::Null, _) if letter != 't' => cut("null"),
            ('s', Value::String(text), _) => cut(text),
            ('s', _, Some((number, _))) => cut(&number.to_string()),
            ('s', ..) if !data_type.is_nested() && *data_type != DataType::Binary => {
                cut(&lit(value.clone()).to_string())
            }
            ('c', _, Some((code, ..=32))) => match u32::try_from(code).ok().and_then(char::from_u32) {
                Some(character) => character.into(),
                None => return Err(invalid(format!("{code} is no character's code."))),
            },
            ('d', _, Some((number, _))) => {
                let digits =
                    render(|out| Digits::of_decimal(number.into(), 0).write_whole(1, self.group(), out));
                self.signed(number < 0, &digits, true)
            }
            ('o' | 'x', _, Some((number, bits))) => {
                let bits = number as u64 & (u64::MAX >> (64 - bits));
                let (prefix, digits) =
                    if letter == 'o' { ("0", format!("{bits:o}")) } else { ("0x", format!("{bits:x}")) };
                self.filled(if self.has('#') { prefix } else { "" }, &digits)
            }
            ('e' | 'f' | 'g', Value::Float(number), _) => self.floating(letter, (*number).into())?,
            ('e' | 'f' | 'g', Value::Double(number), _) => self.floating(letter, *number)?,
            ('s' | 'h' | 'a' | 't', ..) => {
                return Err(Error::not_implemented(format!(
                    "`%{letter}` of a {} in a format",
                    data_type.sql()
                )));
            }
            _ => {
                return Err(invalid(format!(
                    "`%{letter}` cannot write a \"{}\". Cast it first.",
                    data_type.sql()
                )));
            }
        })
    }

    fn floating(&self, letter: char, number: f64) -> Result<String> {
        if !number.is_finite() {
            return Ok(if number.is_nan() {
                "NaN".into()
            } else {
                self.signed(number < 0.0, "Infinity", false)
            });
        }
        let precision = self.precision.unwrap_or(6);
        check_length(precision + 2)?;
        let (mut digits, mut places) = (Digits::of_double(number), precision as i64);
        // `%f` counts the digits after the point, `%e` those after the first, and `%g` all of them.
        let significant = match letter {
            'f' => digits.point + places,
            'e' => places + 1,
            _ => places.max(1),
        };
        digits.round(significant, Tie::Up);
        let exponent = if digits.is_zero() { 0 } else { digits.point - 1 };
        let is_scientific = letter == 'e' || (letter == 'g' && !(-4..significant).contains(&exponent));
        if letter != 'f' {
            digits.point = if is_scientific { 1 } else { exponent + 1 };
            places = significant - digits.point;
        }
        let text = render(|out| {
            digits.write_whole(1, self.group(), out);
            out.extend((places > 0 || self.has('#')).then_some(b'.'));
            digits.write_fraction(places, out);
            if is_scientific {
                out.extend(format!("e{exponent:+03}").bytes());
            }
        });
        Ok(self.signed(number.is_sign_negative(), &text, true))
    }

    fn group(&self) -> Option<i64> {
        self.has(',').then_some(3)
    }

    fn signed(&self, is_negative: bool, digits: &str, may_fill: bool) -> String {
        let (before, after) = match is_negative {
            true if self.has('(') => ("(", ")"),
            true => ("-", ""),
            false => (["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or(""), ""),
        };
        if may_fill {
            self.filled(before, &[digits, after].concat())
        } else {
            [before, digits, after].concat()
        }
    }

    /// Both texts, with the zeros between them that the flag `0` asks for.
    fn filled(&self, before: &str, after: &str) -> String {
        let zeros =
            self.width.filter(|_| self.has('0')).unwrap_or(0).saturating_sub(before.len() + after.len());
        [before, &"0".repeat(zeros), after].concat()
    }
}

/// The integer that Spark keeps a value as, and its bits. So a date is written as its number of days.
fn stored_integer(value: &Value) -> Option<(i64, u32)> {
    match *value {
        Value::Byte(number) => Some((number.into(), 8)),
        Value::Short(number) => Some((number.into(), 16)),
        Value::Int(number) | Value::Date(number) | Value::YearMonthInterval(number) => {
            Some((number.into(), 32))
        }
        Value::Long(number)
        | Value::Timestamp(number)
        | Value::TimestampNtz(number)
        | Value::DayTimeInterval(number) => Some((number, 64)),
        _ => None,
    }
}

fn take_while<'a>(rest: &mut &'a str, is_wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|next| !is_wanted(next)).unwrap_or(rest.len()));
    taken
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn integers_take_signs_groups_and_bases() {
        let written = answer!(format_string("%(08d|%,010d|%x|%#08X|%+d|%c", -8, 12345, -1i8, 255, 5, 233));
        assert_eq!(written, "(000008)|000012,345|ff|0X0000FF|+5|é");
    }

    #[test]
    fn doubles_round_their_printed_digits_half_up() {
        let written = answer!(format_string(
            "%.2f|%.0e|%.3g|%g|%.20f|%(f",
            1.005,
            1.5,
            999.9,
            1e-4,
            0.1,
            f64::NEG_INFINITY
        ));
        assert_eq!(written, "1.01|2e+00|1.00e+03|0.000100000|0.10000000000000000000|(Infinity)");
    }

    #[test]
    fn a_flag_or_a_type_that_does_not_suit_is_refused() {
        for format in ["%", "%-d", "%05s", "%.2d", "%+x", "%f", "%z"] {
            assert_eq!(answer!(format_string(format, 1)), "INVALID_FORMAT.UNEXPECTED_TOKEN");
        }
    }
}
