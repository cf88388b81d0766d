//! Functions about types: casts written as calls, such as `int(x)`, and `typeof`.

use catalyst_expressions::{Body, Function, Input, lit};
use catalyst_types::{DataType, DecimalType};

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
    &TYPE_OF,
];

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
