//! Turns the names of columns into references by id, and expands `*`.
//!
//! An operator's names are resolved once its inputs are, against their columns. Three clauses can see further:
//! `GROUP BY` sees the aliases of the select list, and `ORDER BY` and a `DataFrame`'s filter see the columns
//! that a select list dropped.
//!
//! ```sql
//! SELECT id % 2 AS parity FROM range(4) GROUP BY parity
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::settings::ORDINALS_FIRST_IN_SORT;
use catalyst_types::{Result, bail};

use super::group_by::{is_all, resolve_grouping};
use super::missing_columns::supply_missing_columns;
use super::select_list::resolve_select_list;
use super::stars::expand_star_arguments;
use super::visible_columns::{resolve_downwards, resolve_if_clear, resolve_in};
use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveReferences;

impl Rule<Analyzer> for ResolveReferences {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedAttribute | Pattern::Star, |operator| {
            if !operator.children_are_resolved() || must_wait(operator, analyzer) {
                return Ok(None);
            }
            let resolved = resolve_names(operator, analyzer)?;
            Ok(Some(match resolved.kind() {
                // Its columns are not known yet, so what it is missing is left for `ExtractGenerator` to supply.
                PlanKind::UnresolvedGenerate { .. } => resolved,
                _ => supply_missing_columns(&resolved),
            }))
        })
    }
}

fn resolve_names(operator: &Plan, analyzer: &Analyzer) -> Result<Plan> {
    let dialect = analyzer.dialect;
    match operator.kind() {
        PlanKind::Project { list, child } => {
            Ok(operator.with_select_list(resolve_select_list(list, child, dialect)?))
        }
        PlanKind::Aggregate { grouping, list, child } => {
            let has_star = list.iter().any(|item| matches!(item.kind(), ExprKind::Star(_)));
            if has_star && grouping.iter().any(|key| key.contains(Pattern::UnresolvedOrdinal)) {
                bail!(
                    "STAR_GROUP_BY_POS",
                    "A select list with a * has no fixed positions for GROUP BY to count."
                );
            }
            let list = resolve_select_list(list, child, dialect)?;
            let grouping = resolve_grouping(grouping, &list, child, analyzer)?;
            Ok(operator.replaced_by(PlanKind::Aggregate { grouping, list, child: child.clone() }))
        }
        PlanKind::Sort { order, global, child } if is_all(&operator.expressions(), child) => {
            let order = child.output().iter().map(|column| order[0].with_child(column.into())).collect();
            Ok(operator.replaced_by(PlanKind::Sort { order, global: *global, child: child.clone() }))
        }
        // A key that is ambiguous in the select list may still make sense below it.
        PlanKind::Sort { child, .. } => {
            let if_clear = |key: &Expr, level: &Plan| Ok(resolve_if_clear(key, level, dialect));
            operator.try_map_expressions(|key| resolve_downwards(key, child, dialect, if_clear))
        }
        PlanKind::Filter { child, .. } | PlanKind::RepartitionByExpression { child, .. } => {
            let at_level = |expr: &Expr, level: &Plan| resolve_in(expr, &[level], dialect);
            operator.try_map_expressions(|expr| {
                resolve_downwards(&expand_star_arguments(expr, child, dialect)?, child, dialect, at_level)
            })
        }
        PlanKind::UnresolvedGenerate { child, .. } => operator.try_map_expressions(|call| {
            resolve_in(&expand_star_arguments(call, child, dialect)?, &[child], dialect)
        }),
        _ => {
            let inputs = [&operator.children()[..], lateral_input(operator).as_slice()].concat();
            operator.try_map_expressions(|expr| resolve_in(expr, &inputs, dialect))
        }
    }
}

/// Whether another rule has to come first, although the operator's children are resolved.
fn must_wait(operator: &Plan, analyzer: &Analyzer) -> bool {
    match operator.kind() {
        PlanKind::Sort { .. } => waits_for_positions(operator, analyzer),
        // `ResolveAggregateFunctions` and `ResolveQualify` resolve these, since they look in other places first.
        PlanKind::UnresolvedHaving { .. } | PlanKind::UnresolvedQualify { .. } => true,
        // Until `DeduplicateRelations` has told the two sides apart, a name could get the wrong id.
        PlanKind::Join { left, right, .. } => !left.output_set().is_disjoint(right.output_set()),
        _ => lateral_input(operator).is_some_and(|right| !right.is_resolved()),
    }
}

/// The right side of a lateral join, which is a subquery and so no child.
fn lateral_input(operator: &Plan) -> Option<&Plan> {
    let PlanKind::LateralJoin { right, .. } = operator.kind() else { return None };
    right.as_subquery().map(Plan::of)
}

/// Positions count the select list as it was written, so they go before any name that would add to it.
pub(super) fn waits_for_positions(sort: &Plan, analyzer: &Analyzer) -> bool {
    sort.holds(Pattern::UnresolvedOrdinal) && analyzer.conf.get(&ORDINALS_FIRST_IN_SORT)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn group_by_prefers_a_column_to_an_alias() {
        assert_eq!(operators("SELECT -id AS n FROM orders GROUP BY n")[0], "Aggregate [-id], [-id AS n]");
        assert_eq!(operators("SELECT -id AS id FROM orders GROUP BY id")[0], "Aggregate [id], [-id AS id]");
        assert_eq!(
            operators("SELECT item, count(*) AS n FROM orders GROUP BY ALL")[0],
            "Aggregate [item], [item, count(1) AS n]"
        );
    }

    #[test]
    fn order_by_prefers_an_alias_to_a_column() {
        assert_eq!(
            operators("SELECT item AS id FROM orders ORDER BY id")[..2],
            ["Sort [id ASC NULLS FIRST], true", "Project [item AS id]"]
        );
    }
}
