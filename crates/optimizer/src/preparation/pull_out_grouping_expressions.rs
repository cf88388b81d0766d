//! Computes the keys of a grouping in a projection below it, so that each is a plain column.
//!
//! The select list may use a key only as a whole. Were the key `a + 1` left in place, simplifying
//! `(a + 1) + 2` to `a + 3` would leave a reference to `a`, which a group does not have.
//!
//! ```sql
//! SELECT a + 1 + 2, count(*) FROM t GROUP BY a + 1
//! ```

use crate::columns::named;
use crate::prelude::*;

pub(crate) struct PullOutGroupingExpressions;

impl Rule<Optimizer> for PullOutGroupingExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Aggregate, |node| {
            let PlanKind::Aggregate { grouping, child, .. } = node.kind() else { return None };
            let node = &sharing_subqueries(node, grouping);
            let is_complex = |key: &&Expr| !key.is_foldable() && !key.children().is_empty();
            let complex: ExprSet = grouping.iter().filter(is_complex).cloned().collect();
            if complex.is_empty() {
                return Some(node.clone());
            }
            let (definitions, columns): (Vec<Expr>, Vec<Expr>) =
                complex.iter().map(|key| named("_groupingexpression", key.clone())).unzip();
            let input = child.extended(definitions);
            Some(node.map_expressions(|expr| use_columns(expr, &complex, &columns)).with_child(input))
        }))
    }
}

/// A subquery that is both a key and in the select list has two copies of its plan. With one, they compare equal.
fn sharing_subqueries(aggregate: &Plan, grouping: &[Expr]) -> Plan {
    let key_like = |part: &Expr| {
        let id = part.as_subquery()?.id;
        grouping.iter().flat_map(Expr::subqueries).find(|key| key.id == id).map(|key| key.clone().into())
    };
    aggregate.map_expressions(|expr| expr.transform_down(Pattern::Subquery, key_like))
}

/// `expr`, with each of `keys` that is outside an aggregate function replaced by its column.
pub(super) fn use_columns(expr: &Expr, keys: &ExprSet, columns: &[Expr]) -> Expr {
    match keys.position(expr) {
        Some(key) => columns[key].clone(),
        None if matches!(expr.kind(), ExprKind::Aggregate(_)) => expr.clone(),
        None => expr.map_children(|child| use_columns(child, keys, columns)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after_alone;

    #[test]
    fn a_computed_key_becomes_a_column() {
        after_alone(PullOutGroupingExpressions, "SELECT a + 1 + 2, count(*) FROM t GROUP BY a + 1")
            .has("Aggregate [_groupingexpression], [(_groupingexpression + 2)");
    }

    #[test]
    fn a_column_is_one_already() {
        after_alone(PullOutGroupingExpressions, "SELECT count(*) FROM t GROUP BY a").is_unchanged();
    }
}
