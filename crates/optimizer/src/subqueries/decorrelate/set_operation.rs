//! Decorrelates `UNION`, `INTERSECT` and `EXCEPT`.
//!
//! Every input gets the same domain, as its last columns. Rows are compared whole, so those of different outer
//! rows never count as equal.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT x FROM u WHERE y = a UNION SELECT y FROM u WHERE x < b)
//! ```

use super::{Context, Decorrelated, Lifting, StandIns};
use crate::prelude::*;

impl Context<'_> {
    pub(super) fn set_operation(&self, plan: &Plan) -> Result<Decorrelated> {
        let mut context = self.lifting(Lifting::Nothing);
        context.needed.add_all_in(plan);
        let mut first = None;
        let plan = plan.try_map_children(|child| -> Result<Plan> {
            let input = context.visit(child)?;
            let pair = |outer: &Attribute| Some((outer.clone(), input.stand_ins.get(outer)?.clone()));
            let stand_ins = StandIns(context.needed.0.iter().filter_map(pair).collect());
            let domain = stand_ins.0.iter().map(|(_, inner)| inner);
            let list = Expr::columns(child.output().iter().chain(domain));
            first.get_or_insert(stand_ins);
            Ok(input.plan.project(list))
        })?;
        // The result has the columns of the first input.
        let mut stand_ins = first.unwrap_or_default();
        stand_ins.0.sort_by_key(|(outer, _)| (outer.name.clone(), outer.id));
        Ok(Decorrelated { plan, conditions: stand_ins.conditions(), stand_ins })
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn an_uncorrelated_input_gets_the_domain_too() {
        lateral("SELECT x FROM u WHERE y = a UNION ALL SELECT y FROM u")
            .has("Project [y, a] Join Inner Aggregate [a]");
    }

    #[test]
    fn a_union_below_the_correlation_needs_none() {
        lateral("SELECT x FROM (SELECT x FROM u UNION ALL SELECT y FROM u) WHERE x = a")
            .has("Join Inner, (x = a) t Union");
    }
}
