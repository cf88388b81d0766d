//! Exact decimal numbers of up to 38 digits.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::io::Write;

use arrow_buffer::i256;

use crate::{DataType, Result, bail, text};

/// `DECIMAL(precision, scale)`: `precision` digits, of which `scale` follow the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecimalType {
    /// At most [`MAX_PRECISION`](Self::MAX_PRECISION).
    pub precision: u8,
    /// At most `precision`.
    pub scale: u8,
}

impl DecimalType {
    /// Every number of this many digits fits in an `i128`.
    pub const MAX_PRECISION: u8 = 38;
    /// What a bare `DECIMAL` means.
    pub const USER_DEFAULT: DecimalType = DecimalType { precision: 10, scale: 0 };
    /// What a value of unknown size is given.
    pub const SYSTEM_DEFAULT: DecimalType = DecimalType { precision: 38, scale: 18 };

    /// Checks a precision and a scale that a user wrote.
    pub fn new(precision: u32, scale: u32) -> Result<DecimalType> {
        if scale > precision {
            bail!(
                "DECIMAL_SCALE_EXCEEDS_PRECISION",
                "DECIMAL({precision},{scale}) has more fraction digits than digits."
            );
        }
        if precision > 38 {
            bail!(
                "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                "A decimal has at most 38 digits, not {precision}."
            );
        }
        if precision == 0 {
            bail!("INVALID_DECIMAL_TYPE", "A decimal needs at least one digit.");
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
        self.check(match value.scale.cmp(&self.scale) {
            Ordering::Equal => value.unscaled,
            Ordering::Less => {
                Decimal::product(value.unscaled, Decimal::power_of_ten(self.scale - value.scale))?
            }
            Ordering::Greater => {
                Decimal::quotient(value.unscaled, Decimal::power_of_ten(value.scale - self.scale))
            }
        })
    }

    /// The unscaled form of a double. It converts as the digits that it prints as, so 1.005 rounds up, although
    /// the double is a little less. `None` if it is too large, or no number.
    #[inline]
    pub fn fit_double(self, value: f64) -> Option<i128> {
        let unit = Decimal::power_of_ten(self.scale.min(18)) as i64 as f64;
        let scaled = value.abs() * unit;
        if self.scale <= 18 && scaled < 1e14 {
            // The next half has at most 15 digits, so the double that is nearest to it prints as exactly that.
            let below = scaled as i64;
            let rounded = below + i64::from(value.abs() >= (below as f64 + 0.5) / unit);
            return self.check(if value < 0.0 { -rounded } else { rounded }.into());
        }
        self.parse(&text::render(|out| text::write_double(out, value)))?
    }

    /// The unscaled value nearest to `dividend / divisor`, with halves away from zero. `None` if it is too large.
    pub fn fit_quotient(self, dividend: i256, divisor: i256) -> Option<i128> {
        let quotient = dividend.checked_div(divisor)?;
        let remainder = dividend.checked_rem(divisor)?;
        let rounds_up = remainder.wrapping_abs() >= divisor.wrapping_abs() - remainder.wrapping_abs();
        let step = if rounds_up { dividend.signum() * divisor.signum() } else { i256::ZERO };
        self.check((quotient + step).to_i128()?)
    }
}

/// The number `unscaled / 10^scale`. It displays in plain notation, with `scale` fraction digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// The digits without the point: 150 for 1.50.
    pub unscaled: i128,
    /// How many of them follow the point: 2 for 1.50.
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

    /// `a * b`, unless that overflows. Most decimals fit 64 bits, and then one instruction does it.
    #[inline]
    pub fn product(a: i128, b: i128) -> Option<i128> {
        match (i64::try_from(a), i64::try_from(b)) {
            (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
            _ => a.checked_mul(b),
        }
    }

    /// The whole number nearest to `dividend / divisor`, with halves away from zero. The divisor is not zero.
    #[inline]
    pub fn quotient(dividend: i128, divisor: i128) -> i128 {
        let (a, b) = (dividend.unsigned_abs(), divisor.unsigned_abs());
        let nearest = match (u64::try_from(a + b / 2), u64::try_from(b)) {
            (Ok(raised), Ok(b)) => (raised / b).into(),
            _ => ((a + b / 2) / b) as i128,
        };
        if (dividend < 0) == (divisor < 0) { nearest } else { nearest.wrapping_neg() }
    }

    /// The narrowest type that holds this number.
    pub fn data_type(self) -> DecimalType {
        let digits = self.unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1;
        DecimalType { precision: digits.max(self.scale), scale: self.scale }
    }

    /// The nearest double.
    #[inline]
    pub fn to_f64(self) -> f64 {
        // One division is exact only while both of its operands are.
        if self.unscaled.unsigned_abs() < 1 << 53 && self.scale <= 18 {
            return self.unscaled as i64 as f64 / Decimal::power_of_ten(self.scale) as i64 as f64;
        }
        let mut text = [0; 48];
        let mut rest = &mut text[..];
        let _ = write!(rest, "{}e-{}", itoa::Buffer::new().format(self.unscaled), self.scale);
        let length = 48 - rest.len();
        String::from_utf8_lossy(&text[..length]).parse().expect("a decimal's text is a valid double")
    }

    /// The nearest float.
    #[inline]
    pub fn to_f32(self) -> f32 {
        // Rounding twice goes wrong only if the double lies exactly halfway between two floats.
        let double = self.to_f64();
        if double.to_bits().trailing_zeros() == 28 || !(double as f32).is_normal() && self.unscaled != 0 {
            return self.to_string().parse().expect("a decimal's text is a valid float");
        }
        double as f32
    }

    /// The whole part.
    #[inline]
    pub fn truncated(self) -> i128 {
        let unit = Decimal::power_of_ten(self.scale);
        match (i64::try_from(self.unscaled), i64::try_from(unit)) {
            (Ok(unscaled), Ok(unit)) => (unscaled / unit).into(),
            _ => self.unscaled / unit,
        }
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::render(|out| text::write_decimal(out, *self)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MONEY: DecimalType = DecimalType { precision: 5, scale: 2 };

    #[test]
    fn rescaling_rounds_and_checks_the_range() {
        assert_eq!(MONEY.fit(Decimal { unscaled: -12345, scale: 3 }), Some(-1235));
        assert_eq!(MONEY.fit(Decimal { unscaled: 1000, scale: 0 }), None);
        assert_eq!(MONEY.fit_quotient(i256::from(-7), i256::from(2)), Some(-4));
        assert_eq!(Decimal::parse_exact("16777217.000000001").map(Decimal::to_f32), Some(16777218.0));
        assert_eq!(
            [1.005, -0.125, 999.995, f64::NAN].map(|value| MONEY.fit_double(value)),
            [Some(101), Some(-13), None, None]
        );
    }
}
