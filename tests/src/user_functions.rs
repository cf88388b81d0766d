//! Functions that a program registers, and the statements that list and describe functions.

use catalyst_session::expressions::kernel::Text;
use catalyst_session::expressions::{Body, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_session::functions::reduce;
use catalyst_session::types::{DataType, Field, Result, Row, Schema};

use crate::sandbox::Sandbox;

static WORDS: Function = Function::new(
    "words",
    &[Input::Exact(DataType::String)],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| call.kernel::<Text, _>(|text| text.split_whitespace().count() as i32)),
)
.doc("Counts the words in a string.", "words('to be or not')", "4");

static PRODUCT: Function = Function::new(
    "product",
    &[Input::Exact(DataType::Double)],
    |_| Ok(DataType::Double),
    Body::Aggregate(|call| reduce(call, |a: f64, b| a * b)),
);

struct Letters;

impl Generator for Letters {
    fn name(&self) -> &'static str {
        "letters"
    }

    fn element_schema(&self, _: &[Expr]) -> Result<Schema> {
        Ok([Field::new("letter", DataType::String, false)].into())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let letters = args[0].as_str().unwrap_or_default().chars();
        let rows: Vec<Row> = letters.map(|letter| vec![letter.to_string().into()]).collect();
        Ok(Box::new(rows.into_iter()))
    }
}

static LETTERS: Function = Function::generator("letters", &[Input::Exact(DataType::String)], &Letters);

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for function in [&WORDS, &PRODUCT, &LETTERS] {
        sandbox.session.register_function(function).unwrap();
    }
    sandbox
}

#[test]
fn a_scalar_function_gets_casts_and_nulls_handled() {
    let sql = "SELECT WORDS(if(id = 0, NULL, repeat('a ', int(id)))), words(id) FROM range(3)";
    assert_eq!(sandbox().run(sql), ["NULL\t1", "1\t1", "2\t1"]);
}

#[test]
fn an_aggregate_works_in_groups_and_windows() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox.run("SELECT product(id) FROM range(1, 7) GROUP BY id % 2 ORDER BY 1"),
        ["15.0", "48.0"]
    );
    assert_eq!(sandbox.run("SELECT product(id) OVER (ORDER BY id) FROM range(2, 5)"), ["2.0", "6.0", "24.0"]);
    assert_eq!(
        sandbox.run("SELECT product(id), product(id) IS NULL FROM range(5) WHERE id > 9"),
        ["NULL\ttrue"]
    );
}

#[test]
fn a_generator_stands_wherever_explode_can() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("SELECT letters(id) FROM range(12, 13)"), ["1", "2"]);
    assert_eq!(sandbox.run("SELECT letter FROM letters('ab')"), ["a", "b"]);
    assert_eq!(sandbox.run("SELECT l FROM range(1) LATERAL VIEW OUTER letters('') AS l"), ["NULL"]);
}

#[test]
fn a_name_is_taken_once_and_only_in_its_own_session() {
    static UPPER: Function = WORDS.synonym("UPPER");
    for taken in [&WORDS, &UPPER] {
        assert_eq!(
            sandbox().session.register_function(taken).unwrap_err().condition(),
            "ROUTINE_ALREADY_EXISTS"
        );
    }
    assert_eq!(Sandbox::new().error("SELECT words('a')").condition(), "UNRESOLVED_ROUTINE");
}

#[test]
fn functions_are_listed_and_described() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("SHOW USER FUNCTIONS"), ["letters", "product", "words"]);
    assert_eq!(sandbox.run("SHOW FUNCTIONS LIKE 'WOR*|upp*'"), ["upper", "words"]);
    assert_eq!(sandbox.run("SHOW SYSTEM FUNCTIONS LIKE 'wor*|upp*'"), ["upper"]);
    assert_eq!(sandbox.run("SHOW FUNCTIONS default.abs"), ["abs"]);
    assert_eq!(sandbox.error("SHOW FUNCTIONS IN nowhere").condition(), "SCHEMA_NOT_FOUND");

    assert_eq!(
        sandbox.run("DESC FUNCTION words"),
        ["Function: words", "Usage: Counts the words in a string."]
    );
    assert!(sandbox.run("DESC FUNCTION EXTENDED 'words'")[2].contains("> SELECT words('to be or not');"));
    assert_eq!(sandbox.error("DESC FUNCTION nothing").condition(), "UNRESOLVED_ROUTINE");
}
