//! Operators that can also be called by name, as in `div(7, 2)` or `` `+`(1, 2) ``. Such a call is only another
//! way to write the operator. These entries are also how operators get into the list of functions.

use catalyst_expressions::{ArithmeticOp, Body, ComparisonOp, Expr, ExprKind, Function, Input};
use catalyst_types::Dialect;

use crate::describe::*;
use crate::registry::Family;

macro_rules! arithmetic {
    ($name:literal, $op:ident) => {
        binary($name, |args, dialect| args[0].arithmetic(ArithmeticOp::$op, &args[1], dialect))
    };
}

macro_rules! comparison {
    ($name:literal, $op:ident) => {
        binary($name, |args, _| args[0].compare(ComparisonOp::$op, &args[1]))
    };
}

pub(super) const FUNCTIONS: Family = &[
    &arithmetic!("+", Add).doc("The sum.", "40 + 2", "42"),
    &arithmetic!("-", Subtract).doc("The difference.", "40 - 2", "38"),
    &arithmetic!("*", Multiply).doc("The product.", "40 * 2", "80"),
    &arithmetic!("/", Divide).doc("The quotient, with its fraction.", "7 / 2", "3.5"),
    &arithmetic!("%", Remainder).doc("The remainder, with the sign of the dividend.", "-7 % 2", "-1"),
    &arithmetic!("div", IntegralDivide).doc("The quotient, without its fraction.", "div(7, 2)", "3"),
    &EQUAL,
    &EQUAL.synonym("=="),
    &comparison!("<=>", NullSafeEqual).doc("Like `=`, but NULL equals NULL.", "NULL <=> NULL", "true"),
    &comparison!("<", Less).doc("Whether the first value sorts before the second.", "'a' < 'b'", "true"),
    &comparison!("<=", LessOrEqual).doc("Whether the first value is at most the second.", "4 <= 4", "true"),
    &comparison!(">", Greater).doc("Whether the first value sorts after the second.", "'a' > 'b'", "false"),
    &comparison!(">=", GreaterOrEqual).doc(
        "Whether the first value is at least the second.",
        "4 >= 5",
        "false",
    ),
    &binary("and", |args, _| args[0].and(&args[1])).doc("Whether both are true.", "false AND NULL", "false"),
    &binary("or", |args, _| args[0].or(&args[1])).doc("Whether either is true.", "true OR NULL", "true"),
    &NOT,
    &NOT.synonym("!"),
    &IN,
    &WHEN,
];

static EQUAL: Function = comparison!("=", Equal).doc("Whether two values are equal.", "2 = 2.0", "true");

static NOT: Function =
    Function::new("not", &[Input::Any], decided_later, Body::Syntax(|args, _| args[0].negated())).doc(
        "The opposite truth value.",
        "NOT 1 > 2",
        "true",
    );

static IN: Function = Function::new(
    "in",
    &[Input::Any],
    decided_later,
    Body::Syntax(|args, _| ExprKind::In { value: args[0].clone(), list: args[1..].to_vec() }.into()),
)
.repeating(&[Input::Any])
.doc("Whether the first value equals one of the others.", "3 IN (2, 3, 5)", "true");

static WHEN: Function = binary("when", |args, _| {
    let (pairs, otherwise) = args.as_chunks();
    let branches = pairs.iter().cloned().map(|[when, then]| (when, then)).collect();
    ExprKind::CaseWhen { branches, otherwise: otherwise.first().cloned() }.into()
})
.repeating(&[Input::Any])
.doc(
    "The value after the first condition that is true.",
    "CASE WHEN 1 > 2 THEN 'odd' ELSE 'fine' END",
    "fine",
);

/// The two arguments of a function that works as `op` does, with the casts that `op` would get.
pub(super) fn operands(op: ArithmeticOp, args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    op.coerce(&args[0], &args[1], dialect).map_or_else(|| args.to_vec(), Vec::from)
}

const fn binary(name: &'static str, build: fn(Vec<Expr>, Dialect) -> Expr) -> Function {
    Function::new(name, &[Input::Any, Input::Any], decided_later, Body::Syntax(build))
}
