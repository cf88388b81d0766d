//! Drops an input of a `UNION` that repeats an earlier one. Its rows would all be removed as duplicates.
//!
//! ```sql
//! SELECT a, b, s FROM t UNION SELECT a, b, s FROM t
//! ```

use hashbrown::HashSet;

use crate::prelude::*;
use crate::same_result::Fingerprint;

pub(crate) struct RemoveNoopUnion;

impl Rule<Optimizer> for RemoveNoopUnion {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Distinct, |node| {
            let PlanKind::Distinct(union) = node.kind() else { return None };
            let PlanKind::Union(inputs) = union.kind() else { return None };
            let mut seen = HashSet::new();
            let is_new = |input: &&Plan| Fingerprint::of(input).is_none_or(|print| seen.insert(print));
            let kept: Vec<Plan> = inputs.iter().filter(is_new).cloned().collect();
            match &kept[..] {
                _ if kept.len() == inputs.len() => None,
                [only] => Some(node.with_child(only.clone())),
                _ => Some(node.with_child(PlanKind::Union(kept).into())),
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_repeated_input_goes() {
        after(RemoveNoopUnion, "SELECT a, b, s FROM t UNION SELECT a, b, s FROM t").has("Distinct t");
    }

    #[test]
    fn union_all_keeps_both_copies() {
        after(RemoveNoopUnion, "SELECT * FROM t UNION ALL SELECT * FROM t").is_unchanged();
    }
}
