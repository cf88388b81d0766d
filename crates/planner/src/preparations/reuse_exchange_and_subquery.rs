//! Computes an exchange or a subquery once when a plan has it twice.
//!
//! An exchange keeps its rows anyway, so reading them again is nearly free. The two copies have different
//! column ids, and `fingerprint.rs` is what sees through those.
//!
//! ```sql
//! SELECT * FROM range(9) a JOIN range(9) b USING (id)  -- as a merge join, both sides are the same exchange
//! ```

use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::EXCHANGE_REUSE;
use hashbrown::HashMap;

use super::fingerprint::{Fingerprint, Fingerprints};
use crate::SparkPlanKind::*;
use crate::{Planner, SparkPlan, SparkPlanKind};

pub(super) struct ReuseExchangeAndSubquery;

impl Rule<Planner> for ReuseExchangeAndSubquery {
    fn apply(&self, plan: &SparkPlan, planner: &Planner) -> Result<SparkPlan> {
        let of_exchanges = planner.conf.get(&EXCHANGE_REUSE);
        let has_several = of_exchanges && plan.nodes().filter(|plan| is_exchange(plan)).nth(1).is_some();
        if !has_several && !plan.contains(Pattern::Subquery) {
            return Ok(plan.clone());
        }
        Ok(Reuse { of_exchanges, ..Reuse::default() }.visit(plan)?.0)
    }
}

fn is_exchange(plan: &SparkPlan) -> bool {
    matches!(plan.kind(), Exchange { .. } | BroadcastExchange { .. })
}

#[derive(Default)]
struct Reuse {
    of_exchanges: bool,
    fingerprints: Fingerprints,
    /// The first exchange or subquery with each fingerprint.
    firsts: HashMap<Fingerprint, SparkPlan>,
    /// The subqueries so far, by address, so that one that several operators hold is gone through once.
    subqueries: HashMap<*const SparkPlanKind, Fingerprint>,
}

impl Reuse {
    fn visit(&mut self, plan: &SparkPlan) -> Result<(SparkPlan, Fingerprint)> {
        let address = std::ptr::from_ref(plan.kind());
        if let Some(known) = self.subqueries.get(&address) {
            return Ok((ReusedSubquery(self.firsts[known].clone()).into(), *known));
        }
        let mut inputs = Vec::new();
        let mut visit_input = |input: &SparkPlan| {
            let (input, fingerprint) = self.visit(input)?;
            inputs.push(fingerprint);
            Ok(input)
        };
        let rebuilt = plan.try_map_children(&mut visit_input)?;
        let rebuilt = rebuilt.replan_subqueries(|subquery| visit_input(SparkPlan::of(subquery)))?;
        let fingerprint = self.fingerprints.of(plan, inputs);

        let is_subquery = matches!(plan.kind(), Subquery { .. });
        if is_subquery {
            self.subqueries.insert(address, fingerprint);
        } else if !(self.of_exchanges && is_exchange(plan)) {
            return Ok((rebuilt, fingerprint));
        }
        let result = match self.firsts.get(&fingerprint).cloned() {
            Some(first) if is_subquery => ReusedSubquery(first).into(),
            Some(exchange) => ReusedExchange { output: plan.output().to_vec(), exchange }.into(),
            None => self.firsts.entry(fingerprint).or_insert(rebuilt).clone(),
        };
        Ok((result, fingerprint))
    }
}

#[cfg(test)]
mod tests {
    use catalyst_logical::{JoinType, Plan};
    use catalyst_tree::TreeNode;

    use crate::SparkPlanKind;
    use crate::fixtures::*;

    fn reuses(left: &Plan, right: &Plan) -> bool {
        text(&planned(&union(left, right))).contains("ReusedExchange")
    }

    #[test]
    fn a_reused_exchange_holds_the_very_node_that_it_reuses() {
        let plan =
            planned_with(&joined(&range(9, 2), &range(9, 2), JoinType::Inner, &["id"]), &[NO_BROADCAST]);
        let reused = plan.nodes().find_map(|plan| match plan.kind() {
            SparkPlanKind::ReusedExchange { exchange, .. } => Some(exchange),
            _ => None,
        });
        assert_eq!(plan.nodes().filter(|plan| plan.is_same(reused.unwrap())).count(), 1);
    }

    #[test]
    fn ids_and_names_do_not_matter() {
        let named = |name| {
            let t = table();
            grouped(&t.project(vec![col(&t, "d").alias(name)]), &[name])
        };
        assert!(reuses(&named("a"), &named("b")));
    }

    #[test]
    fn nor_does_the_order_of_conditions() {
        let tested = |names: [&str; 2]| {
            let t = files("csv");
            grouped(&t.filter_all(names.map(|name| col(&t, name).test_not_null())), &["k"])
        };
        assert!(reuses(&tested(["k", "v"]), &tested(["v", "k"])));
    }

    #[test]
    fn other_rows_columns_conditions_or_orders_do() {
        assert!(!reuses(
            &grouped(&range(9, 2), &["id"]).limit(lit(1)),
            &grouped(&range(8, 2), &["id"]).limit(lit(1))
        ));
        assert!(!reuses(&sorted(&table(), &["k"], true), &sorted(&table(), &["v"], true)));
        assert!(!reuses(&grouped(&files("csv"), &["k"]), &grouped(&files("json"), &["k"])));
        let filtered = |keep: bool| grouped(&table().filter(lit(keep)), &["k"]);
        assert!(!reuses(&filtered(true), &filtered(false)));
        let emptied = || Plan::local(table().output(), Vec::new());
        assert!(!reuses(&grouped(&table(), &["k"]), &grouped(&emptied(), &["k"])));
    }

    #[test]
    fn only_a_subquery_with_the_same_rows_is_reused() {
        let both = |end| {
            range(9, 2).project(vec![scalar(&range(1, 1)).alias("a"), scalar(&range(end, 1)).alias("b")])
        };
        assert!(text(&planned(&both(1))).contains("ReusedSubquery"));
        assert!(!text(&planned(&both(0))).contains("ReusedSubquery"));
    }

    #[test]
    fn exchanges_are_alike_only_if_their_subqueries_are() {
        let filtered = |end| {
            let t = table();
            grouped(&t.filter(col(&t, "v").equals(&scalar(&range(end, 1)))), &["k"])
        };
        assert!(reuses(&filtered(1), &filtered(1)));
        assert!(!reuses(&filtered(1), &filtered(0)));
    }
}
