//! Interval literals, in their three spellings, and the names of interval types.
//!
//! ```sql
//! INTERVAL '1 02:30' DAY TO MINUTE
//! INTERVAL 1 DAY 150 MINUTES
//! INTERVAL '1 day 150 minutes'
//! ```

use catalyst_expressions::Expr;
use catalyst_types::IntervalField::{self, *};
use catalyst_types::{DataType, Error, IntervalRange, Result, TimeZone, Value};

use crate::lexer::TokenKind;
use crate::parser::Parser;

/// The field that a unit counts as, and its size in months or microseconds.
fn unit(word: &str) -> Option<(IntervalField, i64)> {
    let word = word.to_ascii_lowercase();
    match word.strip_suffix('s').unwrap_or(&word) {
        "week" => Some((Day, 7 * Day.size())),
        "millisecond" => Some((Second, 1000)),
        "microsecond" => Some((Second, 1)),
        field => field.parse().ok().map(|field: IntervalField| (field, field.size())),
    }
}

impl Parser<'_> {
    pub(super) fn sees_interval(&self) -> bool {
        self.sees("INTERVAL") && (self.ahead(1).kind == TokenKind::String || self.sees_amount(1))
    }

    /// Whether `[sign] number unit` is `offset` tokens ahead. The number may be in quotes.
    fn sees_amount(&self, offset: usize) -> bool {
        let offset = offset + usize::from(self.ahead(offset).is_any(&["+", "-"]));
        let word = self.ahead(offset + 1);
        matches!(self.ahead(offset).kind, TokenKind::Number | TokenKind::String)
            && (unit(word.text).is_some() || word.is_any(&["NANOSECOND", "NANOSECONDS"]))
    }

    pub(super) fn interval(&mut self) -> Result<Expr> {
        self.expect("INTERVAL")?;
        if !self.sees_amount(0) {
            let text = self.string()?;
            let sum = amounts_in(&text)
                .ok_or_else(|| invalid(format!("'{text}' is no list of amounts and units.")))
                .and_then(|amounts| sum_of_units(&amounts));
            return sum.map_err(|error| Error::new("INVALID_TYPED_LITERAL", error.message()));
        }
        let mut amounts = Vec::new();
        while self.sees_amount(0) {
            let is_negative = !self.eat("+") && self.eat("-");
            let is_quoted = self.sees_string();
            let text = if is_quoted { self.single_string()? } else { self.advance().text.into() };
            if self.ahead(1).is("TO") {
                let range = self.interval_range()?;
                if !is_quoted || !amounts.is_empty() || self.sees_amount(0) {
                    return Err(invalid(format!("An interval of {range} is written as one string.")));
                }
                let amount = fields(&text, range)
                    .ok_or_else(|| invalid(format!("'{text}' is no interval of {range}.")))?;
                return constant(if is_negative { -amount } else { amount }, range);
            }
            amounts.push(Amount { is_negative, number: text, unit: self.advance().text.into() });
        }
        sum_of_units(&amounts)
    }

    /// What follows `INTERVAL` in the name of a type.
    pub fn interval_type(&mut self) -> Result<DataType> {
        if self.peek().text.parse::<IntervalField>().is_err() {
            return Err(Error::not_implemented("the type INTERVAL with no units"));
        }
        self.interval_range().map(IntervalRange::data_type)
    }

    /// `field [TO field]`.
    fn interval_range(&mut self) -> Result<IntervalRange> {
        let field = |parser: &mut Self| {
            let field =
                parser.peek().text.parse().map_err(|()| parser.expected("a unit from YEAR to SECOND"))?;
            parser.advance();
            Ok(field)
        };
        let start: IntervalField = field(self)?;
        let Some(end) = self.after("TO", field)? else { return Ok(IntervalRange { start, end: start }) };
        let message = format!("There is no interval of {start} TO {end}.");
        IntervalRange::new(start, end)
            .filter(|_| start != end)
            .ok_or_else(|| Error::new("INVALID_INTERVAL_RANGE", message))
    }
}

fn invalid(message: String) -> Error {
    Error::new("INVALID_INTERVAL_FORMAT", message)
}

/// `[sign] number unit`, as it was written.
struct Amount {
    is_negative: bool,
    number: String,
    unit: String,
}

