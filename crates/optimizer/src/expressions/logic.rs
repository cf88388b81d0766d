//! Small facts about conditions that several rules use.

use crate::prelude::*;

pub(super) fn is_null_literal(expr: &Expr) -> bool {
    expr.as_literal().is_some_and(Value::is_null)
}

/// The value of the literal `true` or `false`.
pub(super) fn as_boolean(expr: &Expr) -> Option<bool> {
    if let Value::Boolean(value) = expr.as_literal()? { Some(*value) } else { None }
}

/// `answer`, or NULL if `operand` is: what a comparison with a known outcome still has to compute.
pub(super) fn unless_null(operand: &Expr, answer: bool) -> Expr {
    let null = Expr::null(DataType::Boolean);
    if answer { operand.test_not_null().or(&null) } else { operand.test_null().and(&null) }
}

/// All of `terms`, joined by `link`. Pairing neighbours keeps a long list shallow.
pub(super) fn in_pairs(mut terms: Vec<Expr>, link: impl Fn(&Expr, &Expr) -> Expr) -> Option<Expr> {
    while terms.len() > 1 {
        let linked = |pair: &[Expr]| pair.get(1).map_or_else(|| pair[0].clone(), |next| link(&pair[0], next));
        terms = terms.chunks(2).map(linked).collect();
    }
    terms.pop()
}

/// The value of a constant as a literal, if computing it succeeds.
pub(super) fn folded(constant: &Expr, optimizer: &Optimizer) -> Result<Expr> {
    Ok(Expr::literal(constant.eval(&[])?, constant.data_type().clone(), optimizer.dialect.zone))
}
