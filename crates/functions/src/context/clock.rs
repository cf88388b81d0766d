//! The present date and time.
//!
//! A query has one present. The optimizer's `ComputeCurrentTime` puts it in place of every call, so the bodies
//! here run only for a constant that is needed before that, such as the size of a `range`.

use catalyst_expressions::{Binding, Body, CodegenFallback, Expr, Form, Function, Shown};
use catalyst_types::time::{now, special_datetime};
use catalyst_types::{DataType, Result, Value};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &CURRENT_TIMESTAMP,
    &CURRENT_TIMESTAMP.synonym("now"),
    &CURRENT_DATE,
    &CURRENT_DATE.synonym("curdate"),
    &LOCAL_TIMESTAMP,
    &CURRENT_TIMEZONE,
];

pub(crate) static CURRENT_TIMESTAMP: Function = clock("current_timestamp", |_| Ok(DataType::Timestamp)).doc(
    "The instant at which the query started.",
    "current_timestamp() = (SELECT now())",
    "true",
);

static CURRENT_DATE: Function = clock("current_date", |_| Ok(DataType::Date))
    .shown_as(|call| in_zone("current_date", call))
    .doc("The date on which the query started.", "current_date() = date(now())", "true");

static LOCAL_TIMESTAMP: Function =
    clock("localtimestamp", |_| Ok(DataType::TimestampNtz)).shown_as(|call| in_zone(call.name, call)).doc(
        "What the session's clocks showed when the query started.",
        "hour(localtimestamp()) = hour(now())",
        "true",
    );

pub(crate) static CURRENT_TIMEZONE: Function = Function::new(
    "current_timezone",
    &[],
    |_| Ok(DataType::String),
    Body::Scalar(|call| same_for_all(call, call.dialect.zone.to_string().into())),
)
.marked(CodegenFallback)
.doc(
    "The session's time zone.",
    "convert_timezone(current_timezone(), localtimestamp()) = localtimestamp()",
    "true",
);

/// Whether `expr` itself is a call that gives the present date, time or zone.
pub fn reads_clock(expr: &Expr) -> bool {
    let readers = [&CURRENT_TIMESTAMP, &CURRENT_DATE, &LOCAL_TIMESTAMP, &CURRENT_TIMEZONE];
    readers.iter().any(|function| expr.as_call(function).is_some())
}

const fn clock(name: &'static str, output: fn(&[Expr]) -> Result<DataType>) -> Function {
    let body = Body::Scalar(|call| {
        same_for_all(call, special_datetime("now", call.output, call.dialect.zone, now()).into())
    });
    Function::new(name, &[], output, body).marked(CodegenFallback)
}

fn same_for_all(call: &Binding, value: Value) -> Bound {
    call.kernel::<(), _>(move |()| value.clone())
}

fn in_zone(name: &str, call: &Shown) -> String {
    match call.form {
        Form::Plan => format!("{name}(Some({}))", call.dialect.zone),
        Form::ColumnName => format!("{name}()"),
    }
}
