//! The entry point, and the context that every rule is given.

use std::cell::{Cell, RefCell};

use catalyst_expressions::ExprSet;
use catalyst_logical::Plan;
use catalyst_logical::limits::check_size;
use catalyst_tree::{Batch, Phase, Trace, TreeNode};
use catalyst_types::settings::{OPTIMIZER_EXCLUDED_RULES, OPTIMIZER_MAX_ITERATIONS};
use catalyst_types::{DataType, Dialect, Error, Result, SqlConf};
use hashbrown::HashMap;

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
    pub conf: SqlConf,
    /// The definitions that `InlineCTE` has set aside, by their ids.
    pub shared_ctes: RefCell<HashMap<u64, Plan>>,
    /// The constants that `ConstantFolding` found to fail inside a conditional branch.
    pub failing_constants: RefCell<ExprSet>,
    /// The join conditions that `PushExtraPredicateThroughJoin` has already taken filters from.
    pub mined_conditions: RefCell<ExprSet>,
    /// Whether the plan being optimized is that of a subquery, whose columns the query around it refers to.
    pub is_in_subquery: Cell<bool>,
    max_passes: usize,
    excluded: Vec<String>,
}

impl Optimizer {
    pub fn new(conf: &SqlConf) -> Optimizer {
        let excluded = conf.get(&OPTIMIZER_EXCLUDED_RULES);
        let without_package = |rule: &str| rule.rsplit('.').next().unwrap_or(rule).trim().to_string();
        Optimizer {
            dialect: conf.dialect(),
            conf: conf.clone(),
            shared_ctes: RefCell::default(),
            failing_constants: RefCell::default(),
            mined_conditions: RefCell::default(),
            is_in_subquery: Cell::new(false),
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

    fn admit(&self, plan: &Plan) -> Result<()> {
        check_size(plan.extent().size)
    }

    fn validate(&self, rule: &str, before: &Plan, after: &Plan) -> Result<()> {
        let same_names = || after.output().iter().zip(before.output()).all(|(a, b)| a.name == b.name);
        let fault = if !after.is_resolved() {
            "is not resolved"
        } else if !after.has_columns_like(before, DataType::same_structure) || !same_names() {
            "has other columns"
        } else if after.nodes().any(|node| !node.missing_input().is_empty()) {
            "reads a column that its input lacks"
        } else {
            return Ok(());
        };
        Err(Error::internal(format!("After {rule}, the plan {fault}:\n{after}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{analyzed, optimized};

    fn setting(key: &str, value: &str) -> SqlConf {
        let mut conf = SqlConf::default();
        conf.set(key, value).unwrap();
        conf
    }

    #[test]
    fn a_rule_is_excluded_by_either_form_of_its_name() {
        for name in
            ["ConstantFolding", "PruneFilters, org.apache.spark.sql.catalyst.optimizer.ConstantFolding"]
        {
            optimized("SELECT 1 + 2 AS n", &setting(OPTIMIZER_EXCLUDED_RULES.key, name)).has("(1 + 2) AS n");
        }
    }

    #[test]
    fn a_required_rule_cannot_be_excluded() {
        let conf = setting(OPTIMIZER_EXCLUDED_RULES.key, "RewriteExceptAll");
        optimized("SELECT a FROM t EXCEPT ALL SELECT x FROM u", &conf).has("Generate replicaterows");
    }

    #[test]
    fn a_batch_stops_after_the_most_passes_allowed() {
        let sql =
            "SELECT n + 1 AS n FROM (SELECT n + 1 AS n FROM (SELECT n + 1 AS n FROM VALUES (1) AS v(n)))";
        let mut trace = Trace::default();
        optimize(&analyzed(sql), &setting(OPTIMIZER_MAX_ITERATIONS.key, "2"), &mut trace).unwrap();
        assert_eq!(trace.firings().iter().filter(|firing| firing.batch == "LocalRelation early").count(), 2);
    }

    #[test]
    fn only_a_data_writing_command_is_optimized() {
        let insert = |using: &str| format!("INSERT OVERWRITE DIRECTORY '/out' {using} SELECT 1 + 2 AS n");
        optimized(&insert(""), &SqlConf::default()).has("[3 AS n]");
        optimized(&insert("USING parquet"), &SqlConf::default()).has("[(1 + 2) AS n]");
    }

    #[test]
    fn a_rule_that_breaks_the_plan_is_named() {
        let plan = analyzed("SELECT a FROM t");
        let stray = catalyst_expressions::Attribute::new("a", DataType::Int, true);
        let broken = plan.project(vec![stray.into()]);
        let error = Optimizer::new(&SqlConf::default()).validate("Careless", &plan, &broken).unwrap_err();
        assert!(error.message().starts_with("After Careless, the plan reads a column that its input lacks"));
    }
}
