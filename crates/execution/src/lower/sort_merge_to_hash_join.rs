//! Drops the sorts below a sort-merge join, which runs as a hash join.
//!
//! Spark sorts because a sort never needs all its rows in memory. Hashing one side is much less work. Unlike
//! a broadcast join, this one names no side, so the smaller is chosen when their real sizes are known.
//!
//! A merge also leaves its output in the order of the keys. Where the planner may have counted on that, as it does
//! to drop this `ORDER BY`, one sort above the join restores it.
//!
//! ```sql
//! SET spark.sql.autoBroadcastJoinThreshold=-1;
//! SELECT a FROM (SELECT a FROM t LIMIT 50) JOIN (SELECT x FROM u LIMIT 50) ON a = x ORDER BY a
//! ```

use catalyst_logical::JoinType;
use catalyst_planner::{Join, JoinStrategy, SparkPlan, SparkPlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::Lowering;
use super::sorted_input::{is_scattered, sorted, unsorted};

pub struct SortMergeToHashJoin;

impl Rule<Lowering> for SortMergeToHashJoin {
    fn apply(&self, plan: &SparkPlan, _: &Lowering) -> Result<SparkPlan> {
        Ok(plan.transform_up(Pattern::Join, |node| {
            let SparkPlanKind::Join(join @ Join { strategy: JoinStrategy::SortMerge, .. }) = node.kind()
            else {
                return None;
            };
            let hashed = SparkPlan::from(SparkPlanKind::Join(Join {
                left: unsorted(&join.left, &join.left_keys),
                right: unsorted(&join.right, &join.right_keys),
                ..join.clone()
            }));
            Some(match join.join_type {
                JoinType::FullOuter => hashed,
                _ if is_scattered(&join.left) && is_scattered(&join.right) => hashed,
                JoinType::RightOuter => sorted(hashed, &join.right_keys),
                _ => sorted(hashed, &join.left_keys),
            })
        }))
    }
}
