//! The set operations, against the most naive model of a multiset.

use catalyst_session::types::{DataType, Row, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random_tables::*;
use crate::sandbox::Sandbox;

/// Equality as set operations see it. It is written out here so that it shares no code with the engine.
fn alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
        (Value::Double(a), Value::Double(b)) => a == b || (a.is_nan() && b.is_nan()),
        (Value::Array(a), Value::Array(b)) | (Value::Struct(a), Value::Struct(b)) => rows_alike(a, b),
        _ => a == b,
    }
}

fn rows_alike(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b))
}

fn copies(row: &Row, rows: &[Row]) -> usize {
    rows.iter().filter(|other| rows_alike(row, other)).count()
}

/// Two tables that draw their rows from one small pool.
fn tables() -> impl Strategy<Value = (Vec<DataType>, Vec<Row>, Vec<Row>)> {
    let pool = vec(data_type(simple_types(), false), 1..5)
        .prop_flat_map(|types| (vec(row(&types), 1..12), Just(types)));
    pool.prop_flat_map(|(pool, types)| {
        (Just(types), vec(select(pool.clone()), 0..40), vec(select(pool), 0..40))
    })
}

/// How many copies of a row an operation keeps, given how many each side has.
type Copies = fn(usize, usize) -> usize;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_row_survives_as_often_as_the_model_says((types, left, right) in tables(), compiled: bool) {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("SET spark.sql.codegen.wholeStage={compiled}"));
        let l = table(&sandbox.session, &types, &left);
        let r = table(&sandbox.session, &types, &right);
        let operations: [(_, _, Copies); 5] = [
            ("EXCEPT ALL", l.except_all(&r), usize::saturating_sub),
            ("INTERSECT ALL", l.intersect_all(&r), usize::min),
            ("EXCEPT", l.except(&r), |m, n| usize::from(m > 0 && n == 0)),
            ("INTERSECT", l.intersect(&r), |m, n| usize::from(m > 0 && n > 0)),
            ("UNION", l.union(&r).and_then(|all| all.distinct()), |m, n| usize::from(m + n > 0)),
        ];
        for (name, frame, survivors) in operations {
            let result = frame.unwrap().collect().unwrap();
            for row in left.iter().chain(&right).chain(&result) {
                prop_assert_eq!(copies(row, &result), survivors(copies(row, &left), copies(row, &right)), "{} of {:?}", name, row);
            }
        }
    }
}

#[test]
fn the_counts_hold_across_many_batches_files_and_threads() {
    let sandbox = Sandbox::new();
    // The left side has each of 50,000 keys three times. The right has the first 20,000 twice, and 10,000 more once.
    let rows = |count, keys| {
        format!(
            "SELECT id % {keys} AS k, concat('a name that is long ', id % {keys}) AS name FROM range({count})"
        )
    };
    sandbox.run(&format!("INSERT OVERWRITE DIRECTORY 'l' USING parquet {}", rows(150_000, 50_000)));
    sandbox.run(&format!("INSERT OVERWRITE DIRECTORY 'r' USING parquet {}", rows(50_000, 30_000)));
    let histogram = |operation| {
        let survivors = format!("SELECT * FROM parquet.`l` {operation} SELECT * FROM parquet.`r`");
        sandbox.run(&format!("SELECT n, min(k), max(k), count(*) FROM (SELECT k, count(*) AS n FROM ({survivors}) GROUP BY k) GROUP BY n ORDER BY n"))
    };
    assert_eq!(
        histogram("EXCEPT ALL"),
        ["1\t0\t19999\t20000", "2\t20000\t29999\t10000", "3\t30000\t49999\t20000"]
    );
    assert_eq!(histogram("INTERSECT ALL"), ["1\t20000\t29999\t10000", "2\t0\t19999\t20000"]);
}
