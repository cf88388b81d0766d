//! Moves everything that reads an outer column out of a subquery's plan, and into conditions to join it on.
//!
//! The subquery stays an expression for now, so that the filter or projection that holds it can still move. For
//! a scalar subquery, this also notes what its join must guard against, while the plan still shows it.
//!
//! ```sql
//! SELECT * FROM t WHERE EXISTS (SELECT * FROM u WHERE x = a)
//! ```

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_types::Error;
use catalyst_types::settings::{
    LEGACY_EXISTS_COUNT_BUG, LEGACY_SCALAR_COUNT_BUG, LEGACY_SCALAR_SUBQUERY_GROUPS,
    SCALAR_SUBQUERY_USE_SINGLE_JOIN,
};

use super::decorrelate::{decorrelate, has_outer_references, inner_equal_to_outer};
use super::empty_input::value_on_no_rows;
use super::{is_ungrouped, replace_subqueries};
use crate::aggregates::aggregate_calls;
use crate::expressions::BooleanSimplification;
use crate::prelude::*;

pub(crate) struct PullupCorrelatedPredicates;

impl Rule<Optimizer> for PullupCorrelatedPredicates {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        plan.try_transform_up(Pattern::Subquery, |node| {
            let rewritten = replace_subqueries(node, |subquery| {
                let is_pending = subquery.is_correlated() && subquery.join_condition.is_empty();
                is_pending.then(|| pull_up(subquery, node, optimizer).map(Expr::from)).transpose()
            })?;
            // A lateral join would otherwise show the columns that only its condition needs.
            Ok(Some(rewritten.with_output_of(node)))
        })
    }
}

fn pull_up(subquery: &Subquery, holder: &Plan, optimizer: &Optimizer) -> Result<Subquery> {
    let original = Plan::of(subquery);
    let (kind, keeps_empty_groups) = match subquery.kind {
        SubqueryKind::Scalar { .. } => {
            let join_mends_it = only_top_can_lose_a_row(original)?;
            // In older Sparks, a subquery with `GROUP BY` counted 0, not NULL, for no input too.
            let may_have_count_bug =
                join_mends_it && (is_ungrouped(original) || optimizer.conf.get(&LEGACY_SCALAR_COUNT_BUG));
            let needs_single_join = needs_single_join(original, optimizer)?;
            (SubqueryKind::Scalar { may_have_count_bug, needs_single_join }, !join_mends_it)
        }
        SubqueryKind::Lateral => (subquery.kind, true),
        // In older Sparks, `EXISTS` and `IN` missed the row that an aggregate gives for no input.
        kind => (kind, !optimizer.conf.get(&LEGACY_EXISTS_COUNT_BUG)),
    };
    // This finds the `x = a` in `(x = a AND p) OR (x = a AND q)`.
    let simplified = BooleanSimplification.apply(original, optimizer)?;
    let subquery = Subquery { kind, ..subquery.with_plan(simplified) };
    let subquery = decorrelate(&subquery, &holder.input().collect(), keeps_empty_groups, optimizer.dialect)?;
    // A domain comes from running the outer query a second time, which has to give the same rows.
    let has_domain =
        || Plan::of(&subquery).nodes().any(|node| matches!(node.kind(), PlanKind::DomainJoin { .. }));
    if holder.children().iter().any(|input| input.contains(Pattern::Nondeterministic)) && has_domain() {
        return Err(Error::not_implemented(
            "a subquery that needs the distinct values of a nondeterministic outer query",
        ));
    }
    Ok(subquery)
}

/// Whether the count bug can strike only at the top of a scalar subquery. The subquery's own left join can mend
/// it there, with no need for a domain.
fn only_top_can_lose_a_row(plan: &Plan) -> Result<bool> {
    let PlanKind::Aggregate { list, child, .. } = plan.kind() else { return Ok(false) };
    if list.iter().any(|item| item.contains(Pattern::OuterReference)) {
        return Ok(false);
    }
    let skips_nulls = aggregate_calls(list).all(|call| {
        matches!(call.args.as_slice(), [arg] if arg.as_attribute().is_some())
            && ["count", "sum", "avg", "min", "max"].contains(&call.function.name)
    });
    loses_nothing(child, skips_nulls && is_ungrouped(plan))
}

