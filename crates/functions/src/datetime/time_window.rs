//! Windows of time to group by, as in `GROUP BY window(t, '10 minutes', '5 minutes')`.
//!
//! A row can lie in several windows, so the call is never computed as it stands. The analyzer's `TimeWindowing`
//! asks here for the arithmetic that gives each window, and repeats the row.

use catalyst_expressions::ArithmeticOp::{Add, Remainder, Subtract};
use catalyst_expressions::{Body, ComparisonOp, Expr, ExprKind, Function, Input, Nulls, lit};
use catalyst_types::time::{CalendarInterval, MICROS_PER_DAY};
use catalyst_types::{DataType, Dialect, Error, Result, Value, bail};

use super::calendar_interval::TIMESTAMP_PLUS_CALENDAR;
use super::type_name;
use crate::NAMED_STRUCT;
use crate::coerce::read_as;
use crate::columnar::unchanged;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&WINDOW, &SESSION_WINDOW, &WINDOW_TIME];

/// Each of a row's windows is an expression in the plan.
const MOST_WINDOWS: i64 = 10_000;

/// `window(time, length, slide, offset)`.
pub static WINDOW: Function = Function::new("window", &[Input::Any, Input::Any, Input::Any, Input::Any], |_| Err(misplaced()), Body::Scalar(|_| Err(misplaced())))
    .optional_after(2, &[])
    .doc(
        "Each window that a time lies in. Windows have a length, and may start at another interval and with an offset.",
        "window(TIMESTAMP_NTZ'2024-08-09 17:05:42', '1 hour').end",
        "2024-08-09 18:00:00",
    );

/// `session_window(time, gap)`.
pub static SESSION_WINDOW: Function =
    Function::new("session_window", &[Input::Any, Input::Any], |_| Err(misplaced()), WINDOW.body).doc(
        "The window from a time until a gap later. As a key of `GROUP BY`, windows that touch are merged.",
        "session_window(TIMESTAMP_NTZ'2024-08-09 17:05:42', '30 minutes').end",
        "2024-08-09 17:35:42",
    );

fn misplaced() -> Error {
    Error::new("UNSUPPORTED_EXPR_FOR_OPERATOR", "A window of time must be of the rows of one input.")
}

static WINDOW_TIME: Function = Function::new(
    "window_time",
    &[Input::Any],
    |args| {
        bail!(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
            "\"{}\" is no window of time.",
            args[0].column_name()
        )
    },
    Body::Replaced(|args, dialect| match args[0].data_type() {
        DataType::Struct(fields)
            if fields.iter().map(|field| &*field.name).eq(["start", "end"])
                && ANY_TIMESTAMP.accepts(&fields[1].data_type) =>
        {
            let end = bound(&args[0], 1);
            from_micros(
                to_micros(&end, dialect).arithmetic(Subtract, &lit(1i64), dialect.ansi),
                end.data_type(),
                dialect,
            )
        }
        _ => refused(&WINDOW_TIME, args, dialect),
    }),
)
.doc(
    "The last instant that lies in a window.",
    "window_time(window(TIMESTAMP_NTZ'2024-08-09 17:05:42', '1 day'))",
    "2024-08-09 23:59:59.999999",
);

/// What a call of `window` means.
pub struct TimeWindows {
    time: Expr,
    /// A struct of a start and an end for each window that the time may lie in.
    pub candidates: Vec<Expr>,
    /// Whether it surely lies in all of them.
    all_hold: bool,
}

impl TimeWindows {
    /// Reads the arguments of a call, which must be resolved.
    pub fn new(args: &[&Expr], dialect: Dialect) -> Result<TimeWindows> {
        let time = as_time(args[0], dialect)?;
        let length = duration(args[1])?;
        let slide = args.get(2).map_or(Ok(length), |slide| duration(slide))?;
        let offset = args.get(3).map_or(Ok(0), |offset| duration(offset))?;
        if !(1..=length).contains(&slide) || offset.unsigned_abs() >= slide.unsigned_abs() {
            bail!(
                "DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION",
                "Windows must slide by more than nothing and by no more than their length, and be offset by less."
            );
        }
        let count = (length - 1) / slide + 1;
        if count > MOST_WINDOWS {
            return Err(Error::not_implemented(format!("more than {MOST_WINDOWS} windows that overlap")));
        }

        let apply = |left: &Expr, op, right: i64| left.arithmetic(op, &lit(right), dialect.ansi);
        let micros = to_micros(&time, dialect);
        let remainder = apply(&apply(&micros, Subtract, offset), Remainder, slide);
        let is_negative = remainder.compare(ComparisonOp::Less, &lit(0).cast(DataType::Long, dialect));
        let branches = vec![(is_negative, apply(&remainder, Add, slide))];
        let since_start = ExprKind::CaseWhen { branches, otherwise: Some(remainder) }.into();
        let last_start = micros.arithmetic(Subtract, &since_start, dialect.ansi);
        let window = |earlier: i64| {
            let start = apply(&last_start, Subtract, earlier * slide);
            let bounds = [start.clone(), apply(&start, Add, length)].map(|micros| {
                KNOWN_NULLABLE.call(vec![from_micros(micros, time.data_type(), dialect)], dialect)
            });
            window_of(bounds, dialect)
        };
        Ok(TimeWindows { candidates: (0..count).map(window).collect(), all_hold: length % slide == 0, time })
    }

