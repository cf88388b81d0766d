//! Adds `countdown(n)`: a generator that gives the rows n, n - 1, ... 1.

use catalyst_session::Session;
use catalyst_session::expressions::{CodegenFallback, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_session::types::{DataType, Field, Result, Row, Schema, SqlConf, Value};

struct Countdown;

impl Generator for Countdown {
    fn name(&self) -> &'static str {
        "countdown"
    }

    fn element_schema(&self, _: &[Expr]) -> Result<Schema> {
        Ok([Field::new("remaining", DataType::Long, false)].into())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        // NULL gives no rows.
        let start = args[0].as_integer().unwrap_or(0);
        Ok(Box::new((1..=start).rev().map(|n| vec![Value::from(n)])))
    }

    fn fallback(&self) -> Option<CodegenFallback> {
        Some(CodegenFallback)
    }
}

static COUNTDOWN: Function = Function::generator("countdown", &[Input::Exact(DataType::Long)], &Countdown);

fn main() -> Result<()> {
    let session = Session::new(SqlConf::default())?;
    session.register_function(&COUNTDOWN)?;

    let query = session.sql("SELECT id, remaining FROM range(3) LATERAL VIEW countdown(id) AS remaining")?;
    query.show()?;
    assert_eq!(query.collect()?, [[1i64, 1], [2, 2], [2, 1]].map(|row| row.map(Value::from)));

    // The fallback keeps the operator out of every stage, so it has no `*(n)` before it.
    let plan = query.query_execution().physical()?.to_string();
    println!("{plan}");
    assert!(plan.lines().any(|line| line.contains("Generate countdown") && !line.contains("*(")));

    // Rows are made only as they are asked for.
    assert_eq!(session.sql("SELECT * FROM countdown(1000000000000) LIMIT 2")?.count()?, 2);
    Ok(())
}
