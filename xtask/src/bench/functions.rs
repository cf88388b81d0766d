//! The everyday functions and casts, each over ten million rows.
//!
//! Each is timed as `SELECT max(call) FROM sample`, so that every value is computed but only one is printed. The time
//! includes reading the call's columns from Parquet. `peers.py` says what is in each column.

use super::Bench;
use super::queries::{Query, race};
use crate::Result;

/// A name, our call, and DuckDB's where that is spelled differently.
const CALLS: [(&str, &str, Option<&str>); 40] = [
    ("coalesce", "coalesce(maybe, n)", None),
    ("case", "CASE WHEN n % 3 = 0 THEN word WHEN n % 3 = 1 THEN 'one' ELSE 'two' END", None),
    ("nullif", "nullif(n, 7)", None),
    ("greatest", "greatest(n, maybe)", None),
    ("abs", "abs(n - 500000)", None),
    ("round", "round(x, 2)", None),
    ("floor", "floor(x)", None),
    ("sqrt", "sqrt(x)", None),
    ("power", "power(x, 0.3)", None),
    ("ln", "ln(x)", None),
    ("decimal-arithmetic", "price * (1 - price / 1000000)", None),
    ("length", "length(phrase)", None),
    ("upper", "upper(phrase)", None),
    ("lower", "lower(phrase)", None),
    ("trim", "trim(phrase)", None),
    ("substring", "substring(phrase, 3, 8)", None),
    ("concat", "concat(word, '-', digits)", None),
    ("concat_ws", "concat_ws('|', word, digits, phrase)", None),
    ("replace", "replace(phrase, 'a', 'xy')", None),
    ("lpad", "lpad(digits, 10, '0')", None),
    ("instr", "instr(phrase, 'ab')", None),
    ("like", "phrase LIKE '%a%b1%'", None),
    ("split", "split(phrase, '-')[1]", Some("split(phrase, '-')[2]")),
    ("regexp_extract", "regexp_extract(phrase, '-([a-f]+)', 1)", None),
    (
        "regexp_replace",
        "regexp_replace(phrase, '[0-9]+', '#')",
        Some("regexp_replace(phrase, '[0-9]+', '#', 'g')"),
    ),
    ("md5", "md5(phrase)", None),
    ("get_json_object", "get_json_object(document, '$.user.name')", Some("document ->> '$.user.name'")),
    ("year", "year(day)", None),
    ("month", "month(day)", None),
    ("hour", "hour(instant)", None),
    ("date_add", "date_add(day, 30)", Some("day + 30")),
    ("datediff", "datediff(day, DATE '2000-01-01')", Some("day - DATE '2000-01-01'")),
    ("date_trunc", "date_trunc('month', instant)", None),
    ("date_format", "date_format(instant, 'yyyy/MM/dd HH:mm')", Some("strftime(instant, '%Y/%m/%d %H:%M')")),
    (
        "to_timestamp",
        "to_timestamp(clock, 'yyyy-MM-dd HH:mm:ss')",
        Some("strptime(clock, '%Y-%m-%d %H:%M:%S')"),
    ),
    ("cast-string-to-int", "CAST(digits AS INT)", None),
    ("cast-string-to-double", "CAST(fraction AS DOUBLE)", None),
    ("cast-string-to-date", "CAST(clock AS DATE)", None),
    ("cast-int-to-string", "CAST(n AS STRING)", None),
    ("cast-double-to-decimal", "CAST(x AS DECIMAL(12, 2))", None),
];

pub fn time(bench: &mut Bench) -> Result<usize> {
    let select = |call: &str| format!("SELECT max({call}) FROM sample");
    let query = |(name, ours, duckdb): (&str, &str, Option<&str>)| Query {
        name: format!("function-{name}"),
        ours: select(ours),
        duckdb: select(duckdb.unwrap_or(ours)),
    };
    race(bench, "functions", CALLS.map(query).into())
}