    /// Whether a row belongs to `window`, which is one of its candidates.
    pub fn holds(&self, window: &Expr) -> Expr {
        if self.all_hold {
            return self.time.test_not_null();
        }
        let has_begun = self.time.compare(ComparisonOp::GreaterOrEqual, &bound(window, 0));
        has_begun.and(&self.time.compare(ComparisonOp::Less, &bound(window, 1)))
    }
}

/// The start and the end of the window that one row opens, from the resolved arguments of `session_window`.
pub fn session_bounds(args: &[&Expr], dialect: Dialect) -> Result<[Expr; 2]> {
    let start = as_time(args[0], dialect)?;
    let gap = read_as(&DataType::CalendarInterval, |_| false, args[1], dialect);
    Input::Exact(DataType::CalendarInterval).check(1, &gap)?;
    Ok([start.clone(), TIMESTAMP_PLUS_CALENDAR.call(vec![start, gap], dialect)])
}

/// The struct that a window is.
pub fn window_of([start, end]: [Expr; 2], dialect: Dialect) -> Expr {
    NAMED_STRUCT.call(vec![lit("start"), start, lit("end"), end], dialect)
}

fn as_time(arg: &Expr, dialect: Dialect) -> Result<Expr> {
    let time = read_as(&DataType::Timestamp, |from| *from == DataType::Date, arg, dialect);
    ANY_TIMESTAMP.check(0, &time).map(|()| time)
}

/// A literal such as `'90 seconds'`, or a number, in microseconds.
fn duration(arg: &Expr) -> Result<i64> {
    let micros = match arg.as_literal() {
        Some(Value::String(text)) => {
            CalendarInterval::parse(text).filter(|interval| interval.months == 0).and_then(|interval| {
                i64::from(interval.days).checked_mul(MICROS_PER_DAY)?.checked_add(interval.micros)
            })
        }
        other => other.and_then(Value::as_integer),
    };
    micros.ok_or_else(|| {
        let message =
            format!("\"{}\" is no duration in weeks or smaller units, as '5 minutes' is.", arg.column_name());
        Error::new("CANNOT_PARSE_INTERVAL", message)
    })
}

fn bound(window: &Expr, ordinal: usize) -> Expr {
    ExprKind::GetStructField { child: window.clone(), ordinal, name: ["start", "end"][ordinal].into() }.into()
}

/// A cast would count seconds, and so lose their fraction.
const fn conversion(name: &'static str, output: fn(&[Expr]) -> Result<DataType>) -> Function {
    Function::new(name, &[Input::Any], output, Body::Scalar(|call| call.kernel::<i64, _>(|micros| micros)))
}

fn show_conversion(arg: &str, from: &str, to: &str) -> String {
    format!("precisetimestampconversion({arg}, {from}, {to})")
}

fn to_micros(time: &Expr, dialect: Dialect) -> Expr {
    static TO_MICROS: Function = conversion("to_micros", |_| Ok(DataType::Long))
        .shown_as(|call| show_conversion(&call.args[0], type_name(call.exprs[0].data_type()), "LongType"));
    TO_MICROS.call(vec![time.clone()], dialect)
}

fn from_micros(micros: Expr, to: &DataType, dialect: Dialect) -> Expr {
    static TO_INSTANT: Function = conversion("to_instant", |_| Ok(DataType::Timestamp))
        .shown_as(|call| show_conversion(&call.args[0], "LongType", "TimestampType"));
    static TO_LOCAL: Function = conversion("to_local", |_| Ok(DataType::TimestampNtz))
        .shown_as(|call| show_conversion(&call.args[0], "LongType", "TimestampNTZType"));
    (if *to == DataType::Timestamp { &TO_INSTANT } else { &TO_LOCAL }).call(vec![micros], dialect)
}

/// Keeps a window's type the same whatever the optimizer learns about its time.
static KNOWN_NULLABLE: Function =
    Function::new("knownnullable", &[Input::Any], same_as_first, Body::Scalar(unchanged))
        .with_nulls(Nulls::Handle(|_, _| true));
