//! What `zipWithIndex` adds: the position of each row, from 0.

use catalyst_expressions::{ArithmeticOp, Body, Expr, ExprKind, Function, SortOrder, WindowSpec, lit};

use crate::describe::decided_later;

pub(super) static DISTRIBUTED_SEQUENCE_ID: Function = Function::new(
    "distributed_sequence_id",
    &[],
    decided_later,
    Body::Syntax(|_, dialect| {
        let call = |name| Expr::call_by_name(&[name], Vec::new());
        let spec = WindowSpec {
            order: vec![SortOrder::ascending(call("monotonically_increasing_id"))],
            ..WindowSpec::default()
        };
        let number =
            Expr::from(ExprKind::UnresolvedWindow { function: call("row_number"), name: None, spec });
        number.arithmetic(ArithmeticOp::Subtract, &lit(1i64), dialect)
    }),
);
