//! Runs a recursive CTE, a round at a time.
//!
//! Each round is a query of its own: the step, with the rows of the round before in place of its reference to
//! itself. It is planned anew, so a join in it can suit the number of rows that this round has.

use catalyst_functions::reseeded;
use catalyst_logical::{Plan, PlanKind};
use catalyst_planner::RowRange;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::settings::{CTE_RECURSION_LEVEL_LIMIT, CTE_RECURSION_ROW_LIMIT};
use catalyst_types::{Batch, Result, SqlConf, bail};

use crate::operators::limit::batches_in;
use crate::pipelines::{PlanQuery, last_pipeline};

/// All rounds are kept in memory, and rows can grow from one to the next.
const MOST_BYTES: usize = 512 << 20;

/// The fields of a [`UnionLoop`](catalyst_planner::SparkPlanKind::UnionLoop).
pub struct Recursion<'a> {
    pub id: u64,
    pub anchor: &'a Plan,
    pub step: &'a Plan,
    pub limit: Option<i32>,
    pub max_level: Option<i32>,
}

impl Recursion<'_> {
    /// The rows of every round, in order.
    pub fn run(&self, conf: &SqlConf, plan_query: PlanQuery) -> Result<Vec<Batch>> {
        // A negative limit is no limit.
        let bound = |limit: i32| usize::try_from(limit).unwrap_or(usize::MAX);
        let most_levels = bound(self.max_level.unwrap_or_else(|| conf.get(&CTE_RECURSION_LEVEL_LIMIT)));
        let most_rows = bound(self.limit.unwrap_or_else(|| conf.get(&CTE_RECURSION_ROW_LIMIT)));
        let (mut all, mut rows, mut query) = (Vec::new(), 0, self.anchor.clone());
        let mut bytes = 0;
        for level in 1.. {
            let morsels = last_pipeline(&plan_query(&query)?, conf, plan_query)?;
            let round = batches_in(morsels, RowRange { limit: Some(most_rows - rows), offset: 0 })?;
            if round.is_empty() {
                break;
            }
            if level > most_levels {
                bail!(
                    "RECURSION_LEVEL_LIMIT_EXCEEDED",
                    "The recursion has not ended after {most_levels} levels. To allow more, write MAX RECURSION \
                     LEVEL or set {}.",
                    CTE_RECURSION_LEVEL_LIMIT.key
                );
            }
            rows += round.iter().map(|batch| batch.rows).sum::<usize>();
            if rows == most_rows && self.limit.is_none() {
                bail!(
                    "RECURSION_ROW_LIMIT_EXCEEDED",
                    "The recursion has reached {most_rows} rows. To allow more, write LIMIT ALL or set {}.",
                    CTE_RECURSION_ROW_LIMIT.key
                );
            }
            bytes += round.iter().map(Batch::bytes).sum::<usize>();
            if bytes > MOST_BYTES && self.limit.is_none() {
                bail!(
                    "RECURSION_ROW_LIMIT_EXCEEDED",
                    "The rows of the recursion take more than {} MB. To allow more, write LIMIT ALL.",
                    MOST_BYTES >> 20
                );
            }
            all.extend_from_slice(&round);
            if rows == most_rows {
                break;
            }
            query = self.step_over(&round, level);
        }
        Ok(all)
    }

    fn step_over(&self, round: &[Batch], level: usize) -> Plan {
        self.step.transform_up_with_subqueries(Pattern::Any, |node| match node.kind() {
            PlanKind::UnionLoopRef { id, output } if *id == self.id => {
                Some(Plan::local(output, round.iter().flat_map(Batch::to_rows).collect()))
            }
            _ if node.contains(Pattern::Nondeterministic) => {
                Some(node.map_expressions(|expr| reseeded(expr, level as i64 - 1)))
            }
            _ => None,
        })
    }
}
