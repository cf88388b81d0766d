//! The two ANSI interval types: a count of months, and a count of microseconds.

use std::fmt::{self, Display, Write};
use std::str::FromStr;

use crate::DataType;
use crate::time::{MICROS_PER_DAY, MICROS_PER_SECOND};

/// A unit that an interval is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntervalField {
    /// 12 months.
    Year,
    /// The smallest unit of a year-month interval. It is no fixed number of days.
    Month,
    /// Always 24 hours.
    Day,
    /// 60 minutes.
    Hour,
    /// 60 seconds.
    Minute,
    /// The only unit with a fraction, of up to six digits.
    Second,
}

use IntervalField::*;

const FIELDS: [IntervalField; 6] = [Year, Month, Day, Hour, Minute, Second];

impl IntervalField {
    /// One of this unit, in months for years and months, and in microseconds for the others.
    pub fn size(self) -> i64 {
        match self {
            Year => 12,
            Month => 1,
            Day => MICROS_PER_DAY,
            Hour => 3600 * MICROS_PER_SECOND,
            Minute => 60 * MICROS_PER_SECOND,
            Second => MICROS_PER_SECOND,
        }
    }
}

impl Display for IntervalField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

impl FromStr for IntervalField {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        FIELDS.into_iter().find(|field| field.to_string().eq_ignore_ascii_case(name)).ok_or(())
    }
}

/// The units of an interval type, such as `DAY TO SECOND`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntervalRange {
    /// The largest unit.
    pub start: IntervalField,
    /// The smallest unit, which is `start` again in a type such as `INTERVAL DAY`.
    pub end: IntervalField,
}

impl IntervalRange {
    /// The range that holds every year-month interval.
    pub const YEAR_TO_MONTH: IntervalRange = IntervalRange { start: Year, end: Month };
    /// The range that holds every day-time interval.
    pub const DAY_TO_SECOND: IntervalRange = IntervalRange { start: Day, end: Second };

    /// `None` if the units are in the wrong order, or mix months with days.
    pub fn new(start: IntervalField, end: IntervalField) -> Option<IntervalRange> {
        (start <= end && (start <= Month) == (end <= Month)).then_some(IntervalRange { start, end })
    }

    /// The interval type with these units.
    pub fn data_type(self) -> DataType {
        if self.end <= Month { DataType::YearMonthInterval(self) } else { DataType::DayTimeInterval(self) }
    }

    /// The units that cover both ranges, which must be of the same kind.
    pub fn wider(self, other: IntervalRange) -> IntervalRange {
        IntervalRange { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// An amount as a SQL literal, such as `INTERVAL '1 02:03' DAY TO MINUTE`.
    pub fn literal(self, amount: i64) -> String {
        format!("INTERVAL '{}' {self}", self.digits(amount))
    }

    /// An amount as Hive prints it: `1-2`, or `1 02:03:04.500000000`.
    pub(crate) fn hive_text(self, amount: i64) -> String {
        // A cast from a decimal can leave a part of the last unit, which only seconds show.
        let amount = if self.end == Second { amount } else { amount - amount % self.end.size() };
        if self.end <= Month {
            return IntervalRange::YEAR_TO_MONTH.digits(amount);
        }
        let digits = IntervalRange::DAY_TO_SECOND.digits(amount);
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        format!("{whole}.{fraction:0<9}")
    }

    /// Reads `1-2` or `-1 02:03:04.5`, which has one number for each unit, as months or microseconds.
    pub fn parse(self, text: &str) -> Option<i128> {
        let number =
            |digits: &str| digits.parse::<u64>().ok().filter(|_| !digits.starts_with('+')).map(i128::from);
        let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
        let mut sum = 0;
        if let Some((whole, fraction)) = rest.split_once('.').filter(|_| self.end == Second) {
            number(fraction).filter(|_| fraction.len() <= 9)?;
            (rest, sum) = (whole, number(&format!("{fraction:0<6.6}"))?);
        }
        for (field, separator, limit) in
            [(Second, ':', 60), (Minute, ':', 60), (Hour, ' ', 24), (Month, '-', 12)]
        {
            if self.start < field && field <= self.end {
                let digits;
                (rest, digits) = rest.rsplit_once(separator)?;
                sum += number(digits)
                    .filter(|count| *count < limit && (field == Month || digits.len() <= 2))?
                    * i128::from(field.size());
            }
        }
        sum += number(rest)? * i128::from(self.start.size());
        Some(if text.starts_with('-') { -sum } else { sum })
    }

    /// Reads `1-2`, or the whole literal `INTERVAL '1-2' YEAR TO MONTH`. Its units must be these.
    pub fn parse_literal(self, text: &str) -> Option<i128> {
        let text = crate::text::trim(text).to_ascii_uppercase();
        let Some(literal) = text.strip_prefix("INTERVAL ") else { return self.parse(&text) };
        let (sign, rest) = literal.split_once('\'')?;
        let (digits, units) = rest.split_once("' ")?;
        let sign = match sign.trim_start() {
            "" | "+" => 1,
            "-" => -1,
            _ => return None,
        };
        let has_units = units.split_whitespace().eq(self.to_string().split(' '));
        Some(sign * self.parse(digits).filter(|_| has_units)?)
    }

    fn digits(self, amount: i64) -> String {
        let mut text = String::from(if amount < 0 { "-" } else { "" });
        let mut rest = amount.unsigned_abs();
        for field in FIELDS.into_iter().filter(|field| (self.start..=self.end).contains(field)) {
            let separator = match field {
                _ if field == self.start => "",
                Month => "-",
                Hour => " ",
                _ => ":",
            };
            let width = if field >= Hour { 2 } else { 1 };
            let _ = write!(text, "{separator}{:0width$}", rest / field.size() as u64);
            rest %= field.size() as u64;
        }
        if self.end == Second && rest > 0 {
            text += format!(".{rest:06}").trim_end_matches('0');
        }
        text
    }
}

impl Display for IntervalRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.start == self.end { self.start.fmt(f) } else { write!(f, "{} TO {}", self.start, self.end) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_print_in_their_own_units() {
        let amount = -(Day.size() + 2 * Hour.size() + 4_500_000);
        assert_eq!(IntervalRange::DAY_TO_SECOND.literal(amount), "INTERVAL '-1 02:00:04.5' DAY TO SECOND");
        assert_eq!(IntervalRange::DAY_TO_SECOND.hive_text(amount), "-1 02:00:04.500000000");
        assert_eq!(IntervalRange::new(Month, Month).unwrap().literal(14), "INTERVAL '14' MONTH");
        assert_eq!(IntervalRange::YEAR_TO_MONTH.hive_text(14), "1-2");
        assert_eq!(IntervalRange::new(Month, Day), None);
    }
}
