//! Resolves `HAVING`, and an `ORDER BY` over an aggregate.
//!
//! Both sit above the aggregate, but may use aggregate functions and grouping keys, which only the aggregate
//! can compute. Each of those is found in its select list or added to it, and a projection on top drops the
//! additions again.
//!
//! ```sql
//! SELECT id % 2 FROM range(5) GROUP BY id % 2 HAVING count(*) > 2
//! ```

use catalyst_expressions::{Expr, ExprKind, Subquery};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};
use hashbrown::HashMap;

use super::missing_columns::{reachable_input, supply_missing_columns};
use super::names::Scope;
use super::resolve_references::waits_for_positions;
use super::visible_columns::{resolve_if_clear, resolve_in};
use crate::Analyzer;
use crate::reshaping::GroupingColumns;
use crate::subqueries::outer_expressions;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveAggregateFunctions;

impl Rule<Analyzer> for ResolveAggregateFunctions {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Aggregate | Pattern::UnresolvedHaving, |operator| {
            if operator.is_resolved()
                || !(operator.children_are_resolved() || is_about_to_be_split_off(operator))
            {
                return Ok(None);
            }
            let operator = match operator.kind() {
                PlanKind::UnresolvedHaving { condition, .. } if condition.contains(Pattern::WindowCall) => {
                    bail!(
                        "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE",
                        "HAVING comes before any window. Use QUALIFY."
                    )
                }
                PlanKind::UnresolvedHaving { condition, child } => operator
                    .replaced_by(PlanKind::Filter { condition: condition.clone(), child: child.clone() }),
                PlanKind::Sort { .. } if waits_for_positions(operator, analyzer) => return Ok(None),
                // Unlike `HAVING`, it prefers the names in the select list.
                PlanKind::Sort { child, .. } => {
                    operator.map_expressions(|key| resolve_if_clear(key, child, analyzer.dialect))
                }
                PlanKind::Filter { .. } => operator.clone(),
                _ => return Ok(None),
            };
            Ok(Some(push_into_aggregate(&operator, analyzer)?.unwrap_or(operator)))
        })
    }
}

/// Whether the aggregate below `clause` is unresolved only because of the lateral aliases in its select list. The clause
/// must reach it now, before `ResolveLateralColumnAliasReference` puts a projection between them.
fn is_about_to_be_split_off(clause: &Plan) -> bool {
    let will_split =
        |aggregate: &Plan| aggregate.expressions_are_resolved() && aggregate.holds(Pattern::LateralAlias);
    match clause.kind() {
        PlanKind::UnresolvedHaving { child, .. } => will_split(child),
        PlanKind::Sort { child, .. } => {
            child.expressions_are_resolved() && aggregate_below(child).is_some_and(will_split)
        }
        _ => false,
    }
}

/// The aggregate that a clause over `input` belongs to. An `ORDER BY` may have a `HAVING` in between.
pub(crate) fn aggregate_below(input: &Plan) -> Option<&Plan> {
    let below = if let PlanKind::Filter { child, .. } = input.kind() { child } else { input };
    matches!(below.kind(), PlanKind::Aggregate { .. }).then_some(below)
}

fn push_into_aggregate(operator: &Plan, analyzer: &Analyzer) -> Result<Option<Plan>> {
    let input = operator.children()[0];
    let Some(aggregate) = aggregate_below(input) else { return read_grouping_id(operator, analyzer) };
    let PlanKind::Aggregate { grouping, list, child } = aggregate.kind() else { return Ok(None) };
    // A subquery may yet turn out to need something from the aggregate, which must then still be directly below.
    if operator.subqueries().any(|subquery| !Plan::of(subquery).is_resolved()) {
        return Ok(None);
    }
    let mut computed =
        Computed { grouping, list: list.clone(), rows: child, sets: GroupingColumns::of(child), analyzer };
    let operator = operator.try_map_expressions(|expr| {
        computed.refer_to(expr).map(|expr| resolve_if_clear(&expr, aggregate, analyzer.dialect))
    })?;
    if computed.list.len() == list.len() {
        return Ok(Some(operator));
    }
    let widened =
        PlanKind::Aggregate { grouping: grouping.clone(), list: computed.list, child: child.clone() };
    let widened = supply_missing_columns(&aggregate.replaced_by(widened));
    let input = if input.is_same(aggregate) { widened } else { input.with_child(widened) };
    Ok(Some(operator.with_child(input).project(Expr::columns(aggregate.output()))))
}

