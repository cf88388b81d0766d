//! The errors of a cast in ANSI mode.
//!
//! Each conversion is written once, in the form that gives NULL for a value that does not convert. Only a batch in
//! which that happened is looked at again, to find the value and the reason.

use std::sync::Arc;

use arrow_array::ArrayRef;
use catalyst_types::DataType::{self, *};
use catalyst_types::text::{self, Style};
use catalyst_types::{DecimalType, Error, Result, TimeZone, Value};

use super::CastMode;
use crate::kernel::{Kernel, Selection};

/// ANSI mode for a lenient conversion: a value that went in and came out NULL is an error.
pub(super) struct NullIsError {
    pub lenient: Arc<dyn Kernel>,
    pub from: DataType,
    pub to: DataType,
    pub mode: CastMode,
    pub zone: TimeZone,
}

impl Kernel for NullIsError {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let result = self.lenient.call(args)?;
        if !result.is_null() {
            return Ok(result);
        }
        let text = text::value_text(&args[0], &self.from, Style::Cast, self.zone);
        let is_finite = !matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity");
        let (condition, problem) = match (&self.from, &self.to) {
            // No decimal is infinite or NaN, and even ANSI mode answers those with NULL.
            (Float | Double, Decimal(_)) if !is_finite => return Ok(Value::Null),
            _ if self.mode == CastMode::Store => ("CAST_OVERFLOW_IN_TABLE_INSERT", "is out of range"),
            (String, Decimal(_))
                if DecimalType { precision: 38, scale: 0 }.parse(text::trim(&text)) == Some(None) =>
            {
                ("NUMERIC_OUT_OF_SUPPORTED_RANGE", "has more than 38 digits")
            }
            (from, Decimal(to)) if *from != String || to.parse(text::trim(&text)).is_some() => {
                ("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "is out of range")
            }
            (String, to) if to.is_interval() => ("INVALID_INTERVAL_FORMAT", "is malformed or out of range"),
            (from, to) if *from == String || (*to == Timestamp && !is_finite) => {
                ("CAST_INVALID_INPUT", "is malformed")
            }
            _ => ("CAST_OVERFLOW", "is out of range"),
        };
        let (from, to) = (self.from.sql(), self.to.sql());
        Err(Error::new(
            condition,
            format!(
                "Cannot cast the {from} '{text}' to {to}: it {problem}. To get NULL instead, use try_cast."
            ),
        ))
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let results = self.lenient.call_batch(args, rows)?;
        if results.null_count() > args[0].null_count() {
            let failed = rows.without_nulls(args).narrowed(Some(&(!&super::present(&results)).into()));
            failed.try_for_each(|row| {
                self.call(&[catalyst_types::columnar::value_at(&args[0], row)]).map(drop)
            })?;
        }
        Ok(results)
    }

    fn can_fail(&self) -> bool {
        true
    }
}
