//! Lets an item of a select list use the alias of an earlier one, by computing that one in a projection below.
//!
//! An aggregate is first split in two: it keeps the aggregate functions and the keys, and a projection above it
//! gets the rest.
//!
//! ```sql
//! SELECT id + 1 AS next, next * 2 FROM range(3)
//! ```

use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};
use indexmap::IndexMap;

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveLateralColumnAliasReference;

impl Rule<Analyzer> for ResolveLateralColumnAliasReference {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::LateralAlias, |operator| {
            let has = |pattern| operator.holds(pattern);
            if !operator.expressions_are_resolved() || !has(Pattern::LateralAlias) || has(Pattern::Grouping) {
                return Ok(None);
            }
            let is_in_window = |part: &Expr| {
                matches!(part.kind(), ExprKind::Window(_)) && part.contains(Pattern::LateralAlias)
            };
            if has(Pattern::WindowCall)
                && operator.expressions().into_iter().flat_map(Expr::nodes).any(is_in_window)
            {
                bail!(
                    "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW",
                    "A window function cannot use another item's alias."
                );
            }
            match operator.kind() {
                PlanKind::Project { list, child } if !has(Pattern::AggregateCall) => {
                    Ok(Some(push_down_aliases(list, child)))
                }
                PlanKind::Aggregate { grouping, list, .. } => {
                    split_aggregate(operator, grouping, list).map(Some)
                }
                _ => Ok(None),
            }
        })
    }
}

fn as_lateral(expr: &Expr) -> Option<&Attribute> {
    if let ExprKind::LateralAlias(column) = expr.kind() { Some(column) } else { None }
}

/// Moves down the items that others use and that use none themselves. The rest wait for the next pass.
fn push_down_aliases(list: &[Expr], child: &Plan) -> Plan {
    let used: AttributeSet = list.iter().flat_map(Expr::nodes).filter_map(as_lateral).collect();
    let moves = |item: &Expr| {
        item.to_attribute().filter(|column| used.contains(column) && !item.contains(Pattern::LateralAlias))
    };
    let below = child.extended(list.iter().filter(|item| moves(item).is_some()).cloned());
    let unwrap =
        |expr: &Expr| as_lateral(expr).filter(|column| below.output_set().contains(column)).map(Expr::from);
    let above = |item: &Expr| {
        moves(item).map_or_else(|| item.transform_up(Pattern::LateralAlias, unwrap), Expr::from)
    };
    below.project(list.iter().map(above).collect())
}

fn split_aggregate(aggregate: &Plan, grouping: &[Expr], list: &[Expr]) -> Result<Plan> {
    if grouping.iter().any(|key| key.contains(Pattern::LateralAlias)) {
        bail!(
            "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY",
            "GROUP BY cannot use an item that uses another item's alias."
        );
    }
    let mut computed: IndexMap<Expr, Expr> = IndexMap::new();
    let mut extract = |expr: &Expr| {
        let is_call = matches!(expr.kind(), ExprKind::Aggregate(_));
        if is_call && expr.contains(Pattern::LateralAlias) {
            bail!(
                "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
                "An aggregate function cannot use another item's alias."
            );
        }
        // A column that is no key stays in the aggregate too, where the final check reports it.
        if !is_call && expr.as_attribute().is_none() && !grouping.iter().any(|key| key.semantic_eq(expr)) {
            return Ok(None);
        }
        let named =
            || if expr.as_attribute().is_some() { expr.clone() } else { expr.alias(expr.column_name()) };
        let column = computed.entry(expr.canonical().clone()).or_insert_with(named).to_attribute();
        Ok(column.filter(|_| expr.as_attribute().is_none()).map(Expr::from))
    };
    let above =
        list.iter().map(|item| item.try_transform_down(Pattern::Any, &mut extract)).collect::<Result<_>>()?;
    Ok(aggregate.with_select_list(computed.into_values().collect()).project(above))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn an_earlier_alias_can_be_used_unless_a_column_hides_it() {
        assert_eq!(
            operators("SELECT -id AS a, -a AS b FROM orders")[..2],
            ["Project [a, -a AS b]", "Project [id, item, -id AS a]"]
        );
        assert_eq!(operators("SELECT -id AS id, -id AS b FROM orders")[0], "Project [-id AS id, -id AS b]");
        assert_eq!(
            columns("SELECT max(id) AS a, a / 2 AS b FROM orders HAVING min(id) > 0"),
            "a: bigint, b: double"
        );
        assert_eq!(refusal("SELECT -a AS b, id AS a FROM orders"), "UNRESOLVED_COLUMN.WITH_SUGGESTION");
    }
}