/// Resolves `grouping()` in a clause that projections or windows have come to separate from its aggregate.
fn read_grouping_id(clause: &Plan, analyzer: &Analyzer) -> Result<Option<Plan>> {
    let lowest = std::iter::successors(Some(clause), |level| reachable_input(level)).last();
    let aggregate = lowest.filter(|plan| matches!(plan.kind(), PlanKind::Aggregate { .. }));
    let Some(sets) = aggregate.and_then(|aggregate| GroupingColumns::of(aggregate.children()[0])) else {
        return Ok(None);
    };
    let rewrite = |call: &Expr| {
        let is_ready = matches!(call.kind(), ExprKind::Grouping { .. }) && call.is_resolved();
        is_ready.then(|| sets.rewrite(call, analyzer.dialect)).transpose()
    };
    let clause = clause.try_map_expressions(|expr| expr.try_transform_up(Pattern::Grouping, rewrite))?;
    Ok(Some(supply_missing_columns(&clause)))
}

/// Whether `expr` calls an aggregate function, or a function that stands for one.
fn is_aggregate_call(expr: &Expr) -> bool {
    match expr.kind() {
        ExprKind::Replaceable { replacement, written, .. } => {
            replacement.contains(Pattern::AggregateCall)
                && !written.iter().any(|arg| arg.contains(Pattern::AggregateCall))
        }
        kind => matches!(kind, ExprKind::Aggregate(_)),
    }
}

/// What an aggregate computes, and could be made to.
struct Computed<'a> {
    grouping: &'a [Expr],
    list: Vec<Expr>,
    /// The aggregate's input.
    rows: &'a Plan,
    /// Set if the aggregate has grouping sets.
    sets: Option<GroupingColumns<'a>>,
    analyzer: &'a Analyzer,
}