/// Whether no aggregate in `plan` can lose a row that matters. One that is all NULL does not, if `skips_nulls`.
fn loses_nothing(plan: &Plan, skips_nulls: bool) -> Result<bool> {
    if !has_outer_references(plan) {
        return Ok(true);
    }
    let keeps_nulls = match plan.kind() {
        PlanKind::Aggregate { grouping, list, .. } if grouping.is_empty() => {
            let values = list.iter().map(value_on_no_rows).collect::<Result<Vec<_>>>()?;
            if !skips_nulls || values.iter().any(Option::is_some) {
                return Ok(false);
            }
            false
        }
        PlanKind::Project { list, .. } => {
            list.iter().all(|item| item.without_alias().nodes().all(Expr::is_null_intolerant))
        }
        PlanKind::Union(_) | PlanKind::Distinct(_) | PlanKind::Filter { .. } => true,
        PlanKind::Except { .. } | PlanKind::Intersect { .. } => plan.output().len() == 1,
        _ => false,
    };
    plan.children().into_iter().try_fold(true, |so_far, child| {
        Ok(so_far && with_stack(|| loses_nothing(child, skips_nulls && keeps_nulls))?)
    })
}

/// Whether the join of a scalar subquery must check that each outer row has at most one match.
fn needs_single_join(plan: &Plan, optimizer: &Optimizer) -> Result<bool> {
    let is_grouped = matches!(below_having(plan).kind(), PlanKind::Aggregate { .. });
    if gives_one_row(plan) || (is_grouped && optimizer.conf.get(&LEGACY_SCALAR_SUBQUERY_GROUPS)) {
        return Ok(false);
    }
    if optimizer.conf.get(&SCALAR_SUBQUERY_USE_SINGLE_JOIN) {
        return Ok(true);
    }
    let condition = if is_grouped {
        "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_CORRELATED_COLUMNS_IN_GROUP_BY"
    } else {
        "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.MUST_AGGREGATE_CORRELATED_SCALAR_SUBQUERY"
    };
    Err(Error::new(
        condition,
        "With single joins off, a correlated scalar subquery must be sure to give one row.",
    ))
}

fn below_having(plan: &Plan) -> &Plan {
    match plan.kind() {
        PlanKind::Filter { child, .. } | PlanKind::Project { child, .. } => child,
        _ => plan,
    }
}

/// Whether a subquery is sure to give at most one row for each outer row.
fn gives_one_row(plan: &Plan) -> bool {
    let has_one_group = match below_having(plan).kind() {
        PlanKind::Aggregate { grouping, list, child } if aggregate_calls(list).next().is_some() => {
            let fixed = fixed_by_outer_row(child);
            grouping
                .iter()
                .all(|key| key.is_deterministic() && key.attributes().next().is_none() || fixed.contains(key))
        }
        _ => false,
    };
    has_one_group || plan.gives_at_most(1)
}

/// The expressions that have one value in all the rows that `plan` gives for an outer row.
fn fixed_by_outer_row(plan: &Plan) -> ExprSet {
    let (mut fixed, mut pending) = (ExprSet::default(), vec![plan]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            PlanKind::Filter { condition, child } => {
                for term in condition.conjuncts().iter().filter(|term| term.is_deterministic()) {
                    if let Some((inner, _)) = inner_equal_to_outer(term) {
                        fixed.insert(inner.clone());
                    }
                }
                pending.push(child);
            }
            PlanKind::Join { left, right, join_type, .. } => {
                pending.extend((!join_type.pads_left()).then_some(left));
                pending.extend((!join_type.pads_right()).then_some(right));
            }
            PlanKind::Union(_) | PlanKind::Expand { .. } => {}
            _ => pending.extend(node.children().first()),
        }
    }
    fixed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_predicate_on_an_outer_column_becomes_the_join_condition() {
        after(
            PullupCorrelatedPredicates,
            "SELECT * FROM t WHERE EXISTS (SELECT * FROM u WHERE x = a AND y > 0)",
        )
        .has("Filter exists [a && (x = a)]");
    }

    #[test]
    fn a_random_outer_query_is_not_run_twice() {
        let sql = "SELECT * FROM (SELECT rand() AS r FROM t), LATERAL (SELECT r + x FROM u)";
        let result =
            crate::optimize(&crate::testing::analyzed(sql), &Default::default(), &mut Default::default());
        assert_eq!(result.unwrap_err().condition(), "NOT_IMPLEMENTED");
    }

    #[test]
    fn an_uncorrelated_subquery_is_left_alone() {
        after(PullupCorrelatedPredicates, "SELECT * FROM t WHERE a IN (SELECT x FROM u WHERE y > 0)")
            .is_unchanged();
    }
}
