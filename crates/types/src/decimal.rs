//! Exact decimal numbers of up to 38 digits.

use std::fmt::{self, Display};

use arrow_buffer::i256;

use crate::{DataType, Result, bail, text};

/// `DECIMAL(precision, scale)`: `precision` digits, of which `scale` follow the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecimalType {
    pub precision: u8,
    pub scale: u8,
}

impl DecimalType {
    pub const MAX_PRECISION: u8 = 38;
    /// What a bare `DECIMAL` means.
    pub const USER_DEFAULT: DecimalType = DecimalType { precision: 10, scale: 0 };
    /// What a value of unknown size is given.
    pub const SYSTEM_DEFAULT: DecimalType = DecimalType { precision: 38, scale: 18 };

    /// Checks a precision and a scale that a user wrote.
    pub fn new(precision: u32, scale: u32) -> Result<DecimalType> {
        if precision > 38 {
            bail!(
                "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                "A decimal has at most 38 digits, not {precision}."
            );
        }
        if scale > precision || precision == 0 {
            bail!(
                "INVALID_DECIMAL_TYPE",
                "DECIMAL({precision},{scale}) needs a positive precision, no less than its scale."
            );
        }
        Ok(DecimalType { precision: precision as u8, scale: scale as u8 })
    }

    /// Caps both numbers at 38.
    pub fn bounded(precision: u8, scale: u8) -> DecimalType {
        DecimalType { precision: precision.min(38), scale: scale.min(38) }
    }

    /// The type of an arithmetic result. Past 38 digits, fraction digits are given up to keep the whole ones,
    /// but six are always kept.
    pub fn adjusted(precision: u8, scale: u8) -> DecimalType {
        if precision <= 38 {
            return DecimalType { precision, scale };
        }
        DecimalType { precision: 38, scale: 38u8.saturating_sub(precision - scale).max(scale.min(6)) }
    }

    /// The narrowest decimal type that stands in for a numeric type.
    pub fn holding(data_type: &DataType) -> Option<DecimalType> {
        let (precision, scale) = match data_type {
            DataType::Byte => (3, 0),
            DataType::Short => (5, 0),
            DataType::Int => (10, 0),
            DataType::Long => (20, 0),
            DataType::Float => (14, 7),
            DataType::Double => (30, 15),
            DataType::Decimal(decimal) => return Some(*decimal),
            _ => return None,
        };
        Some(DecimalType { precision, scale })
    }

    /// A type for the values of both. Past 38 digits, fraction digits are given up.
    pub fn wider(self, other: DecimalType) -> DecimalType {
        let whole = self.whole_digits().max(other.whole_digits());
        let scale = self.scale.max(other.scale).min(38 - whole);
        DecimalType { precision: whole + scale, scale }
    }

    /// The digits before the point.
    pub fn whole_digits(self) -> u8 {
        self.precision - self.scale
    }

    /// Whether every unscaled value fits in 64 bits.
    pub fn fits_long(self) -> bool {
        self.precision <= 18
    }

    /// Passes an unscaled value through if it has no more digits than this type.
    #[inline]
    pub fn check(self, unscaled: i128) -> Option<i128> {
        (unscaled.unsigned_abs() < Decimal::power_of_ten(self.precision) as u128).then_some(unscaled)
    }

    /// The unscaled form of `value` in this type, rounded half away from zero. `None` if it is too large.
    #[inline]
    pub fn fit(self, value: Decimal) -> Option<i128> {
        if value.scale <= self.scale {
            return self.check(value.unscaled.checked_mul(Decimal::power_of_ten(self.scale - value.scale))?);
        }
        let divisor = Decimal::power_of_ten(value.scale - self.scale);
        let rounds_up = (value.unscaled % divisor).abs() >= divisor / 2;
        self.check(value.unscaled / divisor + if rounds_up { value.unscaled.signum() } else { 0 })
    }

    /// The unscaled value nearest to `dividend / divisor`, with halves away from zero. `None` if it is too large.
    pub fn fit_quotient(self, dividend: i256, divisor: i256) -> Option<i128> {
        let (quotient, remainder) = (dividend.checked_div(divisor)?, dividend.checked_rem(divisor)?);
        let rounds_up = remainder.wrapping_abs() >= divisor.wrapping_abs() - remainder.wrapping_abs();
        let step = if rounds_up { dividend.signum() * divisor.signum() } else { i256::ZERO };
        self.check((quotient + step).to_i128()?)
    }

