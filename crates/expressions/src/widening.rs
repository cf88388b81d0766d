//! Which type two different types meet in.
//!
//! ANSI mode and the older rules mostly agree. They differ over strings, which ANSI mode reads as the other
//! type while the older rules turn the other type into a string, and over `FLOAT` with a whole number.

use catalyst_types::DataType::{self, *};
use catalyst_types::{DecimalType, Field};

/// The numeric types, each of which holds (roughly) the values of those before it.
const NUMERIC_LADDER: [DataType; 6] = [Byte, Short, Int, Long, Float, Double];

/// Where a type stands among `TINYINT`, `SMALLINT`, `INT`, `BIGINT`, `FLOAT` and `DOUBLE`.
pub(crate) fn numeric_rank(data_type: &DataType) -> Option<usize> {
    NUMERIC_LADDER.iter().position(|rung| rung == data_type)
}

/// The narrowest type that holds the values of both, without making a new decimal type or touching strings.
pub fn tightest(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    match (a, b) {
        _ if a == b => Some(a.clone()),
        (Null, other) | (other, Null) => Some(other.clone()),
        (Decimal(decimal), whole) | (whole, Decimal(decimal)) if whole.is_integral() => {
            (decimal.whole_digits() >= DecimalType::holding(whole)?.precision).then_some(Decimal(*decimal))
        }
        // A float cannot hold every INT, so ANSI mode goes one step further.
        (Float, whole) | (whole, Float) if ansi && whole.is_integral() => Some(Double),
        (Timestamp, other) | (other, Timestamp) if other.is_datetime() => Some(Timestamp),
        (TimestampNtz, Date) | (Date, TimestampNtz) => Some(TimestampNtz),
        (YearMonthInterval(a), YearMonthInterval(b)) | (DayTimeInterval(a), DayTimeInterval(b)) => {
            Some(a.wider(*b).data_type())
        }
        _ if a.is_nested() => nested(a, b, &|a, b| tightest(a, b, ansi)),
        _ => Some(NUMERIC_LADDER[numeric_rank(a)?.max(numeric_rank(b)?)].clone()),
    }
}

/// A type for the values of both, as the rows of `VALUES` need. Strings mix with nothing else.
pub fn wider_without_strings(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    tightest(a, b, ansi)
        .or_else(|| with_decimal(a, b))
        .or_else(|| nested(a, b, &|a, b| wider_without_strings(a, b, ansi)))
}

/// A type for the values of both, as `UNION`, `CASE` and `coalesce` need.
pub fn wider(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    tightest(a, b, ansi)
        .or_else(|| with_decimal(a, b))
        .or_else(|| with_string(a, b, ansi))
        .or_else(|| nested(a, b, &|a, b| wider(a, b, ansi)))
}

/// [`wider`], for any number of types.
pub fn widest<'a>(types: impl IntoIterator<Item = &'a DataType>, ansi: bool) -> Option<DataType> {
    let mut types: Vec<&DataType> = types.into_iter().collect();
    if !ansi {
        // An INT and a DATE have nothing in common, but each meets a string, so strings go first.
        types.sort_by_key(|data_type| !data_type.any(&|part| *part == String));
    }
    types.into_iter().try_fold(Null, |widest, next| wider(&widest, next, ansi))
}

/// Where a string meets another type.
pub(crate) fn with_string(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    let ((String, other) | (other, String)) = (a, b) else { return None };
    match other {
        _ if other.is_nested() => None,
        CalendarInterval => None,
        Boolean | Binary if !ansi => None,
        _ if !ansi => Some(String),
        Null => Some(String),
        _ if other.is_interval() => None,
        _ if other.is_integral() => Some(Long),
        _ if other.is_numeric() => Some(Double),
        _ => Some(other.clone()),
    }
}

fn with_decimal(a: &DataType, b: &DataType) -> Option<DataType> {
    let ((Decimal(decimal), other) | (other, Decimal(decimal))) = (a, b) else { return None };
    Some(if other.is_floating() { Double } else { Decimal(decimal.wider(DecimalType::holding(other)?)) })
}

/// Applies `meet` inside two arrays, maps or structs. A part is nullable if a cast to its new type can be NULL.
fn nested(
    a: &DataType,
    b: &DataType,
    meet: &dyn Fn(&DataType, &DataType) -> Option<DataType>,
) -> Option<DataType> {
    let part = |a: &DataType, b: &DataType| {
        let met = meet(a, b)?;
        let nullable = crate::Cast::adds_nulls(a, &met) || crate::Cast::adds_nulls(b, &met);
        Some((met, nullable))
    };
    match (a, b) {
        (Array(a), Array(b)) => {
            let (element, nullable) = part(&a.element, &b.element)?;
            Some(DataType::array(element, nullable || a.contains_null || b.contains_null))
        }
        (Map(a), Map(b)) => {
            let (key, _) = part(&a.key, &b.key).filter(|(_, nullable)| !nullable)?;
            let (value, nullable) = part(&a.value, &b.value)?;
            Some(DataType::map(key, value, nullable || a.value_contains_null || b.value_contains_null))
        }
        (Struct(a), Struct(b)) if a.len() == b.len() => {
            let field = |(a, b): (&Field, &Field)| {
                let (data_type, nullable) =
                    part(&a.data_type, &b.data_type).filter(|_| a.name.eq_ignore_ascii_case(&b.name))?;
                Some(Field::new(a.name.clone(), data_type, nullable || a.nullable || b.nullable))
            };
            a.iter().zip(b.iter()).map(field).collect::<Option<_>>().map(Struct)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_modes_differ_over_strings_and_floats() {
        let both = |a: DataType, b: DataType| [true, false].map(|ansi| wider(&a, &b, ansi));
        assert_eq!(both(Int, String), [Some(Long), Some(String)]);
        assert_eq!(both(Int, Float), [Some(Double), Some(Float)]);
        assert_eq!(both(Date, Timestamp), [Some(Timestamp), Some(Timestamp)]);
        assert_eq!(both(Int, Date), [None, None]);
        let tenths = |precision| Decimal(DecimalType { precision, scale: 1 });
        assert_eq!(
            wider(&DataType::array(Int, true), &DataType::array(tenths(2), false), true),
            Some(DataType::array(tenths(11), true))
        );
    }
}
