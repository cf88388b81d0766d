//! A number as decimal digits, to be rounded and laid out.

use catalyst_types::text::{render, write_double};
use smallvec::SmallVec;

/// The magnitude `0.digits × 10^point`. The digits neither start nor end with a zero, so zero has none.
pub(super) struct Digits {
    digits: SmallVec<[u8; 32]>,
    pub point: i64,
}

/// Which way to round when exactly halfway.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    Up,
    ToEven,
}

impl Digits {
    pub fn of_decimal(unscaled: i128, scale: u8) -> Digits {
        Digits::new(itoa::Buffer::new().format(unscaled.unsigned_abs()), "", -i64::from(scale))
    }

    /// The digits that a finite double is printed with. Java pads these with zeros rather than show more.
    pub fn of_double(value: f64) -> Digits {
        Digits::parse(&render(|out| write_double(out, value.abs())))
    }

    /// Every digit of a finite double, which shows that 0.15 is a little less than that.
    pub fn exactly(value: f64) -> Digits {
        Digits::parse(&format!("{:.767E}", value.abs()))
    }

    fn parse(text: &str) -> Digits {
        let (mantissa, exponent) = text.split_once('E').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        Digits::new(whole, fraction, exponent.parse().unwrap_or(0))
    }

    fn new(whole: &str, fraction: &str, exponent: i64) -> Digits {
        let digits: SmallVec<_> =
            whole.bytes().chain(fraction.bytes()).skip_while(|digit| *digit == b'0').collect();
        let mut number = Digits { point: digits.len() as i64 - fraction.len() as i64 + exponent, digits };
        number.drop_final(b'0');
        number
    }

    fn drop_final(&mut self, digit: u8) {
        self.digits.truncate(self.digits.iter().rposition(|kept| *kept != digit).map_or(0, |last| last + 1));
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// How many significant digits it has.
    pub fn count(&self) -> i64 {
        self.digits.len() as i64
    }

    /// Whether it lies halfway between two numbers of `kept` significant digits.
    pub fn is_tie(&self, kept: i64) -> bool {
        self.count() == kept + 1 && self.digits.last() == Some(&b'5')
    }

    /// Keeps so many significant digits.
    pub fn round(&mut self, kept: i64, tie: Tie) {
        let stays_even = tie == Tie::ToEven && self.is_tie(kept) && self.at(kept - 1).is_multiple_of(2);
        let goes_up = self.at(kept) >= b'5' && !stays_even;
        self.digits.truncate(kept.max(0) as usize);
        self.drop_final(if goes_up { b'9' } else { b'0' });
        match self.digits.last_mut() {
            _ if !goes_up => {}
            Some(last) => *last += 1,
            None => {
                self.digits.push(b'1');
                self.point += 1;
            }
        }
    }

    /// The digit at `index`. Zeros stretch out on both sides of the significant ones.
    fn at(&self, index: i64) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index).copied()).unwrap_or(b'0')
    }

    /// Appends the digits before the point, at least `fewest` of them, with a comma between groups of that size.
    pub fn write_whole(&self, fewest: i64, group: Option<i64>, out: &mut Vec<u8>) {
        let width = if self.is_zero() { fewest } else { self.point.max(fewest) };
        for left in (0..width).rev() {
            out.push(self.at(self.point - 1 - left));
            if left > 0 && group.is_some_and(|group| left % group == 0) {
                out.push(b',');
            }
        }
    }

    /// Appends so many digits after the point.
    pub fn write_fraction(&self, width: i64, out: &mut Vec<u8>) {
        out.extend((self.point..self.point + width).map(|index| self.at(index)));
    }
}