impl Computed<'_> {
    /// Replaces the largest parts of `expr` that the aggregate can compute with references to its columns.
    fn refer_to(&mut self, expr: &Expr) -> Result<Expr> {
        if matches!(expr.kind(), ExprKind::UnresolvedOrdinal(_)) {
            return Ok(expr.clone());
        }
        if let Some(subquery) = expr.as_subquery().filter(|subquery| subquery.is_correlated()) {
            return self.refer_from(subquery);
        }
        let Some(mut part) = self.over_input_rows(expr)? else { return self.refer_to_parts(expr) };
        if let Some(sets) = &self.sets {
            let is_grouping = matches!(part.kind(), ExprKind::Grouping { .. });
            part = sets.rewrite(&part, self.analyzer.dialect)?;
            if is_grouping {
                return self.refer_to(&part);
            }
        }
        let listed = || self.list.iter().filter(|item| item.without_alias().semantic_eq(&part));
        let item = listed().find(|item| item.as_attribute().is_some()).or_else(|| listed().next());
        if let Some(column) = item.and_then(Expr::to_attribute) {
            return Ok(column.into());
        }
        if !is_aggregate_call(&part) && !self.grouping.iter().any(|key| key.semantic_eq(&part)) {
            // A name such as `address.city` has parts only once it is resolved.
            let is_field_of_key = matches!(expr.kind(), ExprKind::UnresolvedAttribute(_))
                && part.nodes().any(|node| self.grouping.iter().any(|key| key.semantic_eq(node)));
            return self.refer_to_parts(if is_field_of_key { &part } else { expr });
        }
        let item = if part.as_attribute().is_some() { part } else { part.alias(part.column_name()) };
        self.list.push(item.clone());
        Ok(item.to_attribute().map_or(item, Expr::from))
    }

    /// Points a subquery's outer references at the aggregate's columns.
    fn refer_from(&mut self, subquery: &Subquery) -> Result<Expr> {
        let mut columns = HashMap::new();
        for outer in &subquery.outer {
            let old = outer.to_attribute();
            let new = self.refer_to(outer.without_alias())?.to_attribute();
            columns.extend(old.map(|old| old.id).zip(new));
        }
        let plan =
            Plan::of(subquery).transform_expressions_up(Pattern::OuterReference, |expr| match expr.kind() {
                ExprKind::OuterReference(old) => {
                    Some(ExprKind::OuterReference(columns.get(&old.id)?.clone()).into())
                }
                _ => None,
            });
        Ok(Subquery { outer: outer_expressions(&plan, &[]), ..subquery.with_plan(plan) }.into())
    }

    fn refer_to_parts(&mut self, expr: &Expr) -> Result<Expr> {
        // A function may need a constant argument to stay one, even if the select list holds the same constant.
        let is_call = matches!(expr.kind(), ExprKind::UnresolvedFunction { .. } | ExprKind::Call { .. });
        expr.try_map_children(|child| {
            if is_call && child.is_foldable() { Ok(child.clone()) } else { self.refer_to(child) }
        })
    }

    /// What `expr` would mean in the aggregate's own select list, if anything.
    fn over_input_rows(&self, expr: &Expr) -> Result<Option<Expr>> {
        let source = self.sets.as_ref().map_or(self.rows, |sets| sets.input);
        // A name that is ambiguous down there may still be the name of one of the aggregate's columns.
        let Ok(named) = resolve_in(expr, &[source], self.analyzer.dialect) else { return Ok(None) };
        // A key of grouping sets is a column, which is named after its expression.
        let keys = self.sets.iter().flat_map(|sets| sets.added).collect();
        let named = Scope { columns: keys, dialect: self.analyzer.dialect }.resolve(&named)?;
        // A subscript or a field may still be waiting for its function, which the trial below finds.
        let is_name = |part: &Expr| {
            matches!(part.kind(), ExprKind::UnresolvedAttribute(_) | ExprKind::DataFrameColumn { .. })
        };
        if named.contains(Pattern::WindowCall | Pattern::Generator) || named.nodes().any(is_name) {
            return Ok(None);
        }
        // Its functions and casts are found by analyzing it as the one item of a trial aggregate.
        let columns = [self.rows.output(), &self.rows.hidden_output()].concat();
        let trial = self
            .analyzer
            .resolve(&Plan::local(&columns, Vec::new()).aggregate(Vec::new(), vec![named.alias("")]))?;
        let is_valid = trial.expressions_are_resolved() && trial.missing_input().is_empty();
        Ok(is_valid.then(|| trial.expressions()[0].without_alias().clone()))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn what_the_select_list_lacks_is_added_and_dropped_again() {
        let plan = operators("SELECT item FROM orders GROUP BY item HAVING max(id) > 1L");
        assert_eq!(
            plan[..3],
            ["Project [item]", "Filter (max(id) > 1)", "Aggregate [item], [item, max(id) AS max(id)]"]
        );
        let plan = operators("SELECT max(id) AS top FROM orders GROUP BY item ORDER BY max(id)");
        assert_eq!(plan[0], "Sort [top ASC NULLS FIRST], true");
    }

    #[test]
    fn an_aggregate_may_take_a_part_of_a_call() {
        let plan = operators("SELECT id FROM orders GROUP BY id HAVING max(array(item)[0]) > 'a'");
        assert_eq!(plan[0], "Project [id]");
    }

    #[test]
    fn having_prefers_a_grouping_key_to_an_alias() {
        assert_eq!(
            operators("SELECT -id AS id FROM orders GROUP BY id HAVING id > 1L")[2],
            "Aggregate [id], [-id AS id, id]"
        );
        assert_eq!(
            operators("SELECT -id AS id FROM orders GROUP BY -id HAVING id > 1L")[0],
            "Filter (id > 1)"
        );
        assert_eq!(
            refusal("SELECT item FROM orders GROUP BY item HAVING id > 1"),
            "UNRESOLVED_COLUMN.WITH_SUGGESTION"
        );
    }
}
