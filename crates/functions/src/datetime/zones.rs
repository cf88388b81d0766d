//! From one zone's clocks to another's.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Binding, Body, Function, Input};
use catalyst_types::{DataType, Error, Result, TimeZone};

use super::out_of_range;
use crate::context::CURRENT_TIMEZONE;
use crate::describe::*;
use crate::pattern_cache::Pattern;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&FROM_UTC_TIMESTAMP, &TO_UTC_TIMESTAMP, &CONVERT_TIMEZONE];

static FROM_UTC_TIMESTAMP: Function =
    shifting("from_utc_timestamp", |call| shift(call, |zone, micros| Some(zone.to_local(micros)))).doc(
        "Moves a time on UTC's clocks to a zone's.",
        "from_utc_timestamp('2024-02-09 12:00', 'Asia/Tokyo')",
        "2024-02-09 21:00:00",
    );

static TO_UTC_TIMESTAMP: Function = shifting("to_utc_timestamp", |call| shift(call, TimeZone::to_instant))
    .doc(
        "Moves a time on a zone's clocks to UTC's.",
        "to_utc_timestamp('2024-02-09 12:00', 'Asia/Tokyo')",
        "2024-02-09 03:00:00",
    );

static CONVERT_TIMEZONE: Function = Function::new(
    "convert_timezone",
    &[STRING, Input::Any, Input::Any],
    decided_later,
    Body::Syntax(|mut args, dialect| {
        if args.len() == 2 {
            args.insert(0, CURRENT_TIMEZONE.call(Vec::new(), dialect));
        }
        BETWEEN_ZONES.call(args, dialect)
    }),
)
.optional_after(2, &[])
.doc(
    "Moves a time from one zone's clocks, the session's if only one is given, to another's.",
    "convert_timezone('Europe/Paris', 'Asia/Tokyo', '2024-07-01 09:00')",
    "2024-07-01 16:00:00",
);

static BETWEEN_ZONES: Function = Function::new(
    "convert_timezone",
    &[STRING, STRING, Input::Exact(DataType::TimestampNtz)],
    |_| Ok(DataType::TimestampNtz),
    Body::Scalar(|call| {
        let [source, target] = [0, 1].map(|index| Pattern::of_argument(call, index, zone_named));
        call.kernel::<(Text, Text, i64), _>(move |(from, to, local)| {
            let instant = source.with(from, |zone| zone.to_instant(local).ok_or_else(out_of_range))?;
            target.with(to, |zone| Ok(zone.to_local(instant)))
        })
    }),
);

const fn shifting(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    Function::new(name, &[TIMESTAMP, STRING], same_as_first, Body::Scalar(bind))
}

fn shift(call: &Binding, convert: fn(TimeZone, i64) -> Option<i64>) -> Bound {
    let zone = Pattern::new(call, zone_named);
    call.kernel::<(i64, Text), _>(move |(micros, name)| {
        zone.with(name, |zone| convert(*zone, micros).ok_or_else(out_of_range))
    })
}

pub(super) fn zone_named(name: &str) -> Result<TimeZone> {
    TimeZone::parse(name).ok_or_else(|| Error::new("INVALID_TIMEZONE", format!("'{name}' is no time zone.")))
}
