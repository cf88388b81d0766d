//! Reads the plainest spellings, such as `-12`, `3.50` and `2024-02-29`, which nearly all fields have.
//!
//! A loop over digits ends at a different place each time, and the processor guesses wrongly where. These take eight
//! bytes as one integer instead, and have no loop. Each gives `None` for any other spelling, right or wrong.

use catalyst_types::DecimalType;
use catalyst_types::time::CivilDate;
use wide::u8x16;

/// How many bytes are looked at, whatever the length of the field.
const WINDOW: usize = 40;
/// So many digits always fit 64 bits, and a `DOUBLE` if there is one fewer.
const MOST_DIGITS: usize = 16;

const POWERS_OF_TEN: [u64; 19] = {
    let (mut powers, mut exponent) = ([1; 19], 1);
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// A short field, and the bytes that happen to follow it.
#[derive(Clone, Copy)]
pub(crate) struct Plain<'a> {
    window: &'a [u8; WINDOW],
    length: usize,
}

/// Digits, and how many of them come after the point.
struct Number {
    is_negative: bool,
    digits: u64,
    scale: usize,
}

impl<'a> Plain<'a> {
    /// The first `length` bytes of `text`.
    #[inline(always)]
    pub fn new(text: &'a [u8], length: usize) -> Option<Plain<'a>> {
        Some(Plain { window: text.first_chunk().filter(|_| length <= MOST_DIGITS)?, length })
    }

    /// Its bytes, the first of them lowest.
    #[inline(always)]
    pub fn bytes(self) -> u128 {
        const MASKS: [u128; MOST_DIGITS + 1] = {
            let (mut masks, mut length) = ([0; MOST_DIGITS + 1], 1);
            while length < masks.len() {
                masks[length] = masks[length - 1] << 8 | 0xff;
                length += 1;
            }
            masks
        };
        u128::from_le_bytes(self.at(0)) & MASKS[self.length]
    }

    #[inline(always)]
    fn at<const N: usize>(self, start: usize) -> [u8; N] {
        self.window[start..].first_chunk().copied().unwrap_or([0; N])
    }

    /// From one to eight digits.
    #[inline(always)]
    fn few_digits(self, start: usize, count: usize) -> Option<u64> {
        eight_digits((u64::from_le_bytes(self.at(start)) ^ each(b'0')) << (64 - 8 * count))
    }

    #[inline(always)]
    fn digits(self, start: usize, end: usize) -> Option<u64> {
        match end.wrapping_sub(start) {
            count @ 1..=8 => self.few_digits(start, count),
            count @ 9..=MOST_DIGITS => {
                Some(self.few_digits(start, count - 8)? * POWERS_OF_TEN[8] + self.few_digits(end - 8, 8)?)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn integer(self) -> Option<i64> {
        let is_negative = self.window[0] == b'-';
        self.digits(is_negative.into(), self.length).map(|digits| signed(is_negative, digits as i64))
    }

    #[inline(always)]
    fn number(self) -> Option<Number> {
        let is_negative = self.window[0] == b'-';
        let points = u8x16::from_array(self.at(0)).simd_eq(u8x16::splat(b'.')).to_bitmask();
        let point = (points | 1 << self.length).trailing_zeros() as usize;
        let whole = self.digits(is_negative.into(), point)?;
        let Some(scale) = self.length.checked_sub(point + 1) else {
            return Some(Number { is_negative, digits: whole, scale: 0 });
        };
        let fraction = self.digits(point + 1, self.length)?;
        Some(Number { is_negative, digits: whole * POWERS_OF_TEN[scale] + fraction, scale })
    }

    /// Both the digits and the power of ten are exact as doubles, so their quotient is rounded correctly.
    #[inline(always)]
    pub fn double(self) -> Option<f64> {
        let Number { is_negative, digits, scale } = self.number().filter(|number| number.digits < 1 << 53)?;
        Some(signed(is_negative, digits as i64 as f64 / POWERS_OF_TEN[scale] as i64 as f64))
    }

    /// The unscaled value, if it needs no rounding.
    #[inline(always)]
    pub fn decimal(self, decimal: DecimalType) -> Option<i128> {
        let Number { is_negative, digits, scale } = self.number()?;
        let factor = POWERS_OF_TEN.get(usize::from(decimal.scale).checked_sub(scale)?)?;
        decimal.check(signed(is_negative, (u128::from(digits) * u128::from(*factor)) as i128))
    }

    #[inline(always)]
    pub fn date(self) -> Option<i32> {
        let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = self.at(0) else { return None };
        let pairs = digit_pairs(u64::from_le_bytes([y0, y1, y2, y3, m0, m1, d0, d1]) ^ each(b'0'));
        let [century, _, year, _, month, _, day, _] = pairs.filter(|_| self.length == 10)?.to_le_bytes();
        CivilDate { year: i32::from(century) * 100 + i32::from(year), month: month.into(), day: day.into() }
            .to_days()
    }
}

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[inline(always)]
fn signed<T: std::ops::Neg<Output = T>>(is_negative: bool, magnitude: T) -> T {
    if is_negative { -magnitude } else { magnitude }
}

/// If each byte is from 0 to 9, joins each two into the lower of them.
#[inline(always)]
fn digit_pairs(digits: u64) -> Option<u64> {
    let is_too_large = (digits.wrapping_add(each(0x7f - 9)) | digits) & each(0x80) != 0;
    (!is_too_large).then(|| (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff)
}

/// The number whose digits are the bytes, the lowest byte first.
#[inline(always)]
fn eight_digits(digits: u64) -> Option<u64> {
    let pairs = digit_pairs(digits)?;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours & 0xffff) * 10_000 + (fours >> 32))
}

#[cfg(test)]
mod tests {
    use catalyst_types::time::parse_date;

    use super::*;

    #[test]
    fn what_is_read_is_what_the_general_parsers_read() {
        let pieces =
            ["", "-", ".", "0", "7", "99", "1234567", "90071992", ":", "é", "2024-", "02-", "29", "e"];
        let (mut texts, mut found) = (vec![String::new()], [0; 4]);
        for _ in 0..4 {
            texts = texts.iter().flat_map(|text| pieces.map(|piece| text.clone() + piece)).collect();
        }
        let decimal = DecimalType { precision: 9, scale: 2 };
        for text in texts {
            let padded = format!("{text}1.{:WINDOW$}", "");
            let Some(plain) = Plain::new(padded.as_bytes(), text.len()) else { continue };
            let agreements = [
                plain.integer().map(|value| Ok(value) == text.parse()),
                plain.double().map(|value| Ok(value.to_bits()) == text.parse().map(f64::to_bits)),
                plain.decimal(decimal).map(|value| Some(Some(value)) == decimal.parse(&text)),
                plain.date().map(|value| Some(value) == parse_date(&text)),
            ];
            assert!(!agreements.contains(&Some(false)), "{text}: {agreements:?}");
            found.iter_mut().zip(agreements).for_each(|(count, it)| *count += usize::from(it.is_some()));
        }
        assert!(!found.contains(&0), "{found:?}");
    }
}