    /// Reads text such as `-12.5` or `1.25e3` as an unscaled value of this type, rounding half away from zero.
    /// The outer `None` means that it is no number, the inner that it is too large.
    pub fn parse(self, text: &str) -> Option<Option<i128>> {
        let number = Digits::parse(text)?;
        let kept = number.whole.len() as i64 + number.exponent + i64::from(self.scale);
        let mut digits = number.digits();
        let mut unscaled = Some(0i128);
        // Zeros are appended once the digits run out. 39 of them overflow any value but zero.
        for _ in 0..kept.min((number.whole.len() + number.fraction.len() + 39) as i64) {
            let digit = digits.next().unwrap_or(0);
            unscaled = unscaled.and_then(|value| value.checked_mul(10)?.checked_add(digit));
        }
        let rounding = i128::from(kept >= 0 && digits.next().is_some_and(|digit| digit >= 5));
        let magnitude = unscaled.and_then(|value| self.check(value.checked_add(rounding)?));
        Some(magnitude.map(|value| if number.negative { -value } else { value }))
    }
}

/// The number `unscaled / 10^scale`. It displays in plain notation, with `scale` fraction digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub unscaled: i128,
    pub scale: u8,
}

impl Decimal {
    /// `10^exponent`, for an exponent of at most 38.
    #[inline]
    pub fn power_of_ten(exponent: u8) -> i128 {
        static POWERS: [i128; 39] = {
            let (mut powers, mut index) = ([1; 39], 1);
            while index < 39 {
                powers[index] = powers[index - 1] * 10;
                index += 1;
            }
            powers
        };
        POWERS[usize::from(exponent)]
    }

    /// Reads a number with exactly the fraction digits that it was written with, as a SQL literal is.
    /// `None` if it is no number, or needs more than 38 digits.
    pub fn parse_exact(text: &str) -> Option<Decimal> {
        let number = Digits::parse(text)?;
        let scale = u8::try_from((number.fraction.len() as i64 - number.exponent).max(0)).ok()?;
        let unscaled = DecimalType::new(38, scale.into()).ok()?.parse(text)??;
        Some(Decimal { unscaled, scale })
    }

    /// The narrowest type that holds this number.
    pub fn data_type(self) -> DecimalType {
        let digits = self.unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1;
        DecimalType { precision: digits.max(self.scale), scale: self.scale }
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        // One division is exact only while both of its operands are.
        if self.unscaled.unsigned_abs() < 1 << 53 && self.scale <= 22 {
            return self.unscaled as i64 as f64 / Decimal::power_of_ten(self.scale) as f64;
        }
        self.to_string().parse().expect("a decimal's text is a valid double")
    }

    /// The whole part.
    pub fn truncated(self) -> i128 {
        self.unscaled / Decimal::power_of_ten(self.scale)
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::render(|out| text::write_decimal(out, *self)))
    }
}

/// The pieces of a number's text.
struct Digits<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Digits<'a> {
    fn parse(text: &'a str) -> Option<Digits<'a>> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?.into()),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let valid = whole.len() + fraction.len() > 0
            && whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit());
        valid.then_some(Digits { negative: text.starts_with('-'), whole, fraction, exponent })
    }

    fn digits(&self) -> impl Iterator<Item = i128> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|digit| i128::from(digit - b'0'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MONEY: DecimalType = DecimalType { precision: 5, scale: 2 };

    #[test]
    fn text_is_rounded_half_away_from_zero() {
        for (text, unscaled) in
            [("1.005", 101), ("-1.005", -101), (".004", 0), ("5e-3", 1), ("1.2E2", 12000), ("0e999999", 0)]
        {
            assert_eq!(MONEY.parse(text), Some(Some(unscaled)), "{text}");
        }
        assert_eq!(MONEY.parse("999.995"), Some(None));
        assert_eq!(MONEY.parse("1e999999"), Some(None));
        assert_eq!(["", ".", "1,5", "1e", "--1"].map(|text| MONEY.parse(text)), [None; 5]);
    }

    #[test]
    fn a_literal_keeps_its_digits() {
        let literal =
            |text| Decimal::parse_exact(text).map(|value| (value.to_string(), value.data_type().precision));
        assert_eq!(literal("12.50"), Some(("12.50".into(), 4)));
        assert_eq!(literal("-0.001"), Some(("-0.001".into(), 3)));
        assert_eq!(literal("1.5e3"), Some(("1500".into(), 4)));
        assert_eq!(literal("1e39"), None);
    }

    #[test]
    fn rescaling_rounds_and_checks_the_range() {
        assert_eq!(MONEY.fit(Decimal { unscaled: -12345, scale: 3 }), Some(-1235));
        assert_eq!(MONEY.fit(Decimal { unscaled: 1000, scale: 0 }), None);
        assert_eq!(MONEY.fit_quotient(i256::from(-7), i256::from(2)), Some(-4));
    }
}
