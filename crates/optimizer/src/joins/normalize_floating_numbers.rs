//! Gives equal floating-point keys of joins and windows equal bits.
//!
//! SQL says that `-0.0 = 0.0` and that all NaNs are equal, but a join hashes its keys' bits. The planner does
//! the same for grouping keys.
//!
//! ```sql
//! SELECT * FROM t JOIN u ON a / 2 = x / 2
//! ```

use catalyst_functions::normalize_floats;
use catalyst_logical::EquiJoinKeys;

use super::rejoin;
use crate::prelude::*;

pub(crate) struct NormalizeFloatingNumbers;

impl Rule<Optimizer> for NormalizeFloatingNumbers {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join | Pattern::Window, |node| {
            if let PlanKind::Window { list, partition, order, child } = node.kind() {
                let (list, order, child) = (list.clone(), order.clone(), child.clone());
                let partition = partition.iter().map(normalize_floats).collect();
                return Some(node.replaced_by(PlanKind::Window { list, partition, order, child }));
            }
            let PlanKind::Join { left, right, condition, .. } = node.kind() else { return None };
            let keys = EquiJoinKeys::extract(left, right, condition.as_ref(), optimizer.dialect.zone);
            if keys.left.iter().all(|key| normalize_floats(key) == *key) {
                return None;
            }
            let pairs = keys.left.iter().zip(&keys.right);
            let equalities =
                pairs.map(|(left, right)| normalize_floats(left).equals(&normalize_floats(right)));
            Some(rejoin(node, left, right, Expr::all_of(equalities.chain(keys.rest))))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn double_keys_are_normalized() {
        after(NormalizeFloatingNumbers, "SELECT * FROM t JOIN u ON a / 2 = x / 2")
            .has("knownfloatingpointnormalized(normalizenanandzero(");
    }

    #[test]
    fn integer_keys_are_not() {
        after(NormalizeFloatingNumbers, "SELECT * FROM t JOIN u ON a = x").is_unchanged();
    }
}
