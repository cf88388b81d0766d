//! Spark's answers where calendars and clocks are awkward. The session is in Los Angeles, whose clocks went
//! forward on 2024-03-10 and back on 2024-11-03.

use catalyst_expressions::{ArithmeticOp, Expr, lit};
use catalyst_types::text::{Style, value_text};
use catalyst_types::time::{CalendarInterval, parse_date, parse_instant};
use catalyst_types::{DataType, DecimalType, Dialect, IntervalField, Switch, TimeZone, Value};

use crate::{datetime_arithmetic, lookup};

fn dialect() -> Dialect {
    Dialect { zone: TimeZone::parse("America/Los_Angeles").unwrap(), ..Dialect::default() }
}

fn time(text: &str) -> Expr {
    lit(parse_instant(text, dialect().zone).map(Value::Timestamp))
}

fn date(text: &str) -> Expr {
    lit(parse_date(text).map(Value::Date))
}

fn call(name: &str, args: &[Expr], dialect: Dialect) -> Expr {
    let function = lookup(name).unwrap();
    let args = function.signature.complete(name, args.to_vec()).unwrap();
    function.call(function.coercion.map_or(args.clone(), |coerce| coerce(&args, dialect)), dialect)
}

/// The value as text, or the error's condition.
fn outcome(expr: Expr) -> String {
    let text = |value| value_text(&value, expr.data_type(), Style::Cast, dialect().zone);
    expr.eval(&[]).map_or_else(|error| error.condition().into(), text)
}

fn answer(name: &str, args: &[Expr]) -> String {
    outcome(call(name, args, dialect()))
}

#[test]
fn truncating_keeps_to_the_second_of_a_repeated_hour() {
    let truncated = |unit| call("date_trunc", &[lit(unit), time("2024-11-03 01:30:45-08:00")], dialect());
    assert_eq!(truncated("hour").eval(&[]), time("2024-11-03 01:00:00-08:00").eval(&[]));
    assert_eq!(
        ["dd", "week", "century"].map(truncated).map(outcome),
        ["2024-11-03 00:00:00", "2024-10-28 00:00:00", "NULL"]
    );
    assert_eq!(answer("trunc", &[date("2024-11-03"), lit("day")]), "NULL");
}

#[test]
fn hours_are_added_as_elapsed_time_but_counted_on_the_clock() {
    let (start, end) = (time("2024-03-09 12:00"), time("2024-03-10 12:00"));
    assert_eq!(answer("timestampadd", &[lit("hour"), lit(24), start.clone()]), "2024-03-10 13:00:00");
    assert_eq!(answer("timestampadd", &[lit("day"), lit(1), start.clone()]), "2024-03-10 12:00:00");
    assert_eq!(answer("timestampadd", &[lit("year"), lit(1_000_000), start.clone()]), "DATETIME_OVERFLOW");
    assert_eq!(answer("timestampdiff", &[lit("hour"), start, end]), "24");
}

#[test]
fn the_ends_of_months_are_whole_months_apart_only_for_months_between() {
    let (start, end) = (time("2024-01-31 12:00"), time("2024-02-29 12:00"));
    assert_eq!(answer("months_between", &[end.clone(), start.clone()]), "1.0");
    assert_eq!(answer("timestampdiff", &[lit("month"), start, end]), "0");
}

#[test]
fn only_buckets_of_a_day_or_more_follow_the_clocks() {
    let hours = |count: i64| lit(Value::DayTimeInterval(count * IntervalField::Hour.size()));
    let bucket = |count| answer("time_bucket", &[hours(count), time("2024-03-10 12:00")]);
    assert_eq!(
        [6, 24, 36].map(bucket),
        ["2024-03-10 07:00:00", "2024-03-10 00:00:00", "2024-03-09 00:00:00"]
    );
    let monthly = [lit(Value::YearMonthInterval(1)), time("1960-02-29 09:00"), time("2000-01-31 10:00")];
    assert_eq!(answer("time_bucket", &monthly), "1960-01-31 10:00:00");
}

#[test]
fn a_minute_may_have_exactly_sixty_seconds() {
    let made = |seconds: f64, dialect| {
        let seconds = lit(seconds).cast(DataType::Decimal(DecimalType { precision: 16, scale: 6 }), dialect);
        call("make_timestamp", &[lit(2020), lit(1), lit(1), lit(1), lit(1), seconds], dialect)
    };
    assert_eq!(outcome(made(60.0, dialect())), "2020-01-01 01:02:00");
    assert_eq!(outcome(made(60.5, dialect())), "INVALID_FRACTION_OF_SECOND");
    assert_eq!(outcome(made(61.0, Dialect { ansi: false, ..dialect() })), "NULL");
    assert_eq!(*made(0.0, dialect().with(Switch::TimestampIsNtz)).data_type(), DataType::TimestampNtz);
}

#[test]
fn a_date_takes_part_of_a_day_only_outside_ansi_mode() {
    let sum = |ansi| {
        let interval = lit(CalendarInterval::parse("1 month 25 hours").map(Value::CalendarInterval));
        let dialect = Dialect { ansi, ..dialect() };
        outcome(datetime_arithmetic(ArithmeticOp::Add, &date("2020-01-31"), &interval, dialect).unwrap())
    };
    assert_eq!([true, false].map(sum), ["INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "2020-03-01"]);
}

#[test]
fn a_year_that_no_timestamp_holds_is_an_error_even_for_try() {
    assert_eq!(answer("try_to_timestamp", &[lit("300000"), lit("y")]), "DATETIME_OVERFLOW");
    assert_eq!(answer("try_to_timestamp", &[lit("30000x"), lit("y")]), "NULL");
}
