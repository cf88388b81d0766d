//! Computes an exchange once when a plan has it twice.
//!
//! An exchange keeps its rows anyway, so reading them again is nearly free. The two copies have different
//! column ids, and `fingerprint.rs` is what sees through those.
//!
//! ```sql
//! SELECT * FROM range(9) a JOIN range(9) b USING (id)  -- as a merge join, both sides are the same exchange
//! ```

use catalyst_tree::{Rule, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::EXCHANGE_REUSE;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::fingerprint::{Fingerprint, Fingerprints};
use crate::SparkPlanKind::*;
use crate::{Planner, SparkPlan};

pub(super) struct ReuseExchangeAndSubquery;

impl Rule<Planner> for ReuseExchangeAndSubquery {
    fn apply(&self, plan: &SparkPlan, planner: &Planner) -> Result<SparkPlan> {
        let has_several = plan.nodes().filter(|plan| is_exchange(plan)).nth(1).is_some();
        if !has_several || !planner.conf.get(&EXCHANGE_REUSE) {
            return Ok(plan.clone());
        }
        Ok(reuse(plan, &mut Fingerprints::default(), &mut HashMap::new()).0)
    }
}

fn is_exchange(plan: &SparkPlan) -> bool {
    matches!(plan.kind(), Exchange { .. } | BroadcastExchange { .. })
}

fn reuse(
    plan: &SparkPlan,
    fingerprints: &mut Fingerprints,
    exchanges: &mut HashMap<Fingerprint, SparkPlan>,
) -> (SparkPlan, Fingerprint) {
    let mut inputs = Vec::new();
    let rebuilt = plan.map_children(|child| {
        let (child, fingerprint) = reuse(child, fingerprints, exchanges);
        inputs.push(fingerprint);
        child
    });
    let fingerprint = fingerprints.of(plan, inputs);
    if !is_exchange(plan) {
        return (rebuilt, fingerprint);
    }
    let result = match exchanges.entry(fingerprint) {
        Entry::Occupied(first) => {
            ReusedExchange { output: plan.output().to_vec(), exchange: first.get().clone() }.into()
        }
        Entry::Vacant(slot) => slot.insert(rebuilt).clone(),
    };
    (result, fingerprint)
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
}
