//! Spark's answers at the edges of the functions of arrays, maps, hashes and URLs.

use catalyst_expressions::{Expr, lit};
use catalyst_types::text::{Style, value_text};
use catalyst_types::{DataType, Decimal, DecimalType, Dialect, IntervalRange, Switch, TimeZone, Value};

use crate::lookup;

fn call_in(dialect: Dialect, name: &str, args: &[&Expr]) -> Expr {
    let function = lookup(name).unwrap();
    let args = args.iter().copied().cloned().collect();
    function.call(function.signature.complete(name, args).unwrap(), dialect)
}

/// The result as a cast to a string writes it, or the condition of the error.
fn answer_in(dialect: Dialect, name: &str, args: &[&Expr]) -> String {
    let call = call_in(dialect, name, args);
    match call.eval(&[]) {
        Ok(Value::Null) => "NULL".into(),
        Ok(value) => value_text(&value, call.data_type(), Style::Cast, dialect.zone),
        Err(error) => error.condition().into(),
    }
}

fn answer(name: &str, args: &[&Expr]) -> String {
    answer_in(Dialect::default(), name, args)
}

fn call(name: &str, args: &[&Expr]) -> Expr {
    call_in(Dialect::default(), name, args)
}

fn typed(value: Value, of: DataType) -> Expr {
    Expr::literal(value, of, TimeZone::UTC)
}

fn array(of: DataType, items: impl IntoIterator<Item = impl Into<Value>>) -> Expr {
    typed(Value::Array(items.into_iter().map(Into::into).collect()), DataType::array(of, true))
}

fn ints(items: impl IntoIterator<Item = impl Into<Value>>) -> Expr {
    array(DataType::Int, items)
}

#[test]
fn elements_are_equal_as_in_sql() {
    let numbers = array(DataType::Double, [-0.0, f64::NAN, 0.0, -f64::NAN, -2.0, -3.0]);
    assert_eq!(answer("array_distinct", &[&numbers]), "[0.0, NaN, -2.0, -3.0]");
    assert_eq!(answer("sort_array", &[&numbers]), "[-3.0, -2.0, -0.0, 0.0, NaN, NaN]");
    assert_eq!(answer("array_position", &[&numbers, &lit(0.0)]), "1");
    assert_eq!(answer("array_max", &[&numbers]), "NaN");
    let [minus, plus] = [-0.0, 0.0].map(|zero| call("array", &[&call("struct", &[&lit(zero)])]));
    assert_eq!(answer("array_intersect", &[&minus, &plus]), "[{0.0}]");
    assert_eq!(answer("map", &[&minus, &lit(1), &plus, &lit(2)]), "DUPLICATED_MAP_KEY");
}

#[test]
fn null_is_a_member_of_a_set_but_matches_nothing() {
    let left = ints([Some(1), None, None, Some(1)]);
    let right = ints([Some(2), None]);
    assert_eq!(answer("array_union", &[&left, &right]), "[1, null, 2]");
    assert_eq!(answer("array_intersect", &[&left, &right]), "[null]");
    assert_eq!(answer("array_except", &[&left, &right]), "[1]");
    assert_eq!(answer("arrays_overlap", &[&left, &right]), "NULL");
    assert_eq!(answer("arrays_overlap", &[&left, &ints([0; 0])]), "false");
    assert_eq!(answer("array_contains", &[&left, &lit(2)]), "NULL");
}

#[test]
fn positions_outside_an_array() {
    let insert = |dialect, at: i32| answer_in(dialect, "array_insert", &[&ints([4, 5]), &lit(at), &lit(9)]);
    let usual = Dialect::default();
    let legacy = Dialect::default().with(Switch::LegacyArrayInsert);
    assert_eq!([-1, -4, 4].map(|at| insert(usual, at)), ["[4, 5, 9]", "[9, null, 4, 5]", "[4, 5, null, 9]"]);
    assert_eq!([-1, -3].map(|at| insert(legacy, at)), ["[4, 9, 5]", "[9, null, 4, 5]"]);
    assert_eq!(insert(usual, 0), "INVALID_INDEX_OF_ZERO");
    assert_eq!(insert(usual, i32::MIN), "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER");
    assert_eq!(answer_in(legacy, "array_append", &[&ints([4, 5]), &lit(9)]), "[4, 5, 9]");
    let slice = |start: i32| answer("slice", &[&ints([4, 5]), &lit(start), &lit(i32::MAX)]);
    assert_eq!([-3, -1, 3, 0].map(slice), ["[]", "[5]", "[]", "INVALID_PARAMETER_VALUE.START"]);
}

