//! Functions about types: casts written as calls, such as `int(x)`, and `typeof`.

use catalyst_expressions::{Body, Expr, Function, Input, lit};
use catalyst_types::{DataType, DecimalType, Dialect, Error};

use crate::describe::*;
use crate::registry::Family;

macro_rules! cast {
    ($name:literal, $to:expr, $example:literal, $result:literal) => {
        &Function::new(
            $name,
            &[Input::Any],
            decided_later,
            Body::Syntax(|args, dialect| args[0].cast($to, dialect)),
        )
        .doc(concat!("Casts a value to `", $name, "`."), $example, $result)
    };
}

pub(crate) const FUNCTIONS: Family = &[
    cast!("boolean", DataType::Boolean, "boolean('yes')", "true"),
    cast!("tinyint", DataType::Byte, "tinyint('12')", "12"),
    cast!("smallint", DataType::Short, "smallint('300')", "300"),
    cast!("int", DataType::Int, "int(7.9)", "7"),
    cast!("bigint", DataType::Long, "bigint('5000000000')", "5000000000"),
    cast!("float", DataType::Float, "float(3)", "3.0"),
    cast!("double", DataType::Double, "double('1e3')", "1000.0"),
    cast!("decimal", DataType::Decimal(DecimalType::USER_DEFAULT), "decimal(7.9)", "8"),
    cast!("string", DataType::String, "string(array(1, 2))", "[1, 2]"),
    cast!("binary", DataType::Binary, "hex(binary('A'))", "41"),
    cast!("date", DataType::Date, "date('2024-2-9')", "2024-02-09"),
    cast!("timestamp", DataType::Timestamp, "timestamp('2024-02-09')", "2024-02-09 00:00:00"),
    &TO_DATE,
    &TO_TIMESTAMP,
    &TYPE_OF,
];

static TO_DATE: Function = Function::new(
    "to_date",
    &[Input::Any, STRING],
    decided_later,
    Body::Replaced(|args, dialect| parse(args, DataType::Date, dialect)),
)
.optional_after(1, &[])
.shown_as(|call| with_settings(format!("None, Some({}), {}", call.dialect.zone, call.dialect.ansi), call))
.doc("Reads a date.", "to_date('2024-02-09 18:30')", "2024-02-09");

static TO_TIMESTAMP: Function = Function::new(
    "to_timestamp",
    &[Input::Any, STRING],
    decided_later,
    Body::Replaced(|args, dialect| parse(args, DataType::Timestamp, dialect)),
)
.optional_after(1, &[])
.shown_as(|call| {
    with_settings(format!("None, TimestampType, Some({}), {}", call.dialect.zone, call.dialect.ansi), call)
})
.doc("Reads a timestamp.", "to_timestamp('2024-02-09T18:30')", "2024-02-09 18:30:00");

fn parse(args: &[Expr], to: DataType, dialect: Dialect) -> Expr {
    static WITH_PATTERN: Function = Function::new(
        "parse_with_pattern",
        &[Input::Any, Input::Any],
        |_| Err(Error::not_implemented("datetime patterns")),
        Body::Scalar(|_| Err(Error::not_implemented("datetime patterns"))),
    );
    let [value] = args else { return WITH_PATTERN.call(args.to_vec(), dialect) };
    let from = value.data_type();
    let is_direct =
        matches!(from, DataType::String | DataType::Null) || from.is_datetime() || from.is_nested();
    if is_direct || (from.is_numeric() && to == DataType::Timestamp) {
        return value.cast(to, dialect);
    }
    value.cast(DataType::String, dialect).cast(to, dialect)
}

/// The argument is never computed. It stays in a dead branch until the optimizer removes it, so that the
/// analyzer still sees any aggregate in it.
static TYPE_OF: Function = Function::new(
    "typeof",
    &[Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| {
        let name = lit(args[0].data_type().to_string());
        lit(true).then_else(&name, &args[0].test_null().cast(DataType::String, dialect))
    }),
)
.doc("The name of a value's type.", "typeof(array(1.5))", "array<decimal(2,1)>");
