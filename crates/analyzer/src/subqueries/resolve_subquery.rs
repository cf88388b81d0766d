//! Resolves the plan of each subquery, once the operator that holds it has resolved inputs.
//!
//! The plan is first resolved on its own. Only the names that are left over are looked for in the query around
//! it, so an inner column always hides an outer one. A subquery sees one level out, and no further.
//!
//! ```sql
//! SELECT id FROM range(5) AS o WHERE EXISTS (SELECT * FROM range(3) AS i WHERE i.id = o.id)
//! ```

use catalyst_expressions::{Expr, ExprKind, Subquery};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::Result;

use super::outer_references::{bind_outer_names, extract_outer_aggregates, outer_expressions};
use crate::Analyzer;
use crate::references::{aggregate_below, supply_missing_columns};
use crate::reshaping::GroupingColumns;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveSubquery;

impl Rule<Analyzer> for ResolveSubquery {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Subquery, |operator| {
            if !operator.children_are_resolved() {
                return Ok(None);
            }
            let resolve = |expr: &Expr| -> Result<Option<Expr>> {
                match expr.as_subquery() {
                    Some(subquery) if !Plan::of(subquery).is_resolved() => {
                        let resolved = with_stack(|| resolve_within(subquery, operator, analyzer))?;
                        Ok(Some(Expr::new(ExprKind::Subquery(resolved), expr.span())))
                    }
                    _ => Ok(None),
                }
            };
            let resolved =
                operator.try_map_expressions(|expr| expr.try_transform_up(Pattern::Subquery, resolve))?;
            // It may read a key of a `USING` join, which then has to be carried up to here.
            let hidden = || operator.children().into_iter().flat_map(Plan::hidden_output);
            let reads_hidden =
                resolved.missing_input().iter().any(|read| hidden().any(|key| key.id == read.id));
            Ok(Some(if reads_hidden { supply_missing_columns(&resolved) } else { resolved }))
        })
    }
}

fn resolve_within(subquery: &Subquery, operator: &Plan, analyzer: &Analyzer) -> Result<Subquery> {
    // In `HAVING`, a subquery can also aggregate the rows below the aggregate.
    let mut scopes = vec![operator.children()];
    if let PlanKind::Filter { child, .. }
    | PlanKind::UnresolvedHaving { child, .. }
    | PlanKind::Sort { child, .. } = operator.kind()
        && let Some(aggregate) = aggregate_below(child)
    {
        let rows = aggregate.children()[0];
        scopes.push([GroupingColumns::of(rows).map_or(rows, |sets| sets.input)].into_iter().collect());
    }

    let mut aggregates: Vec<Expr> =
        subquery.outer.iter().filter(|expr| expr.as_attribute().is_none()).cloned().collect();
    let mut plan = Plan::of(subquery).clone();
    loop {
        let alone = analyzer.resolve(&plan)?;
        plan =
            extract_outer_aggregates(&bind_outer_names(&alone, &scopes, analyzer.dialect)?, &mut aggregates);
        if plan == alone {
            return Ok(Subquery { outer: outer_expressions(&plan, &aggregates), ..subquery.with_plan(plan) });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_a_name_that_the_subquery_lacks_is_an_outer_reference() {
        let plan =
            operators("SELECT id FROM orders WHERE EXISTS (SELECT 1 FROM range(3) WHERE id = length(item))");
        assert_eq!(plan[1], "Filter exists [item]");
        assert_eq!(plan[3], "Filter (id = cast(length(outer(item)) as bigint))");
        assert_eq!(
            refusal("SELECT (SELECT (SELECT item)) FROM orders"),
            "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
        );
    }

    #[test]
    fn an_aggregate_of_outer_columns_is_the_outer_querys() {
        let plan = operators(
            "SELECT item FROM orders AS o GROUP BY item HAVING EXISTS (SELECT 1 FROM range(3) WHERE id = max(o.id))",
        );
        assert_eq!(plan[1], "Filter exists [max(id)]");
        assert_eq!(plan[3], "Filter (id = outer(max(id)))");
    }
}
