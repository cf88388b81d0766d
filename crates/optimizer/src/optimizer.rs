//! The entry point, and the context that every rule is given.

use std::cell::RefCell;

use catalyst_expressions::ExprSet;
use catalyst_logical::Plan;
use catalyst_tree::{Batch, Phase, Trace, TreeNode};
use catalyst_types::settings::{
    AUTO_BROADCAST_JOIN_THRESHOLD, OPTIMIZER_EXCLUDED_RULES, OPTIMIZER_MAX_ITERATIONS,
};
use catalyst_types::{Dialect, Error, Result, SqlConf};

use crate::batches::{BATCHES, REQUIRED_RULES};

/// Optimizes an analyzed plan, and records each rule that changed it in `trace`.
///
/// Of the commands, only a `DataWritingCommand` changes: any other optimizes its query when it runs.
///
/// Constants are computed here, so this can fail as running the query would, for instance on `1 / 0`.
pub fn optimize(plan: &Plan, conf: &SqlConf, trace: &mut Trace<Plan>) -> Result<Plan> {
    if plan.as_command().is_some_and(|command| command.as_data_writing().is_none()) {
        return Ok(plan.clone());
    }
    Batch::run_all(BATCHES, plan, &Optimizer::new(conf), trace)
}

/// The settings that rules consult, and the little that they remember from one pass to the next.
pub(crate) struct Optimizer {
    pub dialect: Dialect,
    /// The estimated size in bytes up to which the planner broadcasts a side of a join.
    pub broadcast_threshold: f64,
    /// The constants that `ConstantFolding` found to fail inside a conditional branch.
    pub failing_constants: RefCell<ExprSet>,
    /// The join conditions that `PushExtraPredicateThroughJoin` has already taken filters from.
    pub mined_conditions: RefCell<ExprSet>,
    max_passes: usize,
    excluded: Vec<String>,
}

impl Optimizer {
    pub fn new(conf: &SqlConf) -> Optimizer {
        let excluded = conf.get(&OPTIMIZER_EXCLUDED_RULES);
        let without_package = |rule: &str| rule.rsplit('.').next().unwrap_or(rule).trim().to_string();
        Optimizer {
            dialect: conf.dialect(),
            broadcast_threshold: conf.get(&AUTO_BROADCAST_JOIN_THRESHOLD).0 as f64,
            failing_constants: RefCell::default(),
            mined_conditions: RefCell::default(),
            // With no pass at all, not even the required rules would run.
            max_passes: conf.get(&OPTIMIZER_MAX_ITERATIONS).max(1),
            excluded: excluded.split(',').map(without_package).collect(),
        }
    }
}

impl Phase for Optimizer {
    type Tree = Plan;
    type Error = Error;

    fn max_passes(&self) -> usize {
        self.max_passes
    }

    fn is_excluded(&self, rule: &str) -> bool {
        self.excluded.iter().any(|excluded| excluded == rule) && !REQUIRED_RULES.contains(&rule)
    }

    fn validate(&self, rule: &str, before: &Plan, after: &Plan) -> Result<()> {
        let same_names = || after.output().iter().zip(before.output()).all(|(a, b)| a.name == b.name);
        let fault = if !after.is_resolved() {
            "is not resolved"
        } else if !after.has_columns_like(before) || !same_names() {
            "has other columns"
        } else if after.nodes().any(|node| !node.missing_input().is_empty()) {
            "reads a column that its input lacks"
        } else {
            return Ok(());
        };
        Err(Error::internal(format!("After {rule}, the plan {fault}:\n{after}")))
    }
}
