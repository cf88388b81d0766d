//! `to_char`, which is a different function for a datetime, a binary value and a number.

use catalyst_expressions::{Body, Expr, Function, Input};
use catalyst_types::{DataType, Decimal, DecimalType, Dialect, Error, Result, bail};

use super::template::{Sign, Template};
use crate::describe::*;
use crate::registry::built_in;
use crate::string::bases::BASE64;
use crate::string::choice::DECODE;
use crate::string::codes::HEX;
use crate::string::{is_binary, with_bad_format};

pub(super) static TO_CHAR: Function = Function::new(
    "to_char",
    &[Input::Any, STRING],
    decided_later,
    Body::Syntax(|args, dialect| choose([&BASE64, &HEX, &DECODE], args, dialect)),
)
.doc(
    "Writes a number by a template, a datetime by a pattern, or bytes as `base64`, `hex` or `utf-8`.",
    "to_char(-1250.5, '$9,999.99PR')",
    "<$1,250.50>",
);

/// Under this name, plans call each conversion of bytes `to_varchar`.
pub(super) static TO_VARCHAR: Function = {
    static RENAMED: [Function; 3] =
        [BASE64.synonym("to_varchar"), HEX.synonym("to_varchar"), DECODE.synonym("to_varchar")];
    let mut function = TO_CHAR.synonym("to_varchar");
    function.body = Body::Syntax(|args, dialect| choose(RENAMED.each_ref(), args, dialect));
    function
};

const BINARY_FORMATS: [&str; 3] = ["base64", "hex", "utf-8"];

fn choose(of_bytes: [&'static Function; 3], mut args: Vec<Expr>, dialect: Dialect) -> Expr {
    let function = match args[0].data_type() {
        of if of.is_datetime() => built_in("date_format"),
        of if !is_binary(&args[0]) => {
            // The cast comes now, so that a bad template is not reported as a wrong type.
            if let Some(decimal) = DecimalType::holding(of) {
                args[0] = args[0].cast_if_needed(&DataType::Decimal(decimal), dialect);
            }
            &OF_NUMBER
        }
        _ => match binary_format(&args) {
            Ok(index) => {
                args.truncate(of_bytes[index].signature.required);
                of_bytes[index]
            }
            Err(_) => &BAD_BINARY_FORMAT,
        },
    };
    function.call(args, dialect)
}

/// Which of [`BINARY_FORMATS`] a call names.
fn binary_format(args: &[Expr]) -> Result<usize> {
    let format = args[1].is_foldable().then(|| args[1].eval(&[])).transpose()?;
    let Some(name) = format.as_ref().and_then(|format| format.as_str()) else {
        bail!("NON_FOLDABLE_ARGUMENT", "The format of a binary value must be a constant string.");
    };
    BINARY_FORMATS.iter().position(|known| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        Error::new(
            "INVALID_PARAMETER_VALUE.BINARY_FORMAT",
            format!("The format must be base64, hex or utf-8, not '{name}'."),
        )
    })
}

static BAD_BINARY_FORMAT: Function =
    with_bad_format("to_char", |args| binary_format(args).map(|_| DataType::String));

static OF_NUMBER: Function = Function::new(
    "to_char",
    &[Input::Decimal, STRING],
    |args| Template::of_call(args).map(|_| DataType::String),
    Body::Scalar(|call| {
        let template = Template::of_call(call.args)?;
        let scale = if let DataType::Decimal(decimal) = call.input(0) { decimal.scale } else { 0 };
        call.text_kernel::<i128, _>(move |unscaled, out| {
            template.as_ref().map(|template| write(template, Decimal { unscaled, scale }, out))
        })
    }),
);

/// The text is as wide for one number as for another. One that would lose a digit has `#` for each.
fn write(template: &Template, number: Decimal, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number.unscaled.unsigned_abs()).trim_start_matches('0');
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(number.scale.into()));
    let zeros = usize::from(number.scale) - fraction.len();
    let fraction = fraction.trim_end_matches('0');
    let fits = whole.len() <= template.whole_digits()
        && (fraction.is_empty() || zeros + fraction.len() <= template.scale());
    let shown = |digit: u8| if fits { digit } else { b'#' };

    let (is_negative, start) = (number.unscaled < 0, out.len());
    let sign = |sign: Sign| match (sign, is_negative) {
        (Sign::Brackets, true) => &b">"[..],
        (Sign::Brackets, false) => b"  ",
        (_, true) => b"-",
        (Sign::Either, false) => b"+",
        (Sign::Minus, false) => b" ",
    };
    out.extend((is_negative && template.trailing_sign == Some(Sign::Brackets)).then_some(b'<'));
    out.extend(template.leading_sign.map_or(&[][..], sign));
    out.extend(template.has_currency.then_some(b'$'));
    let digits_start = out.len();

    let padding = if fits { template.whole_digits() - whole.len() } else { 0 };
    let mut places =
        std::iter::repeat_n(None, padding).chain(whole.bytes().chain(std::iter::repeat(0)).map(Some));
    for (index, group) in template.groups.iter().enumerate() {
        if index > 0 {
            out.push(if out.last().is_some_and(u8::is_ascii_digit) { b',' } else { b' ' });
        }
        let blank = if group.is_filled { b'0' } else { b' ' };
        out.extend(places.by_ref().take(group.width).map(|place| place.map_or(blank, shown)));
    }
    // The signs move up to the first digit, unless a `$` holds them back.
    if !template.has_currency {
        let blanks = out[digits_start..].iter().take_while(|byte| **byte == b' ').count();
        out[start..digits_start + blanks].rotate_right(blanks);
    }

    if let Some(width) = template.fraction {
        if let Some(last @ b' ') = out[start..].last_mut() {
            *last = b'0';
        }
        out.push(if width > 0 { b'.' } else { b' ' });
        let places = std::iter::repeat_n(b'0', zeros).chain(fraction.bytes()).chain(std::iter::repeat(b'0'));
        out.extend(places.take(width).map(shown));
    }
    let end = start + out[start..].trim_ascii_end().len();
    out.splice(end..end, template.trailing_sign.map_or(&[][..], sign).iter().copied());
}

#[cfg(test)]
mod tests {
    use crate::string::testing::{answer, decimal};

    #[test]
    fn a_number_fills_its_template() {
        for (number, template, expected) in [
            ("0", "9", " "),
            ("0.5", "99.99", " 0.50"),
            ("-0.5", "S9.9", " -.5"),
            ("5", "9,099", "  005"),
            ("1005", "99,999", " 1,005"),
            ("-5", "MI9,999", "    -5"),
            ("-5", "S$999", "-$  5"),
            ("-5", "99.PR", " <5> "),
            ("5", "999PR", "  5  "),
            ("1.50", "9.9", "1.5"),
            ("1.55", "9.9", "#.#"),
            ("1234.5", "9,99.9", "# ##.#"),
        ] {
            assert_eq!(answer!(to_char(decimal(number), template)), expected, "{number} {template}");
        }
    }

    #[test]
    fn bytes_take_one_of_three_formats() {
        assert_eq!(answer!(to_varchar(&b"t"[..], "HEX")), "74");
        assert_eq!(answer!(to_char(&b"t"[..], "utf8")), "INVALID_PARAMETER_VALUE.BINARY_FORMAT");
    }
}
