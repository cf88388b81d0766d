//! Writes out a subquery that reads no table: it is only a way to spell some expressions.
//!
//! ```sql
//! SELECT (SELECT a + 1), col FROM t, LATERAL explode(array(a, b))
//! ```

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_logical::Generate;

use super::replace_subqueries;
use crate::columns::Substitution;
use crate::prelude::*;

pub(crate) struct OptimizeOneRowRelationSubquery;

impl Rule<Optimizer> for OptimizeOneRowRelationSubquery {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        inline_all(plan)
    }
}

fn inline_all(plan: &Plan) -> Result<Plan> {
    plan.try_transform_up(Pattern::Subquery, |node| {
        let node = node.try_map_subqueries(inline_all)?;
        let node = replace_subqueries(&node, |subquery| Ok(inline_scalar(subquery)))?;
        Ok(Some(inline_lateral(&node).unwrap_or(node)))
    })
}

fn inline_scalar(subquery: &Subquery) -> Option<Expr> {
    let SubqueryKind::Scalar { .. } = subquery.kind else { return None };
    let (list, source) = select_list(subquery)?;
    // An uncorrelated subquery is computed once, and not for each row.
    let value = list.first()?.without_alias();
    (matches!(source.kind(), PlanKind::OneRowRelation) && value.is_deterministic()).then(|| value.clone())
}

fn inline_lateral(node: &Plan) -> Option<Plan> {
    let PlanKind::LateralJoin { left, right, join_type, condition: None } = node.kind() else { return None };
    let (list, source) = select_list(right.as_subquery()?)?;
    let input = match source.kind() {
        PlanKind::OneRowRelation => left.clone(),
        PlanKind::Generate(generate)
            if join_type.is_inner() && matches!(generate.child.kind(), PlanKind::OneRowRelation) =>
        {
            let generator = generate.generator.without_outer_references();
            PlanKind::Generate(Generate { generator, child: left.clone(), ..generate.clone() }).into()
        }
        _ => return None,
    };
    Some(input.project([Expr::columns(left.output()), list].concat()))
}

/// One select list that does the work of the projections at the top of a subquery, and the plan that it reads.
fn select_list(subquery: &Subquery) -> Option<(Vec<Expr>, &Plan)> {
    let mut source = Plan::of(subquery);
    let projections = std::iter::successors(Some(source), |plan| match plan.kind() {
        PlanKind::Project { child, .. } => Some(child),
        _ => None,
    });
    let reads_a_table =
        !matches!(projections.last()?.kind(), PlanKind::OneRowRelation | PlanKind::Generate(_));
    if reads_a_table
        || !subquery.join_condition.is_empty()
        || source.nodes().flat_map(Plan::subqueries).any(Subquery::is_correlated)
    {
        return None;
    }
    let mut list = Expr::columns(source.output());
    while let PlanKind::Project { list: lower, child } = source.kind() {
        if !source.is_same(Plan::of(subquery)) && !lower.iter().all(Expr::is_deterministic) {
            return None;
        }
        list = Substitution::of_aliases(lower).apply_to_list(&list);
        source = child;
    }
    Some((list.iter().map(Expr::without_outer_references).collect(), source))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_subquery_with_no_table_is_its_expression() {
        after(OptimizeOneRowRelationSubquery, "SELECT (SELECT a + 1) AS n FROM t")
            .has("Project [(a + 1) AS n] t");
    }

    #[test]
    fn one_that_may_give_no_row_stays() {
        after(OptimizeOneRowRelationSubquery, "SELECT (SELECT 1 WHERE a > 0) FROM t").is_unchanged();
    }
}
