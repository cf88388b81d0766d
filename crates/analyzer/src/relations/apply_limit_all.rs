//! Removes `LIMIT ALL`, after telling the recursive CTEs that it reads that any number of rows is wanted.
//!
//! ```sql
//! WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) SELECT * FROM t LIMIT ALL
//! ```

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use crate::Analyzer;

pub(crate) struct ApplyLimitAll;

impl Rule<Analyzer> for ApplyLimitAll {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        let is_recursive = |wanted: u64| {
            plan.nodes_with_subqueries()
                .any(|node| matches!(node.kind(), PlanKind::UnionLoop { id, .. } if *id == wanted))
        };
        Ok(plan.transform_up_with_subqueries(Pattern::Limit, |node| match node.kind() {
            PlanKind::LimitAll(child) => Some(lift_limits(child, &is_recursive)),
            _ => None,
        }))
    }
}

fn lift_limits(plan: &Plan, is_recursive: &dyn Fn(u64) -> bool) -> Plan {
    use PlanKind::*;
    match plan.kind() {
        CteRelationRef { id, output, max_rows, .. } if is_recursive(*id) => {
            plan.replaced_by(CteRelationRef {
                id: *id,
                output: output.clone(),
                max_rows: *max_rows,
                unlimited: true,
            })
        }
        Project { .. } | Filter { .. } | Join { .. } | Union(_) | Offset { .. } | SubqueryAlias { .. } => {
            plan.map_children(|child| lift_limits(child, is_recursive))
        }
        _ => plan.clone(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_a_recursive_reference_is_marked() {
        let reference = |step| {
            operators(&format!("WITH RECURSIVE t AS (SELECT 1 AS n UNION ALL {step}) TABLE t LIMIT ALL"))
                .pop()
                .unwrap()
        };
        assert!(reference("TABLE t").ends_with("false, false, true"));
        assert!(reference("SELECT 2").ends_with("false, false, 2"));
    }
}
