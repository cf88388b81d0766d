//! Computes an exchange or a subquery once when a plan has it twice.
//!
//! An exchange keeps its rows anyway, so reading them again is nearly free. The two copies have different
//! column ids, and `fingerprint.rs` is what sees through those.
//!
//! ```sql
//! SET spark.sql.autoBroadcastJoinThreshold=-1;
//! SELECT * FROM range(9) a JOIN range(9) b USING (id)  -- both sides are the same exchange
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
    /// The subqueries so far, by the address of their query, so that none is gone through twice.
    subqueries: HashMap<*const SparkPlanKind, Visited>,
}

struct Visited {
    before: SparkPlan,
    after: SparkPlan,
    fingerprint: Fingerprint,
}

impl Reuse {
    fn visit_subquery(&mut self, plan: &SparkPlan) -> Result<(SparkPlan, Fingerprint)> {
        let address = std::ptr::from_ref(plan.children()[0].kind());
        match self.subqueries.get(&address) {
            // A key that was copied to a sort or an exchange is still the one subquery.
            Some(seen) if seen.before.is_same(plan) => Ok((seen.after.clone(), seen.fingerprint)),
            Some(seen) => Ok((ReusedSubquery(seen.after.original().clone()).into(), seen.fingerprint)),
            None => {
                let (after, fingerprint) = self.visit(plan)?;
                self.subqueries
                    .insert(address, Visited { before: plan.clone(), after: after.clone(), fingerprint });
                Ok((after, fingerprint))
            }
        }
    }

    fn visit(&mut self, plan: &SparkPlan) -> Result<(SparkPlan, Fingerprint)> {
        let mut inputs = Vec::new();
        let mut visit_input = |input: &SparkPlan| {
            let is_subquery = matches!(input.kind(), Subquery { .. });
            let (input, fingerprint) =
                if is_subquery { self.visit_subquery(input) } else { self.visit(input) }?;
            inputs.push(fingerprint);
            Ok(input)
        };
        let rebuilt = plan.try_map_children(&mut visit_input)?;
        let rebuilt = rebuilt.replan_subqueries(|subquery| visit_input(SparkPlan::of(subquery)))?;
        let fingerprint = self.fingerprints.of(plan, inputs);

        let is_subquery = matches!(plan.kind(), Subquery { .. });
        if !(is_subquery || (self.of_exchanges && is_exchange(plan))) {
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

    #[test]
    fn a_subquery_in_a_sort_key_is_the_same_one_in_the_exchange() {
        let order = vec![catalyst_expressions::SortOrder::ascending(scalar(&range(1, 1)))];
        let plan = planned(&catalyst_logical::PlanKind::Sort { order, global: true, child: table() }.into());
        let held: Vec<_> =
            plan.nodes().flat_map(|plan| plan.subqueries()).map(crate::SparkPlan::of).collect();
        assert!(held.len() == 2 && held[0].is_same(held[1]));
    }
}
