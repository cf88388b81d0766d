//! Reorders a chain of inner joins so that each has a condition, where the written order would multiply rows.
//!
//! Inner joins are commutative and associative. The tables keep their order as far as they can: sizes play no part.
//!
//! ```sql
//! SELECT * FROM t, range(9), u WHERE a = x AND y = id
//! ```

use super::can_join_on;

use crate::prelude::*;

pub(crate) struct ReorderJoin;

impl Rule<Optimizer> for ReorderJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(reorder(plan))
    }
}

fn reorder(plan: &Plan) -> Plan {
    if !plan.contains(Pattern::Join) {
        return plan.clone();
    }
    let mut chain = Chain::default();
    chain.add(plan, JoinType::Inner);
    if chain.inputs.len() <= 2 || chain.conditions.is_empty() {
        return plan.map_children(reorder);
    }
    let joined = chain.join();
    if joined == *plan { plan.clone() } else { joined.with_output_of(plan) }
}

/// A hint is about one particular pair of inputs, so a join that has one stays whole.
fn is_reorderable(plan: &Plan) -> bool {
    let PlanKind::Join { join_type, hint, .. } = plan.kind() else { return false };
    join_type.is_inner() && *hint == Default::default()
}

/// The inputs of some inner joins, each with the type of the join that brought it in, and all their conditions.
#[derive(Default)]
struct Chain<'a> {
    inputs: Vec<(&'a Plan, JoinType)>,
    conditions: Vec<Expr>,
}

impl<'a> Chain<'a> {
    fn add(&mut self, plan: &'a Plan, joined_by: JoinType) {
        with_stack(|| match plan.kind() {
            PlanKind::Join { left, right, join_type, condition, .. } if is_reorderable(plan) => {
                self.add(left, *join_type);
                self.inputs.push((right, *join_type));
                self.conditions.extend(condition.iter().flat_map(Expr::conjuncts));
            }
            PlanKind::Filter { condition, child } if is_reorderable(child) => {
                self.add(child, JoinType::Inner);
                self.conditions.extend(condition.conjuncts());
            }
            _ => self.inputs.push((plan, joined_by)),
        });
    }

    fn join(mut self) -> Plan {
        let mut joined = with_stack(|| reorder(self.inputs.remove(0).0));
        while !self.inputs.is_empty() {
            let covers = |next: &Plan, term: &Expr| {
                term.attributes()
                    .all(|column| joined.output_set().contains(column) || next.output_set().contains(column))
            };
            let links = |next: &Plan, term: &Expr| {
                let one_sided = term.reads_only(joined.output_set()) || term.reads_only(next.output_set());
                covers(next, term) && (!one_sided || !term.contains(Pattern::Attribute))
            };
            let linked =
                self.inputs.iter().position(|(next, _)| self.conditions.iter().any(|term| links(next, term)));
            let (next, join_type) = self.inputs.remove(linked.unwrap_or(0));
            let ready = self.conditions.extract_if(.., |term| can_join_on(term) && covers(next, term));
            let condition = Expr::all_of(ready);
            joined = joined.join(&with_stack(|| reorder(next)), join_type, condition);
        }
        joined.filter_all(self.conditions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_table_waits_for_its_condition() {
        after(ReorderJoin, "SELECT * FROM t, range(9), u WHERE a = x AND y = id")
            .has("Join Inner, (a = x) t u Range");
    }

    #[test]
    fn a_good_order_stays() {
        after(ReorderJoin, "SELECT * FROM t JOIN u ON a <=> x JOIN range(9) ON y <=> id").is_unchanged();
    }
}
