//! Computes an exchange once when a plan has it twice.
//!
//! An exchange keeps its rows anyway, so reading them again is nearly free. The two copies have different column
//! ids, and `fingerprint.rs` is what sees through those.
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
