//! Constants.

use catalyst_session::expressions::{Expr, lit};
use catalyst_session::types::time::CalendarInterval;
use catalyst_session::types::{DataType, Decimal, DecimalType, Error, Result, Value, bail};

use super::Translator;
use crate::data_types::from_proto;
use crate::proto::expression::Literal;
use crate::proto::expression::literal::{self, LiteralType};
use crate::proto::required;

impl Translator<'_> {
    pub(super) fn literals(&self, messages: &[Literal]) -> Result<Vec<Expr>> {
        messages.iter().map(|message| self.literal(message)).collect()
    }

    pub(super) fn literal(&self, message: &Literal) -> Result<Expr> {
        let value = match required(&message.literal_type)? {
            LiteralType::Null(of) => return Ok(Expr::null(from_proto(of)?)),
            LiteralType::Boolean(value) => Value::Boolean(*value),
            LiteralType::Byte(value) => Value::Byte(*value as i8),
            LiteralType::Short(value) => Value::Short(*value as i16),
            LiteralType::Integer(value) => Value::Int(*value),
            LiteralType::Long(value) => Value::Long(*value),
            LiteralType::Float(value) => Value::Float(*value),
            LiteralType::Double(value) => Value::Double(*value),
            LiteralType::Decimal(value) => return self.decimal(value),
            LiteralType::String(text) => text.as_str().into(),
            LiteralType::Binary(bytes) => bytes[..].into(),
            LiteralType::Date(days) => Value::Date(*days),
            LiteralType::Timestamp(micros) => {
                return Ok(Expr::literal(Value::Timestamp(*micros), DataType::Timestamp, self.dialect.zone));
            }
            LiteralType::TimestampNtz(micros) => Value::TimestampNtz(*micros),
            LiteralType::YearMonthInterval(months) => Value::YearMonthInterval(*months),
            LiteralType::DayTimeInterval(micros) => Value::DayTimeInterval(*micros),
            LiteralType::CalendarInterval(of) => Value::CalendarInterval(CalendarInterval {
                months: of.months,
                days: of.days,
                micros: of.microseconds,
            }),
            LiteralType::Array(array) => {
                return Ok(Expr::call_by_name(&["array"], self.literals(&array.elements)?));
            }
            LiteralType::Time(_) => return Err(Error::not_implemented("the type TIME")),
            _ => {
                return Err(Error::not_implemented(
                    "a literal that is a map or a struct, or has nanoseconds",
                ));
            }
        };
        Ok(lit(value))
    }

    /// The type that the client gives is widened until the digits fit.
    fn decimal(&self, message: &literal::Decimal) -> Result<Expr> {
        let Some(value) = Decimal::parse_exact(&message.value) else {
            bail!(
                "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                "{} is no decimal of up to 38 digits.",
                message.value
            )
        };
        let own = value.data_type();
        let scale = u32::from(own.scale).max(message.scale().unsigned_abs());
        let of = DecimalType::new(
            (u32::from(own.whole_digits()) + scale).max(message.precision().unsigned_abs()),
            scale,
        )?;
        let value = of.fit(value).map(|unscaled| Decimal { unscaled, scale: of.scale });
        Ok(Expr::literal(value.into(), DataType::Decimal(of), self.dialect.zone))
    }
}
