//! Applies the laws of Boolean algebra that still hold when a condition can be NULL.
//!
//! `true` and `false` operands go, `NOT` moves inwards, and a term that occurs twice is factored out. `AND` and
//! `OR` obey the same laws with `true` and `false` swapped, so each law is written once, for a [`Connective`].
//!
//! ```sql
//! SELECT * FROM t WHERE (a = 1 AND b = 2) OR (a = 1 AND b = 3)
//! ```

use super::logic::{as_boolean, in_pairs};
use crate::prelude::*;

pub(crate) struct BooleanSimplification;

impl Rule<Optimizer> for BooleanSimplification {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let patterns = Pattern::AndOr | Pattern::Not;
        Ok(plan.transform_down(patterns, |node| {
            Some(node.map_expressions(|whole| {
                // Comparing the two sides of every link would take quadratic time on a long chain.
                let has_repeats = whole.contains(Pattern::AndOr) && repeats_a_term(whole);
                whole.transform_up(patterns, |expr| {
                    let (connective, a, b) = match expr.kind() {
                        ExprKind::And(a, b) => (Connective::AND, a, b),
                        ExprKind::Or(a, b) => (Connective::OR, a, b),
                        ExprKind::Not(operand) => return opposite(operand),
                        _ => return None,
                    };
                    connective
                        .without_literal(a, b)
                        .or_else(|| has_repeats.then(|| connective.without_repeats(a, b))?)
                })
            }))
        }))
    }
}

/// `NOT condition`, if that can be said without a `NOT` on top.
fn opposite(condition: &Expr) -> Option<Expr> {
    use ComparisonOp::*;
    match condition.kind() {
        ExprKind::Comparison { op: Less, left, right } => Some(left.compare(GreaterOrEqual, right)),
        ExprKind::Comparison { op: LessOrEqual, left, right } => Some(left.compare(Greater, right)),
        ExprKind::Comparison { op: Greater, left, right } => Some(left.compare(LessOrEqual, right)),
        ExprKind::Comparison { op: GreaterOrEqual, left, right } => Some(left.compare(Less, right)),
        ExprKind::And(a, b) => Some(a.negated().or(&b.negated())),
        ExprKind::Or(a, b) => Some(a.negated().and(&b.negated())),
        ExprKind::Not(operand) => Some(operand.clone()),
        ExprKind::IsNull(operand) => Some(operand.test_not_null()),
        ExprKind::IsNotNull(operand) => Some(operand.test_null()),
        _ => as_boolean(condition).map(|value| lit(!value)),
    }
}

/// `NOT condition`, as two conditions are compared to see whether they are opposites.
fn negation(condition: &Expr) -> Expr {
    let has_plain_opposite = matches!(condition.kind(), ExprKind::Comparison { .. } | ExprKind::Not(_));
    has_plain_opposite.then(|| opposite(condition)).flatten().unwrap_or_else(|| condition.negated())
}

/// Whether any operand of an `AND` or an `OR` in `expr` occurs twice, counting its negation too.
fn repeats_a_term(expr: &Expr) -> bool {
    let is_link = |expr: &&Expr| matches!(expr.kind(), ExprKind::And(..) | ExprKind::Or(..));
    let terms: Vec<_> =
        expr.nodes().filter(is_link).flat_map(Expr::children).filter(|term| !is_link(term)).collect();
    let distinct: ExprSet = terms.iter().copied().cloned().collect();
    // Of two terms that are opposites, at least one is a `NOT` or an inequality.
    let can_be_opposite = |term: &Expr| match term.kind() {
        ExprKind::Comparison { op, .. } => !matches!(op, ComparisonOp::Equal | ComparisonOp::NullSafeEqual),
        other => matches!(other, ExprKind::Not(_)),
    };
    distinct.len() < terms.len()
        || terms.into_iter().any(|term| can_be_opposite(term) && distinct.contains(&negation(term)))
}

/// `AND` or `OR`. The comments below speak of `AND`.
#[derive(Clone, Copy)]
struct Connective {
    /// The operand that settles the result.
    decisive: bool,
}

