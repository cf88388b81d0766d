//! Runs the whole optimizer on the plan of each subquery, since no other rule looks inside one.
//!
//! That also turns the subqueries of a subquery into joins, before it becomes one itself.
//!
//! ```sql
//! SELECT (SELECT max(x) FROM u WHERE y > 1 + 1) FROM t
//! ```

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_tree::{Batch, Trace};

use super::replace_subqueries;
use crate::batches::BATCHES;
use crate::columns::with_ids_of;
use crate::prelude::*;

pub(crate) struct OptimizeSubqueries;

impl Rule<Optimizer> for OptimizeSubqueries {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_up(Pattern::Subquery, |node| optimize_those_in(node, optimizer).map(Some))
    }
}

fn optimize_those_in(node: &Plan, optimizer: &Optimizer) -> Result<Plan> {
    replace_subqueries(node, |subquery| Ok(Some(subquery.with_plan(optimize(subquery, optimizer)?).into())))
}

fn optimize(subquery: &Subquery, optimizer: &Optimizer) -> Result<Plan> {
    let plan = Plan::of(subquery);
    match (subquery.kind, plan.kind()) {
        // The aggregate must survive, even over an empty table: it says what a row with no match is to get.
        (SubqueryKind::Scalar { may_have_count_bug: true, .. }, PlanKind::Aggregate { child, .. }) => {
            let mut columns = only(child, &plan.references());
            columns.sort_by_key(|column| (column.name.clone(), column.id));
            let input = optimize_apart(&child.project(Expr::columns(columns)), optimizer)?;
            let input = match input.kind() {
                PlanKind::Project { list, child }
                    if list.iter().all(|item| item.as_attribute().is_some()) =>
                {
                    child.clone()
                }
                _ => input,
            };
            // Its own subqueries have missed the rules that ran before this one.
            let aggregate = super::PullupCorrelatedPredicates.apply(&plan.with_child(input), optimizer)?;
            optimize_those_in(&aggregate, optimizer)
        }
        // `EXISTS` asks for no values, so only the columns to join on are needed.
        (SubqueryKind::Exists, _) => {
            let read = subquery.join_condition.iter().flat_map(Expr::attributes).collect();
            Ok(without_top_sort(&optimize_apart(&plan.project(Expr::columns(only(plan, &read))), optimizer)?))
        }
        _ => Ok(without_top_sort(&optimize_apart(plan, optimizer)?)),
    }
}

/// The columns of `plan` that are `wanted`, once each.
fn only<'a>(plan: &'a Plan, wanted: &AttributeSet) -> Vec<&'a Attribute> {
    let mut seen = AttributeSet::default();
    plan.output().iter().filter(|column| wanted.contains(column) && seen.insert(column)).collect()
}

/// The optimized `plan`, with the same ids for its columns, which the query outside refers to.
pub(crate) fn optimize_apart(plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
    let was_in_subquery = optimizer.is_in_subquery.replace(true);
    let optimized = with_stack(|| Batch::run_all(BATCHES, plan, optimizer, &mut Trace::default()))?;
    optimizer.is_in_subquery.set(was_in_subquery);
    Ok(with_ids_of(&optimized, plan))
}

/// The order of a subquery's rows means nothing to its reader.
fn without_top_sort(plan: &Plan) -> Plan {
    match plan.kind() {
        PlanKind::Sort { child, .. } => child.clone(),
        PlanKind::Project { .. } => plan.map_children(without_top_sort),
        _ => plan.clone(),
    }
}

#[cfg(test)]
mod tests {
    use catalyst_types::SqlConf;

    use crate::testing::optimized;

    #[test]
    fn a_sort_at_the_top_goes() {
        optimized("SELECT * FROM t WHERE a IN (SELECT x FROM u ORDER BY x)", &SqlConf::default())
            .has("Join LeftSemi, (a = x) t Project [x] u");
    }

    #[test]
    fn a_sort_below_a_limit_stays() {
        optimized("SELECT * FROM t WHERE a IN (SELECT x FROM u ORDER BY x LIMIT 1)", &SqlConf::default())
            .has("LocalLimit 1 Sort [x ASC NULLS FIRST]");
    }
}