/// Cuts up `1 day - 2 hours`.
fn amounts_in(text: &str) -> Option<Vec<Amount>> {
    let mut words = text.split(|c: char| c <= ' ').filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| word.eq_ignore_ascii_case("interval"));
    let mut amounts = Vec::new();
    while amounts.is_empty() || words.peek().is_some() {
        let is_negative = words.next_if(|word| matches!(*word, "+" | "-")) == Some("-");
        amounts.push(Amount { is_negative, number: words.next()?.into(), unit: words.next()?.into() });
    }
    Some(amounts)
}

fn sum_of_units(amounts: &[Amount]) -> Result<Expr> {
    let (mut sum, mut start, mut end) = (0, Second, Year);
    for Amount { is_negative, number, unit: name } in amounts {
        let (field, size) = unit(name).ok_or_else(|| invalid(format!("An interval has no unit {name}.")))?;
        let (sign, digits) = split_sign(number.trim_matches(|c| c <= ' '));
        let amount = count(digits.trim_start(), size)
            .ok_or_else(|| invalid(format!("'{number}' is no number of {name}.")))?;
        sum += if *is_negative { -sign * amount } else { sign * amount };
        (start, end) = (start.min(field), end.max(field));
    }
    let mixed = || invalid("An interval counts either years and months, or weeks and smaller units.".into());
    constant(sum, IntervalRange::new(start, end).ok_or_else(mixed)?)
}

/// Reads `1-2` or `-1 02:03:04.5`: one number for each field of `range`.
fn fields(text: &str, range: IntervalRange) -> Option<i128> {
    let (sign, mut rest) = split_sign(text.trim_matches(|c| c <= ' '));
    let mut sum = 0;
    // Each field, with the separator in front of it and the value that it must stay below.
    for (field, separator, limit) in [(Second, ':', 60), (Minute, ':', 60), (Hour, ' ', 24), (Month, '-', 12)]
    {
        if range.start < field && field <= range.end {
            let digits;
            (rest, digits) = rest.rsplit_once(separator)?;
            sum += count(digits, field.size()).filter(|amount| *amount < i128::from(limit * field.size()))?;
        }
    }
    Some(sign * (sum + count(rest, range.start.size())?))
}

fn split_sign(text: &str) -> (i128, &str) {
    text.strip_prefix('-').map_or_else(|| (1, text.strip_prefix('+').unwrap_or(text)), |digits| (-1, digits))
}

/// `digits` times `size`. Only seconds can have a fraction, and it is cut to microseconds.
fn count(digits: &str, size: i64) -> Option<i128> {
    let (whole, fraction) = digits.split_once('.').filter(|_| size == Second.size()).unwrap_or((digits, ""));
    let is_number = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_number || fraction.len() > 9 || whole.len() + fraction.len() == 0 {
        return None;
    }
    let micros: i128 = format!("{fraction:0<6.6}").parse().ok()?;
    Some(i128::from(format!("0{whole}").parse::<u64>().ok()?) * i128::from(size) + micros)
}

fn constant(amount: i128, range: IntervalRange) -> Result<Expr> {
    let value = if range.end <= Month {
        amount.try_into().map(Value::YearMonthInterval)
    } else {
        amount.try_into().map(Value::DayTimeInterval)
    };
    let condition =
        if range.end <= Month { "INVALID_INTERVAL_FORMAT" } else { "INTERVAL_ARITHMETIC_OVERFLOW" };
    let value = value
        .map_err(|_| Error::new(condition, format!("The value is too large for an interval of {range}.")))?;
    Ok(Expr::literal(value, range.data_type(), TimeZone::UTC))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_three_spellings_agree() {
        for spelling in ["'1 02:30' DAY TO MINUTE", "1 DAY '150' MINUTES", "'2 days - 1290 minutes'"] {
            assert_eq!(expression(&format!("INTERVAL {spelling}")), "INTERVAL '1 02:30' DAY TO MINUTE");
        }
        assert_eq!(expression("INTERVAL -'-1-2' YEAR TO MONTH"), "INTERVAL '1-2' YEAR TO MONTH");
        assert_eq!(expression("INTERVAL -1.5 SECONDS"), "INTERVAL '-01.5' SECOND");
        assert_eq!(expression("interval - 1"), "('interval - 1)");
    }

    #[test]
    fn each_field_must_be_in_range() {
        for spelling in ["'1-12' YEAR TO MONTH", "'1:2' HOUR TO SECOND", "1.5 DAYS", "999999999 YEARS"] {
            assert_eq!(refusal(&format!("SELECT INTERVAL {spelling}")), "INVALID_INTERVAL_FORMAT");
        }
    }
}
