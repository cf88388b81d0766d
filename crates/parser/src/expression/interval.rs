//! Interval literals, in their three spellings, and the names of interval types.
//!
//! ```sql
//! INTERVAL '1 02:30' DAY TO MINUTE
//! INTERVAL 1 DAY 150 MINUTES
//! INTERVAL '1 day 150 minutes'
//! ```

use catalyst_expressions::Expr;
use catalyst_types::IntervalField::{self, *};
use catalyst_types::text::trim;
use catalyst_types::time::UnitAmount;
use catalyst_types::{DataType, Error, IntervalRange, Result, TimeZone, Value};

use crate::lexer::TokenKind;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn sees_interval(&self) -> bool {
        self.sees("INTERVAL") && (self.ahead(1).kind == TokenKind::String || self.sees_amount(1))
    }

    /// Whether `[sign] number unit` is `offset` tokens ahead. The number may be in quotes.
    fn sees_amount(&self, offset: usize) -> bool {
        let offset = offset + usize::from(self.ahead(offset).is_any(&["+", "-"]));
        let word = self.ahead(offset + 1);
        matches!(self.ahead(offset).kind, TokenKind::Number | TokenKind::String)
            && (UnitAmount::new("0", word.text).is_some() || word.is_any(&["NANOSECOND", "NANOSECONDS"]))
    }

    pub(super) fn interval(&mut self) -> Result<Expr> {
        self.expect("INTERVAL")?;
        if !self.sees_amount(0) {
            let text = self.string()?;
            let sum = UnitAmount::list(&text)
                .ok_or_else(|| invalid(format!("'{text}' is no list of amounts and units.")))
                .and_then(|amounts| sum_of_units(&amounts));
            return sum.map_err(|error| Error::new("INVALID_TYPED_LITERAL", error.message()));
        }
        let mut amounts = Vec::new();
        while self.sees_amount(0) {
            let sign = if !self.eat("+") && self.eat("-") { -1 } else { 1 };
            let is_quoted = self.sees_string();
            let text = if is_quoted { self.single_string()? } else { self.advance().text.into() };
            let text = trim(&text);
            if self.ahead(1).is("TO") {
                let range = self.interval_range()?;
                if !is_quoted || !amounts.is_empty() || self.sees_amount(0) {
                    return Err(invalid(format!("An interval of {range} is written as one string.")));
                }
                let amount = range
                    .parse(text)
                    .ok_or_else(|| invalid(format!("'{text}' is no interval of {range}.")))?;
                return constant(sign * amount, range);
            }
            let unit = self.advance().text;
            let part = UnitAmount::new(text, unit)
                .ok_or_else(|| invalid(format!("'{text}' is no number of {unit}.")))?;
            amounts.push(UnitAmount { amount: sign * part.amount, ..part });
        }
        sum_of_units(&amounts)
    }

    /// What follows `INTERVAL` in the name of a type.
    pub fn interval_type(&mut self) -> Result<DataType> {
        if self.peek().text.parse::<IntervalField>().is_err() {
            return Ok(DataType::CalendarInterval);
        }
        self.interval_range().map(IntervalRange::data_type)
    }

    /// `field [TO field]`.
    fn interval_range(&mut self) -> Result<IntervalRange> {
        let field = |parser: &mut Self| parser.token_as("a unit from YEAR to SECOND");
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

fn sum_of_units(amounts: &[UnitAmount]) -> Result<Expr> {
    let (start, end) = amounts
        .iter()
        .fold((Second, Year), |(start, end), part| (start.min(part.field), end.max(part.field)));
    let mixed = || invalid("An interval counts either years and months, or weeks and smaller units.".into());
    constant(amounts.iter().map(|part| part.amount).sum(), IntervalRange::new(start, end).ok_or_else(mixed)?)
}

fn constant(amount: i128, range: IntervalRange) -> Result<Expr> {
    let (value, condition) = if range.end <= Month {
        (amount.try_into().map(Value::YearMonthInterval), "INVALID_INTERVAL_FORMAT")
    } else {
        (amount.try_into().map(Value::DayTimeInterval), "INTERVAL_ARITHMETIC_OVERFLOW")
    };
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
