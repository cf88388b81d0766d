//! `CAST`: which types convert to which. The conversions themselves are in `cast_kernels.rs`.

use catalyst_types::DataType::{self, *};
use catalyst_types::{DecimalType, Dialect, Result, TimeZone, bail};

use crate::Expr;
use crate::widening::numeric_rank;

/// What a cast does with a value that does not convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastMode {
    /// It fails.
    Ansi,
    /// A number wraps round or is clamped, and anything else is NULL. More pairs of types are allowed.
    Legacy,
    /// `try_cast`: it is NULL wherever ANSI mode fails.
    Try,
    /// As in ANSI mode, for a value that is being stored in a table's column.
    Store,
}

/// `CAST(child AS to)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cast {
    /// The value to convert.
    pub child: Expr,
    /// The type of the result.
    pub to: DataType,
    /// What happens to a value that does not convert.
    pub mode: CastMode,
    /// The zone in which timestamps are read from, and written as, text and dates.
    pub zone: TimeZone,
    /// Whether the user wrote it. Only then does it appear in a column's name.
    pub written: bool,
}

impl Expr {
    /// This expression, [cast](Self::cast) to `to` unless it has that type already.
    pub fn cast_if_needed(&self, to: &DataType, dialect: Dialect) -> Expr {
        if self.data_type().same_type(to) { self.clone() } else { self.cast(to.clone(), dialect) }
    }
}

impl Cast {
    /// A cast that the engine adds.
    pub fn implicit(child: Expr, to: DataType, dialect: Dialect) -> Cast {
        let mode = if dialect.ansi { CastMode::Ansi } else { CastMode::Legacy };
        Cast { child, to, mode, zone: dialect.zone, written: false }
    }

    pub(crate) fn check(&self) -> Result<DataType> {
        let (from, to) = (self.child.data_type(), &self.to);
        if Cast::is_allowed(from, to, self.mode) {
            // A part that does not convert becomes NULL.
            return Ok(if self.mode == CastMode::Try { to.as_nullable() } else { to.clone() });
        }
        let (from_name, to_name) = (from.sql(), to.sql());
        if self.mode != CastMode::Try && Cast::is_allowed(from, to, CastMode::Legacy) {
            bail!(
                "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION",
                "\"{from_name}\" can be cast to \"{to_name}\" only with spark.sql.ansi.enabled set to false."
            );
        }
        bail!("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "\"{from_name}\" cannot be cast to \"{to_name}\".")
    }

    pub(crate) fn can_give_null(&self) -> bool {
        let from = self.child.data_type();
        match self.mode {
            CastMode::Try => !Cast::is_lossless(from, &self.to),
            _ => Cast::adds_nulls(from, &self.to),
        }
    }

    /// Whether `from` can be cast to `to` at all.
    pub fn is_allowed(from: &DataType, to: &DataType, mode: CastMode) -> bool {
        let legacy = mode == CastMode::Legacy;
        let is_exact = |number: &DataType| number.is_numeric() && !number.is_floating();
        let part = |from: &DataType, from_null: bool, to: &DataType, to_null: bool| {
            let is_lenient = legacy || mode == CastMode::Try;
            Cast::is_allowed(from, to, mode)
                && (to_null || !(from_null || (is_lenient && Cast::adds_nulls(from, to))))
        };
        match (from, to) {
            _ if from == to => true,
            (Null, _) | (_, String) => true,
            (Array(from), Array(to)) => {
                part(&from.element, from.contains_null, &to.element, to.contains_null)
            }
            (Map(from), Map(to)) => {
                part(&from.key, false, &to.key, false)
                    && part(&from.value, from.value_contains_null, &to.value, to.value_contains_null)
            }
            (Struct(from), Struct(to)) => {
                from.len() == to.len()
                    && from
                        .iter()
                        .zip(to.iter())
                        .all(|(a, b)| part(&a.data_type, a.nullable, &b.data_type, b.nullable))
            }
            (String, _) => !to.is_nested() && *to != Null,
            (YearMonthInterval(_), YearMonthInterval(_)) | (DayTimeInterval(_), DayTimeInterval(_)) => true,
            _ if from.is_interval() || to.is_interval() => is_exact(from) || is_exact(to),
            _ if from.is_datetime() && to.is_datetime() => true,
            (_, Boolean | Timestamp) if from.is_numeric() => true,
            (Boolean | Timestamp, _) if to.is_numeric() => true,
            (Date | Timestamp, Boolean) | (Boolean, Timestamp) => legacy,
            (_, Binary) => legacy && from.is_integral(),
            _ => to.is_numeric() && (from.is_numeric() || (legacy && *from == Date)),
        }
    }

    /// Whether plans treat this cast as able to turn a value into NULL.
    pub fn adds_nulls(from: &DataType, to: &DataType) -> bool {
        match (from, to) {
            _ if from == to => false,
            (Null, _) | (String, Binary) | (_, String) | (Timestamp, Date) | (Date, Timestamp) => false,
            (String | Date, _)
            | (_, Date)
            | (Float | Double, Timestamp)
            | (Timestamp, Byte | Short | Int) => true,
            (Boolean, Decimal(to)) => to.whole_digits() == 0,
            (Decimal(from), Decimal(to)) if to.whole_digits() > from.whole_digits() => false,
            (_, Decimal(_)) => !Cast::is_lossless(from, to),
            _ => from.is_numeric() && !from.is_integral() && to.is_integral(),
        }
    }

    /// Whether this is an *up-cast*, which never fails and keeps every value (as nearly as a float can).
    pub fn is_lossless(from: &DataType, to: &DataType) -> bool {
        let holds = |wide: DecimalType, narrow: DecimalType| {
            wide.whole_digits() >= narrow.whole_digits() && wide.scale >= narrow.scale
        };
        match (from, to) {
            _ if from == to => true,
            (Null, _) | (Date | TimestampNtz, Timestamp) | (Date | Timestamp, TimestampNtz) => true,
            (Timestamp, Long) | (Long, Timestamp) => true,
            (_, String) => !from.is_nested(),
            (_, Decimal(to)) => {
                !from.is_floating() && DecimalType::holding(from).is_some_and(|from| holds(*to, from))
            }
            (Decimal(from), _) => {
                to.is_integral()
                    && from.scale == 0
                    && DecimalType::holding(to).is_some_and(|to| from.precision < to.precision.min(19))
            }
            (YearMonthInterval(_), YearMonthInterval(_)) | (DayTimeInterval(_), DayTimeInterval(_)) => true,
            (Array(from), Array(to)) => Cast::is_lossless(&from.element, &to.element),
            (Map(from), Map(to)) => {
                Cast::is_lossless(&from.key, &to.key) && Cast::is_lossless(&from.value, &to.value)
            }
            (Struct(from), Struct(to)) => {
                from.len() == to.len()
                    && from.iter().zip(to.iter()).all(|(a, b)| Cast::is_lossless(&a.data_type, &b.data_type))
            }
            _ => numeric_rank(from).zip(numeric_rank(to)).is_some_and(|(from, to)| from < to),
        }
    }
}
