//! Tests of a value.

use catalyst_expressions::{Body, ComparisonOp, Function, Input};

use crate::describe::*;
use crate::registry::Family;

pub(crate) const FUNCTIONS: Family = &[&BETWEEN, &EQUAL_NULL, &IS_NULL, &IS_NOT_NULL];

/// `value BETWEEN low AND high`.
pub static BETWEEN: Function = Function::new(
    "between",
    &[Input::Any, Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| {
        let at_least = args[0].compare(ComparisonOp::GreaterOrEqual, &args[1]);
        at_least.and(&args[0].compare(ComparisonOp::LessOrEqual, &args[2]))
    }),
)
.doc("Whether a value lies between two others, inclusive.", "7 BETWEEN 1 AND 7", "true");

static EQUAL_NULL: Function = Function::new(
    "equal_null",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| args[0].compare(ComparisonOp::NullSafeEqual, &args[1])),
)
.doc("Whether two values are equal, or both NULL.", "equal_null(3, NULL)", "false");

static IS_NULL: Function =
    Function::new("isnull", &[Input::Any], decided_later, Body::Syntax(|args, _| args[0].test_null())).doc(
        "Whether a value is NULL.",
        "isnull('')",
        "false",
    );

static IS_NOT_NULL: Function =
    Function::new("isnotnull", &[Input::Any], decided_later, Body::Syntax(|args, _| args[0].test_not_null()))
        .doc("Whether a value is not NULL.", "isnotnull('')", "true");
