//! Timestamps as text, in a pattern.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Function, Nulls, lit};
use catalyst_types::DataType;
use catalyst_types::time::{DatetimePattern, MICROS_PER_SECOND};

use super::out_of_range;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&DATE_FORMAT, &FROM_UNIXTIME];

pub(super) const DEFAULT_PATTERN: &str = "yyyy-MM-dd HH:mm:ss";

static DATE_FORMAT: Function = Function::new(
    "date_format",
    &[TIMESTAMP, STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| write(call, 1)),
)
.shown_as(with_zone)
.doc("Writes a timestamp as a pattern says.", "date_format(DATE'2024-02-09', 'd MMM yyyy')", "9 Feb 2024");

static FROM_UNIXTIME: Function = Function::new(
    "from_unixtime",
    &[LONG, STRING],
    |_| Ok(DataType::String),
    Body::Scalar(|call| write(call, MICROS_PER_SECOND)),
)
.optional_after(1, &[|| lit(DEFAULT_PATTERN)])
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(with_zone)
.doc("Writes the instant some seconds after 1970.", "from_unixtime(1720000000, 'MMMM yyyy')", "July 2024");

/// The first argument counts units of so many microseconds since 1970.
fn write(call: &Binding, unit: i64) -> Bound {
    let pattern = Pattern::new(call, DatetimePattern::new);
    let zone = call.dialect.zone;
    call.text_kernel::<(i64, Text), _>(move |(count, text), out| {
        let instant = count.checked_mul(unit).ok_or_else(out_of_range)?;
        pattern.with(text, |pattern| pattern.write_instant(out, instant, zone))
    })
}