#[test]
fn a_repeated_key_keeps_its_first_place_and_its_last_value() {
    let last_wins = Dialect::default().with(Switch::LastMapKeyWins);
    let keys = ints([1, 3, 1]);
    assert_eq!(answer_in(last_wins, "map_from_arrays", &[&keys, &ints([2, 4, 5])]), "{1 -> 5, 3 -> 4}");
    assert_eq!(answer_in(last_wins, "str_to_map", &[&lit("a:1,,a:2:3")]), "{a -> 2:3,  -> null}");
    assert_eq!(answer("map_from_arrays", &[&keys, &keys]), "DUPLICATED_MAP_KEY");
    assert_eq!(answer("map_from_arrays", &[&ints([Value::Null]), &ints([1])]), "NULL_MAP_KEY");
}

#[test]
fn the_size_of_null_depends_on_two_settings() {
    let nothing = Expr::null(ints([1]).data_type().clone());
    let lenient = Dialect { ansi: false, ..Dialect::default() };
    let dialects = [Dialect::default(), lenient, lenient.with(Switch::SizeOfNullIsNull)];
    assert_eq!(dialects.map(|dialect| answer_in(dialect, "size", &[&nothing])), ["NULL", "-1", "NULL"]);
    assert_eq!(answer_in(lenient, "array_size", &[&nothing]), "NULL");
}

#[test]
fn sequences_count_on_the_calendar() {
    let dialect = Dialect { zone: TimeZone::parse("America/Los_Angeles").unwrap(), ..Dialect::default() };
    let count = |of: DataType, start: &str, stop: &str, step: Expr| {
        let [start, stop] = [start, stop].map(|text| lit(text).cast(of.clone(), dialect));
        answer_in(dialect, "sequence", &[&start, &stop, &step])
    };
    let month = || typed(Value::YearMonthInterval(1), IntervalRange::YEAR_TO_MONTH.data_type());
    let hours = |hours: i64| {
        typed(Value::DayTimeInterval(hours * 3_600_000_000), IntervalRange::DAY_TO_SECOND.data_type())
    };
    assert_eq!(
        count(DataType::Date, "2020-01-31", "2020-04-05", month()),
        "[2020-01-31, 2020-02-29, 2020-03-31]"
    );
    assert_eq!(
        count(DataType::Date, "2020-01-01", "2020-01-05", hours(36)),
        "[2020-01-01, 2020-01-02, 2020-01-04]"
    );
    assert_eq!(count(DataType::Date, "2020-01-01", "2020-01-05", hours(1)), "INVALID_PARAMETER_VALUE");
    assert_eq!(
        count(DataType::Timestamp, "2020-03-07 02:30", "2020-03-09 02:30", hours(24)),
        "[2020-03-07 02:30:00, 2020-03-08 03:30:00, 2020-03-09 02:30:00]"
    );
    assert_eq!(
        answer("sequence", &[&lit(i64::MIN), &lit(i64::MAX)]),
        "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER"
    );
    assert_eq!(answer("sequence", &[&lit(i8::MAX - 1), &lit(i8::MAX)]), "[126, 127]");
}

#[test]
fn hashes_are_sparks() {
    let wide = DataType::Decimal(DecimalType { precision: 30, scale: 2 });
    let record = call("struct", &[&lit(1), &lit("a")]);
    for (value, murmur3, xxhash64) in [
        (lit(-1i16), "-1604776387", "2017008487422258757"),
        (lit(-0.0f32), "933211791", "3614696996920510707"),
        (lit(-f64::NAN), "-1281358385", "-3127944061524951246"),
        (lit("abcé"), "658795430", "-4498131408840922937"),
        (typed(Decimal { unscaled: -128, scale: 2 }.into(), wide), "775851899", "-7898411661632158123"),
        (
            call("array", &[&record, &Expr::null(record.data_type().clone())]),
            "-936062819",
            "8205864924878002737",
        ),
    ] {
        assert_eq!(
            [answer("hash", &[&value]), answer("xxhash64", &[&value])],
            [murmur3, xxhash64],
            "{value}"
        );
    }
}

#[test]
fn the_key_of_a_parameter_is_a_regular_expression() {
    let parameter = |key: &str| answer("parse_url", &[&lit("a?kx=1&k=2&k=3"), &lit("QUERY"), &lit(key)]);
    assert_eq!(["k", "k.", "x"].map(parameter), ["2", "1", "NULL"]);
    assert_eq!(answer("parse_url", &[&lit("a b"), &lit("HOST")]), "INVALID_URL");
    assert_eq!(answer("url_decode", &[&lit("%ff%41+%2B")]), "\u{FFFD}A +");
    assert_eq!(answer("url_decode", &[&lit("%4")]), "CANNOT_DECODE_URL");
}
