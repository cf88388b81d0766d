//! Within a filter's `AND`, uses `column = constant` to replace that column in the other comparisons.
//!
//! ```sql
//! SELECT * FROM t WHERE a = 5 AND b = a + 3
//! ```

use catalyst_expressions::ExprId;
use hashbrown::{HashMap, HashSet};

use crate::prelude::*;

pub(crate) struct ConstantPropagation;

impl Rule<Optimizer> for ConstantPropagation {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Filter, |node| {
            matches!(node.kind(), PlanKind::Filter { .. })
                .then(|| node.map_expressions(|condition| propagate(condition, true)))
        }))
    }
}

/// Where the column is NULL, the rewrite can turn a NULL result into false. A filter treats those alike, but a
/// `NOT` does not, so below one only columns that cannot be NULL are replaced.
fn propagate(condition: &Expr, null_is_false: bool) -> Expr {
    match condition.kind() {
        ExprKind::Or(..) => condition.map_children(|term| propagate(term, null_is_false)),
        ExprKind::Not(_) => condition.map_children(|term| propagate(term, false)),
        ExprKind::And(..) => {
            let terms = condition.conjuncts();
            let known =
                terms.iter().filter_map(equality).filter(|(column, ..)| null_is_false || !column.nullable);
            let known: HashMap<ExprId, _> =
                known.map(|(column, value, term)| (column.id, (value, term))).collect();
            let sources: HashSet<&Expr> = known.values().map(|(_, term)| *term).collect();
            let condition = map_terms(condition, &|term| propagate(term, null_is_false));
            if known.is_empty() {
                return condition;
            }
            condition.transform_down(Pattern::Comparison, |part| {
                let is_other_comparison =
                    matches!(part.kind(), ExprKind::Comparison { .. }) && !sources.contains(part);
                (is_other_comparison && !part.can_tell_zeros_apart())
                    .then(|| part.replace_attributes(|column| Some(known.get(&column.id)?.0.clone())))
            })
        }
        _ => condition.clone(),
    }
}

/// The column and the constant of `column = constant`, and the term itself.
fn equality(term: &Expr) -> Option<(&Attribute, &Expr, &Expr)> {
    let ExprKind::Comparison { op: ComparisonOp::Equal | ComparisonOp::NullSafeEqual, left, right } =
        term.kind()
    else {
        return None;
    };
    let (column, value) = if left.as_literal().is_some() { (right, left) } else { (left, right) };
    let is_interchangeable = value.as_literal().is_some() && value.data_type() == column.data_type();
    Some((column.as_attribute().filter(|_| is_interchangeable)?, value, term))
}

fn map_terms(condition: &Expr, replace: &dyn Fn(&Expr) -> Expr) -> Expr {
    match condition.kind() {
        ExprKind::And(..) => condition.map_children(|side| map_terms(side, replace)),
        _ => replace(condition),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_constant_replaces_the_column() {
        after(ConstantPropagation, "SELECT * FROM t WHERE a = 5 AND b = a + 3")
            .has("((a = 5) AND (b = (5 + 3)))");
    }

    #[test]
    fn an_alternative_fixes_nothing() {
        after(ConstantPropagation, "SELECT * FROM t WHERE a = 5 OR b = a + 3").is_unchanged();
    }
}
