//! Choosing among values.

use std::cmp::Ordering;

use catalyst_expressions::{Binding, Body, Expr, ExprKind, Function, Input, Nulls, lit, widening};
use catalyst_types::{DataType, Value};

use crate::coerce::cast_all;
use crate::describe::*;
use crate::registry::Family;

pub(crate) const FUNCTIONS: Family = &[
    &IF,
    &COALESCE,
    &NVL,
    &NVL.synonym("ifnull"),
    &NVL2,
    &NULLIF,
    &NULL_IF_ZERO,
    &ZERO_IF_NULL,
    &GREATEST,
    &LEAST,
];

static IF: Function = Function::new(
    "if",
    &[BOOLEAN, Input::Any, Input::Any],
    decided_later,
    Body::Syntax(|args, _| args[0].then_else(&args[1], &args[2])),
)
.doc("The second argument if the first is true, and else the third.", "if(1 > 2, 'yes', 'no')", "no");

static COALESCE: Function = Function::new(
    "coalesce",
    &[Input::Any],
    decided_later,
    Body::Syntax(|args, _| ExprKind::Coalesce(args).into()),
)
.repeating(&[Input::Any])
.doc("The first argument that is not NULL.", "coalesce(NULL, 8, 9)", "8");

static NVL: Function = Function::new(
    "nvl",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| ExprKind::Coalesce(args.to_vec()).into()),
)
.doc("The first argument, or the second if that is NULL.", "nvl(NULL, 'none')", "none");

static NVL2: Function = Function::new(
    "nvl2",
    &[Input::Any, Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| args[0].test_not_null().then_else(&args[1], &args[2])),
)
.doc("The second argument if the first is not NULL, and else the third.", "nvl2(0, 'set', 'unset')", "set");

static NULLIF: Function = Function::new(
    "nullif",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Replaced(|args, _| {
        args[0].equals(&args[1]).then_else(&Expr::null(args[0].data_type().clone()), &args[0])
    }),
)
.doc("The first argument, or NULL if it equals the second.", "nullif('n/a', 'n/a')", "NULL");

static NULL_IF_ZERO: Function = Function::new(
    "nullifzero",
    &[Input::Any],
    decided_later,
    Body::Replaced(|args, dialect| NULLIF.call(vec![args[0].clone(), lit(0)], dialect)),
)
.doc("The argument, or NULL if it is zero.", "nullifzero(0.0)", "NULL");

static ZERO_IF_NULL: Function = Function::new(
    "zeroifnull",
    &[Input::Any],
    decided_later,
    Body::Replaced(|args, _| ExprKind::Coalesce(vec![args[0].clone(), lit(0)]).into()),
)
.doc("The argument, or zero if it is NULL.", "zeroifnull(double(NULL))", "0.0");

static GREATEST: Function = extreme("greatest", Body::Scalar(|call| pick(call, Ordering::Greater))).doc(
    "The greatest argument that is not NULL.",
    "greatest(4, NULL, 11)",
    "11",
);

static LEAST: Function = extreme("least", Body::Scalar(|call| pick(call, Ordering::Less))).doc(
    "The least argument that is not NULL.",
    "least(4, NULL, 11)",
    "4",
);

const fn extreme(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Orderable, Input::Orderable], |args| Expr::common_type(args), body)
        .repeating(&[Input::Orderable])
        .coerced_by(|args, dialect| {
            let widen =
                |widest, arg: &Expr| widening::wider_without_strings(&widest, arg.data_type(), dialect.ansi);
            cast_all(args.iter().try_fold(DataType::Null, widen), args, dialect)
        })
        .with_nulls(Nulls::Handle(|args, _| args.iter().all(Expr::is_nullable)))
}

fn pick(call: &Binding, wanted: Ordering) -> Bound {
    call.row_kernel(move |args| {
        let present = args.iter().filter(|arg| !arg.is_null());
        let best = present.reduce(|best, next| if next.compare(best) == wanted { next } else { best });
        Ok(best.cloned().unwrap_or(Value::Null))
    })
}