impl Connective {
    const AND: Connective = Connective { decisive: false };
    const OR: Connective = Connective { decisive: true };

    fn dual(self) -> Connective {
        Connective { decisive: !self.decisive }
    }

    fn link(self, a: &Expr, b: &Expr) -> Expr {
        if self.decisive { a.or(b) } else { a.and(b) }
    }

    fn link_all(self, terms: Vec<Expr>) -> Option<Expr> {
        terms.into_iter().reduce(|all, next| self.link(&all, &next))
    }

    fn terms(self, expr: &Expr) -> Vec<Expr> {
        if self.decisive { expr.disjuncts() } else { expr.conjuncts() }
    }

    /// `a AND true` is `a`, and `a AND false` is `false`.
    fn without_literal(self, a: &Expr, b: &Expr) -> Option<Expr> {
        let (value, other) = as_boolean(a).map(|value| (value, b)).or_else(|| Some((as_boolean(b)?, a)))?;
        Some(if value == self.decisive { lit(value) } else { other.clone() })
    }

    fn without_repeats(self, a: &Expr, b: &Expr) -> Option<Expr> {
        // `a AND NOT a` is false, unless `a` is NULL.
        if negation(a).semantic_eq(b) {
            let tested = if matches!(a.kind(), ExprKind::Not(_)) { b } else { a };
            return Some(tested.test_null().then_else(&Expr::null(DataType::Boolean), &lit(self.decisive)));
        }
        if a.semantic_eq(b) {
            return Some(a.clone());
        }
        (self.given(a, b).map(|rest| self.link(a, &rest)))
            .or_else(|| self.given(b, a).map(|rest| self.link(&rest, b)))
            .or_else(|| self.factored(a, b))
            .or_else(|| self.deduplicated(a, b))
    }

    /// Beside `known`, the `choice` of `NOT known OR c` is just `c`.
    fn given(self, known: &Expr, choice: &Expr) -> Option<Expr> {
        let (a, b) = match choice.kind() {
            ExprKind::Or(a, b) if !self.decisive => (a, b),
            ExprKind::And(a, b) if self.decisive => (a, b),
            _ => return None,
        };
        let is_excluded = |term: &Expr| !known.is_nullable() && negation(known).semantic_eq(term);
        [(a, b), (b, a)].into_iter().find(|(term, _)| is_excluded(term)).map(|(_, other)| other.clone())
    }

    /// `(c OR x) AND (c OR y)` is `c OR (x AND y)`, and `c AND (c OR y)` is `c`.
    fn factored(self, a: &Expr, b: &Expr) -> Option<Expr> {
        let dual = self.dual();
        let (left, mut right) = (dual.terms(a), dual.terms(b));
        let on_right: ExprSet = right.iter().cloned().collect();
        let (common, left): (Vec<Expr>, Vec<Expr>) =
            left.into_iter().partition(|term| on_right.contains(term));
        let shared: ExprSet = common.iter().cloned().collect();
        right.retain(|term| !shared.contains(term));
        let common = dual.link_all(common)?;
        Some(match dual.link_all(left).zip(dual.link_all(right)) {
            Some((left, right)) => dual.link(&common, &self.link(&left, &right)),
            None => common,
        })
    }

    /// `(x AND c) AND (y AND c)` needs `c` only once.
    fn deduplicated(self, a: &Expr, b: &Expr) -> Option<Expr> {
        let all = [self.terms(a), self.terms(b)].concat();
        let distinct: ExprSet = all.iter().cloned().collect();
        if distinct.len() == all.len() {
            return None;
        }
        in_pairs(distinct.into_iter().collect(), |a, b| self.link(a, b))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_common_term_is_factored_out() {
        after(BooleanSimplification, "SELECT * FROM t WHERE (a = 1 AND b = 2) OR (a = 1 AND b = 3)")
            .has("((a = 1) AND ((b = 2) OR (b = 3)))");
    }

    #[test]
    fn a_term_that_may_be_null_excludes_nothing() {
        after(BooleanSimplification, "SELECT a = 1 AND (a <> 1 OR b = 2) FROM t").is_unchanged();
    }
}
