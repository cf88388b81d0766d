//! Removes shuffles and broadcasts, and the limits that only lighten them.
//!
//! An exchange brings together the rows that an operator must see together. Here an aggregate, a sort or a join
//! sees all rows anyway, and divides them among the threads in whatever way suits it. A repartitioning that
//! the query asks for goes too: one partition holds equal keys together as well as many do.
//!
//! ```sql
//! SELECT sum(a) FROM (SELECT a FROM t LIMIT 50)
//! ```
//!
//! ```text
//! GlobalLimit 5 (Exchange SinglePartition (LocalLimit 5 (scan)))  =>  GlobalLimit 5 (scan)
//! ```

use catalyst_planner::SparkPlan;
use catalyst_planner::SparkPlanKind::{BroadcastExchange, Coalesce, Exchange, GlobalLimit, LocalLimit};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;

pub struct RemoveExchanges;

impl Rule<Lowering> for RemoveExchanges {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Any, |node| match node.kind() {
            Exchange { child, .. } | BroadcastExchange { child, .. } | Coalesce { child, .. } => {
                Some(child.clone())
            }
            GlobalLimit { rows, child } => match child.kind() {
                LocalLimit { limit, child } if rows.limit == Some(*limit) => {
                    Some(GlobalLimit { rows: *rows, child: child.clone() }.into())
                }
                _ => None,
            },
            _ => None,
        }))
    }
}
