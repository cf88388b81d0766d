//! Chooses a physical operator for each logical one.
//!
//! Each *strategy* knows some logical operators, picks an algorithm for them, and plans their inputs in turn. None
//! asks where its input's rows are: the rules that follow add the exchanges and sorts.
//!
//! ```sql
//! SELECT a, count(*) FROM t JOIN u ON a = x GROUP BY a
//! ```

mod aggregation;
mod basic_operators;
mod file_source_strategy;
mod hive_table_scans;
mod join_selection;
mod scan_operation;
mod special_limits;

use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::with_stack;
use catalyst_types::Result;

use crate::{Planner, SparkPlan};

impl Planner {
    /// Plans a whole statement, whose rows go to the user.
    pub(crate) fn plan_root(&self, plan: &Plan) -> Result<SparkPlan> {
        special_limits::plan_root(self, plan)?.map_or_else(|| self.plan(plan), Ok)
    }

    fn plan(&self, plan: &Plan) -> Result<SparkPlan> {
        with_stack(|| match plan.kind() {
            PlanKind::Project { .. }
            | PlanKind::Filter { .. }
            | PlanKind::Relation { .. }
            | PlanKind::HiveTableRelation { .. } => scan_operation::plan(self, plan),
            PlanKind::GlobalLimit { .. } | PlanKind::Offset { .. } => special_limits::plan(self, plan),
            PlanKind::Aggregate { grouping, list, child } => {
                aggregation::plan(self, grouping, list, self.plan(child)?)
            }
            PlanKind::Join { left, right, join_type, condition, hint } => {
                join_selection::plan(self, left, right, *join_type, condition.as_ref(), *hint)
            }
            _ => basic_operators::plan(self, plan),
        })
    }
}
