//! Reading a decimal by a [`Template`].

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Expr, Function, Nulls};
use catalyst_types::{DataType, Decimal, DecimalType, Error, Result};

use super::template::{Sign, Template};
use crate::describe::*;
use crate::string::characters::digit;

pub(super) static TO_NUMBER: Function = reading("to_number", |call| bind(call, true)).doc(
    "Reads a decimal by a template of `0`, `9`, `.`, `,`, `$`, `S`, `MI` and `PR`.",
    "to_number('<$1,250.5>', '$9,999.99PR')",
    "-1250.50",
);

pub(super) static TRY_TO_NUMBER: Function = reading("try_to_number", |call| bind(call, false))
    .with_nulls(Nulls::PropagateOrProduce)
    .doc("As `to_number`, but text that does not fit gives NULL.", "try_to_number('7', '00')", "NULL");

const fn reading(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[STRING, STRING], decimal_type, Body::Scalar(bind))
}

fn decimal_type(args: &[Expr]) -> Result<DataType> {
    let Some(template) = Template::of_call(args)? else {
        return Ok(DataType::Decimal(DecimalType::USER_DEFAULT));
    };
    let scale = template.scale() as u32;
    DecimalType::new(template.whole_digits() as u32 + scale, scale).map(DataType::Decimal)
}

fn bind(call: &Binding, must_fit: bool) -> Bound {
    let template = Template::of_call(call.args)?;
    call.kernel::<(Text, Text), _>(move |(text, written)| {
        match template.as_ref().and_then(|template| read(template, text)) {
            None if must_fit => {
                let message = format!("'{text}' does not fit the number format '{written}'.");
                Err(Error::new("INVALID_FORMAT.MISMATCH_INPUT", message))
            }
            unscaled => Ok(unscaled),
        }
    })
}

/// White space may stand among the digits, but not outside the signs.
fn read(template: &Template, mut text: &str) -> Option<i128> {
    let mut is_negative = false;
    if template.trailing_sign == Some(Sign::Brackets)
        && let Some(inside) = text.strip_prefix('<')
    {
        (text, is_negative) = (inside.strip_suffix('>')?, true);
    }
    let mut without_sign = |text, sign: Option<Sign>, strip: fn(&str, char) -> Option<&str>| match sign {
        Some(Sign::Either | Sign::Minus) if let Some(rest) = strip(text, '-') => {
            is_negative = !is_negative;
            rest
        }
        Some(Sign::Either) => strip(text, '+').unwrap_or(text),
        _ => text,
    };
    text = without_sign(text, template.leading_sign, |text, sign| text.strip_prefix(sign));
    text = without_sign(text, template.trailing_sign, |text, sign| text.strip_suffix(sign));
    if template.has_currency {
        text = text.strip_prefix('$')?;
    }
    let (whole, fraction) =
        text.split_once('.').filter(|_| template.fraction.is_some()).unwrap_or((text, ""));
    let magnitude = unscaled(template, whole, fraction)?;
    Some(if is_negative { -magnitude } else { magnitude })
}

/// Groups are paired from the right, so leading ones may be missing, unless they must be filled.
fn unscaled(template: &Template, whole: &str, fraction: &str) -> Option<i128> {
    let (mut value, mut all_digits) = (0i128, 0);
    let mut append = |text: &str, most: usize| {
        let mut count = 0;
        for character in text.chars().filter(|next| !next.is_whitespace()) {
            count = Some(count + 1).filter(|count| *count <= most)?;
            value = value * 10 + i128::from(digit(character)?);
        }
        all_digits += count;
        Some(count)
    };
    // With no place for a digit, there is none for white space either.
    if (template.whole_digits() == 0 && !whole.is_empty()) || (template.scale() == 0 && !fraction.is_empty())
    {
        return None;
    }
    let missing = template.groups.len().checked_sub(whole.split(',').count())?;
    for (group, text) in template.groups.iter().zip(std::iter::repeat_n("", missing).chain(whole.split(',')))
    {
        append(text, group.width).filter(|count| !group.is_filled || *count == group.width)?;
    }
    let unwritten = template.scale() - append(fraction, template.scale())?;
    (all_digits > 0).then(|| value * Decimal::power_of_ten(unwritten as u8))
}

#[cfg(test)]
mod tests {
    use crate::string::testing::answer;

    #[test]
    fn text_must_fit_its_template() {
        for (text, template, expected) in [
            ("1 2", "00", "12"),
            ("1", "9,999.00", "1.00"),
            (".1-", "9.9MI", "-0.1"),
            ("<-1>", "S9PR", "1"),
            ("1000", "9,999", "NULL"),
            ("1", "9,099", "NULL"),
            ("1.10", "9.9", "NULL"),
            ("+1", "MI9", "NULL"),
            (" $1", "$9", "NULL"),
            (".", "9.9", "NULL"),
        ] {
            assert_eq!(answer!(try_to_number(text, template)), expected, "{text}");
        }
        assert_eq!(answer!(to_number("1.", "9")), "INVALID_FORMAT.MISMATCH_INPUT");
    }
}
