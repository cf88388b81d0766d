//! Removes aliases from inside expressions. They have named their struct's fields by now, and only the items
//! of a select list define columns.
//!
//! ```sql
//! SELECT struct(1 AS one)
//! ```

use catalyst_expressions::Expr;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::Analyzer;

pub(crate) struct CleanupAliases;

impl Rule<Analyzer> for CleanupAliases {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        Ok(cleaned(plan))
    }
}

fn cleaned(plan: &Plan) -> Plan {
    if plan.is_finished() || !plan.contains(Pattern::Alias | Pattern::Subquery) {
        return plan.clone();
    }
    let operator = plan.map_children(cleaned).map_subqueries(cleaned);
    let trim = |expr: &Expr| expr.transform_down(Pattern::Alias, |inner| Some(inner.without_alias().clone()));
    if let PlanKind::Aggregate { grouping, list, child } = operator.kind() {
        let grouping = grouping.iter().map(trim).collect();
        let list = list.iter().map(|item| item.map_children(trim)).collect();
        return operator.replaced_by(PlanKind::Aggregate { grouping, list, child: child.clone() });
    }
    let defines_columns = operator.is_select_list() || matches!(operator.kind(), PlanKind::Window { .. });
    operator.map_expressions(|expr| if defines_columns { expr.map_children(trim) } else { trim(expr) })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_the_outer_alias_is_left() {
        assert_eq!(operators("SELECT struct(1 AS one) AS s")[0], "Project [struct(one, 1) AS s]");
    }
}
