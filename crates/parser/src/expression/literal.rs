//! Constants: `NULL`, `TRUE`, numbers, strings, and strings that follow the name of a type.

use catalyst_expressions::{Expr, lit};
use catalyst_types::time::{now, parse_date, parse_instant, parse_timestamp, special_datetime};
use catalyst_types::{DataType, Decimal, Dialect, Error, Result, Switch, Value};

use crate::lexer::TokenKind;
use crate::parser::Parser;

impl Parser<'_> {
    /// The literal that is next, if one is.
    pub fn literal(&mut self) -> Result<Option<Expr>> {
        let start = self.start();
        let literal = match (self.peek().kind, self.ahead(1).kind) {
            (TokenKind::String, _) => self.string().map(lit),
            (TokenKind::Number, _) => number(self.advance().text).map(lit),
            (_, TokenKind::Number) if self.eat("-") => number(&format!("-{}", self.advance().text)).map(lit),
            _ if self.sees_interval() => self.interval(),
            _ if self.eat("NULL") => Ok(lit(Value::Null)),
            _ if self.sees_any(&["TRUE", "FALSE"]) => Ok(lit(self.advance().is("TRUE"))),
            (TokenKind::Word, TokenKind::String) if !self.sees("CASE") => {
                let type_name = self.advance().text.to_ascii_uppercase();
                let zone = self.dialect.zone;
                typed(&type_name, &self.string()?, self.dialect).map(|value| match value {
                    Value::Timestamp(_) => Expr::literal(value, DataType::Timestamp, zone),
                    _ => lit(value),
                })
            }
            _ => return Ok(None),
        };
        literal.map(Some).map_err(|error| error.at(self.span_from(start)))
    }
}

/// With no suffix, a number is a DOUBLE if it has an exponent, and otherwise the first of INT, BIGINT and DECIMAL
/// that holds it.
fn number(text: &str) -> Result<Value> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let double = || digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Double);
    let decimal = || {
        let message = format!("A decimal has at most 38 digits, and {text} needs more.");
        Decimal::parse_exact(digits)
            .map(Value::Decimal)
            .ok_or_else(|| Error::new("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", message))
    };
    let (value, type_name) = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "Y" => (digits.parse().ok().map(Value::Byte), "TINYINT"),
        "S" => (digits.parse().ok().map(Value::Short), "SMALLINT"),
        "L" => (digits.parse().ok().map(Value::Long), "BIGINT"),
        "F" => (
            digits
                .parse()
                .ok()
                .filter(|_| digits.parse().is_ok_and(|exact: f64| exact.abs() <= f32::MAX.into()))
                .map(Value::Float),
            "FLOAT",
        ),
        "BD" => return decimal(),
        "" if !digits.contains(['e', 'E']) => {
            return digits
                .parse()
                .map(Value::Int)
                .or_else(|_| digits.parse().map(Value::Long))
                .or_else(|_| decimal());
        }
        _ => (double(), "DOUBLE"),
    };
    value.ok_or_else(|| {
        Error::new("INVALID_NUMERIC_LITERAL_RANGE", format!("{digits} does not fit in a {type_name}."))
    })
}

/// `DATE '2024-02-29'`, `X'00FF'` and the like.
fn typed(type_name: &str, text: &str, dialect: Dialect) -> Result<Value> {
    let special = |data_type| special_datetime(text, &data_type, dialect.zone, now());
    // A timestamp that names a zone is an instant, whatever `TIMESTAMP` means.
    let has_no_zone = || {
        parse_timestamp(text)
            .map_or_else(|| special(DataType::TimestampNtz).is_some(), |parsed| parsed.zone.is_none())
    };
    let value = match type_name {
        "TIMESTAMP" if dialect.has(Switch::TimestampIsNtz) && has_no_zone() => {
            return typed("TIMESTAMP_NTZ", text, dialect);
        }
        "DATE" => parse_date(text).map(Value::Date).or_else(|| special(DataType::Date)),
        "TIMESTAMP_NTZ" => parse_timestamp(text)
            .map(|parsed| Value::TimestampNtz(parsed.local))
            .or_else(|| special(DataType::TimestampNtz)),
        "TIMESTAMP" | "TIMESTAMP_LTZ" => {
            parse_instant(text, dialect.zone).map(Value::Timestamp).or_else(|| special(DataType::Timestamp))
        }
        "X" => bytes(text).map(|bytes| Value::Binary(bytes.into())),
        "TIME" => return Err(Error::not_implemented("the type TIME")),
        _ => {
            let message =
                format!("Only DATE, TIMESTAMP, INTERVAL and X can come before a string, not {type_name}.");
            return Err(Error::new("UNSUPPORTED_TYPED_LITERAL", message));
        }
    };
    value.ok_or_else(|| {
        Error::new("INVALID_TYPED_LITERAL", format!("'{text}' is not a valid {type_name} literal."))
    })
}

/// An odd number of digits has a zero put in front.
fn bytes(hex: &str) -> Option<Vec<u8>> {
    let byte = |pair: &[u8]| {
        pair.iter().try_fold(0, |byte, digit| Some(byte * 16 + char::from(*digit).to_digit(16)? as u8))
    };
    hex.as_bytes().rchunks(2).rev().map(byte).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_number_has_the_type_that_its_spelling_asks_for() {
        assert_eq!(typed("-2147483648"), "-2147483648: int");
        assert_eq!(typed("2147483648"), "2147483648: bigint");
        assert_eq!(typed("9223372036854775808"), "9223372036854775808: decimal(19,0)");
        assert_eq!(typed("0.050"), "0.050: decimal(3,3)");
        assert_eq!(typed("1e2"), "100.0: double");
        assert_eq!(typed("-128y"), "-128: tinyint");
        assert_eq!(refusal("SELECT 128Y"), "INVALID_NUMERIC_LITERAL_RANGE");
    }

    #[test]
    fn a_type_before_a_string_reads_it() {
        assert_eq!(typed("x'abc'"), "0x0ABC: binary");
        assert_eq!(typed("TIMESTAMP '2024-02-29 01:00:00+01:00'"), "2024-02-29 00:00:00: timestamp");
        assert_eq!(refusal("SELECT DATE '2023-02-29'"), "INVALID_TYPED_LITERAL");
        assert_eq!(typed("DATE ' Epoch '"), "1970-01-01: date");
    }

    #[test]
    fn timestamp_can_mean_a_wall_clock() {
        let mut conf = catalyst_types::SqlConf::default();
        conf.set("spark.sql.timestampType", "TIMESTAMP_NTZ").unwrap();
        let type_of = |sql| crate::parse_expression(sql, &conf).unwrap().data_type().to_string();
        assert_eq!(type_of("TIMESTAMP '2024-02-29 01:00:00'"), "timestamp_ntz");
        assert_eq!(type_of("TIMESTAMP '2024-02-29 01:00:00Z'"), "timestamp");
        assert_eq!(type_of("NULL::ARRAY<TIMESTAMP>"), "array<timestamp_ntz>");
    }
}
