//! Rules that a program adds, as it would to Spark's `experimental.extraOptimizations`.

use catalyst_tree::{Batch, Phase, Trace};
use catalyst_types::{Error, SqlConf};

use crate::optimize;
use crate::prelude::*;

/// A rule of the program's own.
pub type UserRule = &'static dyn Rule<UserOptimizer>;

/// What a [`UserRule`] is given. It is held to the same settings and checks as a built-in rule.
pub struct UserOptimizer(Optimizer);

/// Like [`optimize`], and then runs `rules` as one batch until they change nothing.
pub fn optimize_with(
    rules: &[UserRule],
    plan: &Plan,
    conf: &SqlConf,
    trace: &mut Trace<Plan>,
) -> Result<Plan> {
    let optimized = optimize(plan, conf, trace)?;
    if rules.is_empty() {
        return Ok(optimized);
    }
    UserOptimizer(Optimizer::new(conf)).run(rules, &optimized, trace)
}

impl UserOptimizer {
    /// The settings of the statement.
    pub fn conf(&self) -> &SqlConf {
        &self.0.conf
    }

    fn run(&self, rules: &[UserRule], plan: &Plan, trace: &mut Trace<Plan>) -> Result<Plan> {
        let batch = "User Provided Optimizers";
        let inside = plan.try_transform_up(Pattern::Subquery, |node| {
            node.try_map_subqueries(|inner| self.run(rules, inner, &mut Trace::default())).map(Some)
        })?;
        if inside != *plan {
            trace.record(batch, "OptimizeSubqueries", plan, &inside);
        }
        Batch::run_all(&[Batch::fixed_point(batch, rules)], &inside, self, trace)
    }
}

impl Phase for UserOptimizer {
    type Tree = Plan;
    type Error = Error;

    fn max_passes(&self) -> usize {
        self.0.max_passes()
    }

    fn is_excluded(&self, rule: &str) -> bool {
        self.0.is_excluded(rule)
    }

    fn admit(&self, plan: &Plan) -> Result<()> {
        self.0.admit(plan)
    }

    fn validate(&self, rule: &str, before: &Plan, after: &Plan) -> Result<()> {
        self.0.validate(rule, before, after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::analyzed;

    struct HalveLiterals;

    impl Rule<UserOptimizer> for HalveLiterals {
        fn apply(&self, plan: &Plan, _: &UserOptimizer) -> Result<Plan> {
            Ok(plan.transform_expressions_up(Pattern::Literal, |expr| {
                expr.as_literal()?.as_integer().filter(|n| n % 2 == 0).map(|n| lit(n as i32 / 2))
            }))
        }
    }

    fn halved(conf: &SqlConf) -> String {
        let plan = analyzed("SELECT 10 + 2 AS m, (SELECT max(x) + 40 AS n FROM u) AS n FROM t");
        optimize_with(&[&HalveLiterals], &plan, conf, &mut Trace::default()).unwrap().to_string()
    }

    #[test]
    fn they_run_last_to_a_fixed_point_and_inside_subqueries() {
        let plan = halved(&SqlConf::default());
        assert!(plan.contains("[3 AS m") && plan.contains(" + 5) AS n"), "{plan}");
    }

    #[test]
    fn they_can_be_excluded() {
        let mut conf = SqlConf::default();
        conf.set("spark.sql.optimizer.excludedRules", "HalveLiterals").unwrap();
        assert!(halved(&conf).contains("[12 AS m"));
    }
}
