//! Spans of time written as amounts of units, such as `1 month - 2.5 seconds`.

use std::fmt::{self, Display};

use crate::IntervalField::{self, *};

/// A value of the type `INTERVAL` with no units. Months, days and time are kept apart, since months differ in
/// length, and so do days where the clocks change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CalendarInterval {
    /// A year counts as 12.
    pub months: i32,
    /// A week counts as 7.
    pub days: i32,
    /// Hours and all smaller units. They never carry over into days.
    pub micros: i64,
}

impl CalendarInterval {
    /// Reads `[interval] 1 year 2 days ...`.
    pub fn parse(text: &str) -> Option<CalendarInterval> {
        UnitAmount::list(text)?.into_iter().try_fold(CalendarInterval::default(), |sum, part| {
            let mut term = CalendarInterval::default();
            match part.field {
                Year | Month => term.months = part.amount.try_into().ok()?,
                Day => term.days = (part.amount / i128::from(Day.size())).try_into().ok()?,
                _ => term.micros = part.amount.try_into().ok()?,
            }
            sum.checked_add(term)
        })
    }

    /// The sum of each of the three parts, unless one overflows.
    pub fn checked_add(self, other: CalendarInterval) -> Option<CalendarInterval> {
        Some(CalendarInterval {
            months: self.months.checked_add(other.months)?,
            days: self.days.checked_add(other.days)?,
            micros: self.micros.checked_add(other.micros)?,
        })
    }

    /// The opposite of each of the three parts, unless one overflows.
    pub fn checked_neg(self) -> Option<CalendarInterval> {
        Some(CalendarInterval {
            months: self.months.checked_neg()?,
            days: self.days.checked_neg()?,
            micros: self.micros.checked_neg()?,
        })
    }
}

impl Display for CalendarInterval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (months, micros) = (i64::from(self.months), self.micros);
        let whole = [
            (months / 12, "years"),
            (months % 12, "months"),
            (self.days.into(), "days"),
            (micros / Hour.size(), "hours"),
            (micros % Hour.size() / Minute.size(), "minutes"),
        ];
        let mut parts: Vec<_> = whole
            .iter()
            .filter(|(count, _)| *count != 0)
            .map(|(count, unit)| format!("{count} {unit}"))
            .collect();
        let rest = micros % Minute.size();
        if rest != 0 || parts.is_empty() {
            let seconds = crate::Decimal { unscaled: rest.into(), scale: 6 }.to_string();
            parts.push(format!("{} seconds", seconds.trim_end_matches('0').trim_end_matches('.')));
        }
        f.write_str(&parts.join(" "))
    }
}

/// So many of one unit, such as `-3 weeks`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitAmount {
    /// The field that the unit counts as: weeks are days, and milliseconds are seconds.
    pub field: IntervalField,
    /// In months or in microseconds, as the field is.
    pub amount: i128,
}

impl UnitAmount {
    /// Reads a signed `number` of `unit`. Only seconds can have a fraction, and it is cut to microseconds.
    pub fn new(number: &str, unit: &str) -> Option<UnitAmount> {
        let unit = unit.to_ascii_lowercase();
        let (field, size) = match unit.strip_suffix('s').unwrap_or(&unit) {
            "week" => (Day, 7 * Day.size()),
            "millisecond" => (Second, 1000),
            "microsecond" => (Second, 1),
            field => field.parse().ok().map(|field: IntervalField| (field, field.size()))?,
        };
        let digits = number.strip_prefix(['+', '-']).unwrap_or(number).trim_start_matches(is_blank);
        let (whole, fraction) =
            digits.split_once('.').filter(|_| size == Second.size()).unwrap_or((digits, ""));
        let is_number = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        if !is_number || fraction.len() > 9 || whole.len() + fraction.len() == 0 {
            return None;
        }
        let micros: i128 = format!("{fraction:0<6.6}").parse().ok()?;
        let amount = i128::from(format!("0{whole}").parse::<u64>().ok()?) * i128::from(size) + micros;
        Some(UnitAmount { field, amount: if number.starts_with('-') { -amount } else { amount } })
    }

    /// Reads `[interval] 1 day - 2 hours`, which has at least one amount.
    pub fn list(text: &str) -> Option<Vec<UnitAmount>> {
        let mut words = text.split(is_blank).filter(|word| !word.is_empty()).peekable();
        words.next_if(|word| word.eq_ignore_ascii_case("interval"));
        let mut amounts = Vec::new();
        while amounts.is_empty() || words.peek().is_some() {
            let sign = words.next_if(|word| matches!(*word, "+" | "-")).unwrap_or_default();
            amounts.push(UnitAmount::new(&format!("{sign}{}", words.next()?), words.next()?)?);
        }
        Some(amounts)
    }
}

fn is_blank(character: char) -> bool {
    character <= ' '
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_summed_within_each_part() {
        let read = |text| CalendarInterval::parse(text).map(|interval| interval.to_string());
        assert_eq!(read("interval 14 months 1 week - 1 day").unwrap(), "1 years 2 months 6 days");
        assert_eq!(read("-25 hours -10.50 seconds").unwrap(), "-25 hours -10.5 seconds");
        assert_eq!(read("0 days").unwrap(), "0 seconds");
        assert_eq!(["", "1", "1.5 days", "- -1 hour", "999999999 years"].map(read), [const { None }; 5]);
    }
}
