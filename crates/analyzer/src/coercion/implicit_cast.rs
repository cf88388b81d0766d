//! The casts that are added without being asked for.

use catalyst_expressions::{Attribute, Expr, Input};
use catalyst_types::DataType::{self, *};
use catalyst_types::{DecimalType, Dialect, IntervalRange};

/// `arg`, cast to what `wanted` accepts. If no implicit cast leads there it is left alone, for the final check
/// to report.
pub(crate) fn implicit_cast(arg: &Expr, wanted: &Input, dialect: Dialect) -> Expr {
    let target =
        if wanted.accepts(arg.data_type()) { None } else { target(arg.data_type(), wanted, dialect.ansi) };
    target.map_or_else(|| arg.clone(), |to| arg.cast(to, dialect))
}

/// An item of a select list that gives `column` in the type `to`, under the same name.
pub(super) fn column_as(column: &Attribute, to: &DataType, dialect: Dialect) -> Expr {
    if column.data_type == *to {
        column.into()
    } else {
        Expr::from(column).cast(to.clone(), dialect).alias(column.name.clone())
    }
}

fn target(from: &DataType, wanted: &Input, ansi: bool) -> Option<DataType> {
    match (from, wanted) {
        (_, Input::OneOf(choices)) => choices.iter().find_map(|choice| target(from, choice, ansi)),
        (String, Input::Exact(to)) if !to.is_nested() && !to.is_interval() && (ansi || *to != Boolean) => {
            Some(to.clone())
        }
        (_, Input::Exact(to)) => can_store(from, to).then(|| to.clone()),
        (Null | String, Input::Numeric) => Some(Double),
        (Null | String, Input::Decimal) => Some(Decimal(DecimalType::SYSTEM_DEFAULT)),
        (_, Input::Decimal) => DecimalType::holding(from).map(Decimal),
        (Null, Input::Integral) => Some(Int),
        (Null, Input::Interval) => Some(IntervalRange::DAY_TO_SECOND.data_type()),
        _ => None,
    }
}

/// Whether the SQL standard lets a value of type `from` be assigned to `to`. A number may still turn out to be
/// too large, but a string is never read as anything else.
pub(crate) fn can_store(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (Null, _) => true,
        (Array(from), Array(to)) => can_store(&from.element, &to.element),
        (Map(from), Map(to)) => can_store(&from.key, &to.key) && can_store(&from.value, &to.value),
        (Struct(from), Struct(to)) => {
            from.len() == to.len()
                && from.iter().zip(to.iter()).all(|(a, b)| can_store(&a.data_type, &b.data_type))
        }
        (_, String) => !from.is_nested(),
        (YearMonthInterval(_), YearMonthInterval(_)) | (DayTimeInterval(_), DayTimeInterval(_)) => true,
        _ => from == to || (from.is_numeric() && to.is_numeric()) || (from.is_datetime() && to.is_datetime()),
    }
}
