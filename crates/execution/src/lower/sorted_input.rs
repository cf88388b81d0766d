//! What the rules that drop a sort have in common.

use catalyst_expressions::{Expr, SortOrder};
use catalyst_planner::SparkPlanKind::*;
use catalyst_planner::{Shuffle, SparkPlan};
use catalyst_tree::{TreeNode, with_stack};

/// `input`, without the sort by `keys` that was put on top of it for its parent's sake.
pub fn unsorted(input: &SparkPlan, keys: &[Expr]) -> SparkPlan {
    let is_key =
        |by: &SortOrder| keys.iter().any(|key| key.without_alias().semantic_eq(by.child.without_alias()));
    match input.kind() {
        Sort { order, global: false, child } if order.iter().all(is_key) => child.clone(),
        _ => input.clone(),
    }
}

/// `plan`, in ascending order of `keys`.
pub fn sorted(plan: SparkPlan, keys: &[Expr]) -> SparkPlan {
    Sort { order: keys.iter().cloned().map(SortOrder::ascending).collect(), global: true, child: plan }.into()
}

/// Whether the rows of `plan` are spread over several partitions by a hash. An order within those partitions is
/// no order of the whole, so the planner cannot have dropped an `ORDER BY` on the strength of it.
pub fn is_scattered(plan: &SparkPlan) -> bool {
    with_stack(|| match plan.kind() {
        Exchange { shuffle, .. } => matches!(shuffle, Shuffle::Hash { partitions: 2.., .. }),
        ReusedExchange { exchange, .. } => is_scattered(exchange),
        BroadcastExchange { .. } | Coalesce { .. } | TakeOrderedAndProject { .. } | CollectLimit { .. } => {
            false
        }
        _ => plan.children().into_iter().any(is_scattered),
    })
}
