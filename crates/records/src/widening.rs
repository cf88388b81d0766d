//! The steps that inference takes, in CSV and in JSON, towards a type that holds all of a column's values.

use catalyst_types::{DataType, DecimalType};

/// `BIGINT` or a decimal, if `text` is a whole number that fits one.
pub(crate) fn whole_number_type(text: &str) -> Option<DataType> {
    match text.parse::<i128>().ok()? {
        number if i64::try_from(number).is_ok() => Some(DataType::Long),
        number => DecimalType::new(number.unsigned_abs().ilog10() + 1, 0).ok().map(DataType::Decimal),
    }
}

/// The type for a column in which both types were seen. A string can hold anything.
pub(crate) fn wider_scalar(a: DataType, b: DataType) -> DataType {
    use DataType::*;
    match (a, b) {
        (a, b) if a == b => a,
        (Null, other) | (other, Null) => other,
        (Int, Long) | (Long, Int) => Long,
        (Double, other) | (other, Double) if other.is_numeric() => Double,
        (Date | TimestampNtz, Timestamp) | (Timestamp, Date | TimestampNtz) => Timestamp,
        (Date, TimestampNtz) | (TimestampNtz, Date) => TimestampNtz,
        (a, b) => match (DecimalType::holding(&a), DecimalType::holding(&b)) {
            (Some(a), Some(b)) if a.whole_digits().max(b.whole_digits()) + a.scale.max(b.scale) > 38 => {
                Double
            }
            (Some(a), Some(b)) => Decimal(a.wider(b)),
            _ => String,
        },
    }
}
