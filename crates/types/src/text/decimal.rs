//! Reads decimals from text, exactly, however many digits it has.

use crate::{Decimal, DecimalType};

impl DecimalType {
    /// Reads text such as `-12.5` or `1.25e3` as an unscaled value of this type, rounding half away from zero.
    /// The outer `None` means that it is no number, the inner that it is too large.
    #[inline]
    pub fn parse(self, text: &str) -> Option<Option<i128>> {
        Decimal::parse_short(text).map(|value| self.fit(value)).or_else(|| self.parse_any(text))
    }

    fn parse_any(self, text: &str) -> Option<Option<i128>> {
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

impl Decimal {
    /// Reads the usual kind of number in one pass: at most 18 digits, and no exponent.
    #[inline]
    fn parse_short(text: &str) -> Option<Decimal> {
        let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
        if digits.len() > 18 || !digits.first()?.is_ascii_digit() {
            return None;
        }
        let (mut magnitude, mut scale) = (0i64, None);
        for (position, byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => magnitude = magnitude * 10 + i64::from(byte - b'0'),
                b'.' if scale.is_none() => scale = Some((digits.len() - position - 1) as u8),
                _ => return None,
            }
        }
        let unscaled = if digits.len() < text.len() { -magnitude } else { magnitude };
        Some(Decimal { unscaled: unscaled.into(), scale: scale.unwrap_or(0) })
    }

    /// Reads a number with exactly the fraction digits that it was written with, as a SQL literal is.
    /// `None` if it is no number, or needs more than 38 digits.
    pub fn parse_exact(text: &str) -> Option<Decimal> {
        let number = Digits::parse(text)?;
        let scale = u8::try_from((number.fraction.len() as i64 - number.exponent).max(0)).ok()?;
        let unscaled = DecimalType::new(38, scale.into()).ok()?.parse(text)??;
        Some(Decimal { unscaled, scale })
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
    use crate::text;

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

    proptest::proptest! {
        #[test]
        fn the_short_cuts_agree_with_the_long_way(unscaled: i64, shift in 0..60u32, written in 0..12u8, scale in 0..24u8) {
            let value = Decimal { unscaled: i128::from(unscaled) >> shift, scale: written };
            let to = DecimalType { precision: 30, scale };
            let text = value.to_string();
            assert_eq!(to.parse(&text), to.parse_any(&text));
            assert_eq!(Ok(value.to_f64()), text.parse());
            let printed = text::render(|out| text::write_double(out, value.to_f64()));
            assert_eq!(Some(to.fit_double(value.to_f64())), to.parse_any(&printed));
        }
    }
}
