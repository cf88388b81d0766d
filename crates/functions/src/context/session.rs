//! Who runs a query, in which database, and on what. Each call stands for a string.

use catalyst_expressions::{Body, Expr, Function, lit};
use catalyst_types::Dialect;

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &CURRENT_CATALOG,
    &CURRENT_SCHEMA,
    &CURRENT_SCHEMA.synonym("current_database"),
    &CURRENT_USER,
    &CURRENT_USER.synonym("user"),
    &CURRENT_USER.synonym("session_user"),
    &VERSION,
];

static CURRENT_CATALOG: Function = fact("current_catalog", |_, _| lit("spark_catalog")).doc(
    "The catalog that names are looked up in.",
    "current_catalog()",
    "spark_catalog",
);

/// A session starts in this database. In a query, the analyzer's `ResolveCurrentLike` supplies the one in use.
static CURRENT_SCHEMA: Function = fact("current_schema", |_, _| lit("default"))
    .shown_as(|call| named("current_schema", call))
    .doc("The database that names are looked up in.", "current_schema()", "default");

static CURRENT_USER: Function = fact("current_user", |_, _| lit(whoami::username().unwrap_or_default())).doc(
    "The name of the user that this process runs as.",
    "current_user() = session_user",
    "true",
);

static VERSION: Function =
    fact("version", |_, _| lit(concat!("4.3.0 catalyst-rs/", env!("CARGO_PKG_VERSION")))).doc(
        "The version of Spark whose SQL this is, and then this engine's own.",
        "left(version(), 3)",
        "4.3",
    );

const fn fact(name: &'static str, value: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[], decided_later, Body::Replaced(value))
}
