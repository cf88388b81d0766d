//! Removes a limit that its input cannot reach, merges adjacent limits, and gives `LIMIT 0` no input to read.
//!
//! ```sql
//! SELECT * FROM range(3) LIMIT 10
//! ```

use super::row_count::{as_limit, row_count};
use crate::columns::empty_like;
use crate::prelude::*;

pub(crate) struct EliminateLimits;

impl Rule<Optimizer> for EliminateLimits {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Limit, |node| {
            let (PlanKind::GlobalLimit { limit, child } | PlanKind::LocalLimit { limit, child }) =
                node.kind()
            else {
                return None;
            };
            let count = row_count(limit)?;
            let fits = |input: &Plan| input.gives_at_most(count);
            let smaller = |other: &Expr| Some(lit(i32::try_from(count.min(row_count(other)?)).ok()?));
            let whole_input = as_limit(node).map(|(_, input)| input);
            match (node.kind(), child.kind()) {
                _ if whole_input.is_some_and(fits) => whole_input.cloned(),
                _ if fits(child) => Some(child.clone()),
                _ if count == 0 => Some(empty_like(child)),
                (PlanKind::GlobalLimit { .. }, PlanKind::GlobalLimit { limit: inner, .. })
                | (PlanKind::LocalLimit { .. }, PlanKind::LocalLimit { limit: inner, .. }) => {
                    let limit = smaller(inner)?;
                    Some(child.map_expressions(|_| limit.clone()))
                }
                _ => {
                    let (inner, input) = as_limit(whole_input?)?;
                    Some(input.limit(smaller(inner)?))
                }
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_limit_out_of_reach_goes() {
        after(EliminateLimits, "SELECT * FROM range(3) LIMIT 10").starts_with("Range");
    }

    #[test]
    fn a_limit_within_reach_stays() {
        after(EliminateLimits, "SELECT * FROM range(3) LIMIT 2").is_unchanged();
    }
}
