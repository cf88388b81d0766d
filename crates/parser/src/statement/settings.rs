//! `SET` and `RESET`. A key and its value are not SQL, so they are read from the text rather than from tokens.

use catalyst_logical::Command;
use catalyst_types::settings::SESSION_TIME_ZONE;
use catalyst_types::{IntervalField, Result, TimeZone, Value};

use crate::lexer::TokenKind;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn set(&mut self) -> Result<Command> {
        if self.eat("TIME ZONE") {
            return Ok(Command::Set {
                key: Some(SESSION_TIME_ZONE.key.into()),
                value: Some(self.time_zone()?),
            });
        }
        if !self.ahead(1).is_any(&["", "=", ".", ":"]) {
            if self.eat_any(&["VAR", "VARIABLE"]) {
                return self.set_variables().map(Command::Variables);
            }
            self.refuse(&["CATALOG", "ROLE"], "SET CATALOG and SET ROLE")?;
        }
        self.refuse(&["- v"], "SET -v")?;
        let start = self.start();
        let invalid = |parser: &mut Self| {
            parser.skip_to_end();
            let message = "Write SET, SET key or SET key=value. Put backticks round a key with other characters than \
                           letters, digits, `_`, `.` and `:`, and round a value with a semicolon.";
            parser.error_from(start, "INVALID_SET_SYNTAX", message)
        };
        let key = self.setting_key()?.map(|key| key.strip_prefix("hivevar:").unwrap_or(&key).to_string());
        if self.is_at_end() {
            return Ok(Command::Set { key, value: None });
        }
        let Some(value) = self.sql[self.start()..].strip_prefix('=').filter(|_| key.is_some()) else {
            return Err(invalid(self));
        };
        let mut value = value.trim().trim_end_matches(';').trim_end().to_string();
        if self.ahead(1).kind == TokenKind::QuotedName && self.ahead(2).kind == TokenKind::End {
            self.advance();
            value = self.name()?.to_string();
        } else if value.contains(';') {
            return Err(invalid(self));
        }
        self.skip_to_end();
        Ok(Command::Set { key, value: Some(value) })
    }

    pub(super) fn reset(&mut self) -> Result<Command> {
        Ok(Command::Reset { key: self.setting_key()? })
    }

    fn setting_key(&mut self) -> Result<Option<String>> {
        if self.peek().kind == TokenKind::QuotedName {
            return Ok(Some(self.name()?.to_string()));
        }
        let rest = &self.sql[self.start()..];
        let length =
            rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.:\\".contains(c)).unwrap_or(rest.len());
        let end = self.start() + length;
        while self.start() < end && !self.is_at_end() {
            self.advance();
        }
        Ok((length > 0).then(|| rest[..length].into()))
    }

    /// A zone's name, `LOCAL`, or an offset written as an interval.
    fn time_zone(&mut self) -> Result<String> {
        if self.eat("LOCAL") {
            return Ok(TimeZone::system().to_string());
        }
        if !self.sees("INTERVAL") {
            return self.string();
        }
        let start = self.start();
        let (second, hour) = (IntervalField::Second.size(), IntervalField::Hour.size());
        match self.literal()?.as_ref().and_then(|offset| offset.as_literal()) {
            Some(Value::DayTimeInterval(0)) => Ok("Z".into()),
            Some(&Value::DayTimeInterval(micros))
                if micros % second == 0 && (-18 * hour..=18 * hour).contains(&micros) =>
            {
                Ok(TimeZone::Fixed((micros / second) as i32).to_string())
            }
            _ => Err(self.error_from(
                start,
                "INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE",
                "An offset is a whole number of seconds, and at most 18 hours.",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_value_is_the_rest_of_the_text() {
        assert_eq!(operators("SET a.b2.c = it's 1+1 ;"), "SetCommand (a.b2.c,Some(it's 1+1))");
        assert_eq!(operators("SET hivevar:day=7"), "SetCommand (day,Some(7))");
        assert_eq!(operators("SET `a b`=`c;d`"), "SetCommand (a b,Some(c;d))");
        assert_eq!(
            operators("SET TIME ZONE INTERVAL -90 MINUTES"),
            "SetCommand (spark.sql.session.timeZone,Some(-01:30))"
        );
        assert_eq!(operators("RESET a.b"), "ResetCommand a.b");
        assert_eq!(refusal("SET a b"), "INVALID_SET_SYNTAX");
    }
}
