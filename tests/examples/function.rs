//! Adds `hamming(a, b)`: the number of places where two strings of one length differ.

use catalyst_session::Session;
use catalyst_session::expressions::kernel::Text;
use catalyst_session::expressions::{Body, Function, Input, Nulls};
use catalyst_session::types::{DataType, Result, SqlConf, Value};

static HAMMING: Function = Function::new(
    "hamming",
    &[Input::Exact(DataType::String), Input::Exact(DataType::String)],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<(Text, Text), _>(|(a, b)| distance(a, b))),
)
.with_nulls(Nulls::PropagateOrProduce)
.doc("Counts the places where two strings differ. NULL if their lengths do.", "hamming('tea', 'sea')", "1");

fn distance(a: &str, b: &str) -> Option<i32> {
    let differences = a.chars().zip(b.chars()).filter(|(a, b)| a != b).count();
    (a.chars().count() == b.chars().count()).then_some(differences as i32)
}

fn main() -> Result<()> {
    let session = Session::new(SqlConf::default())?;
    session.register_function(&HAMMING)?;

    let words =
        session.sql("SELECT hamming(w, 'tea') FROM VALUES ('sea'), ('teapot'), (NULL) AS words(w)")?;
    words.show()?;
    assert_eq!(words.collect()?, [[Value::from(1)], [Value::Null], [Value::Null]]);

    // The analyzer casts the numbers to strings, and the optimizer works out the constant.
    let constant = session.sql("SELECT hamming(1234, 1004) AS n")?;
    let plan = constant.query_execution().optimized()?.to_string();
    println!("{plan}");
    assert!(plan.starts_with("Project [2 AS n#"));
    Ok(())
}
