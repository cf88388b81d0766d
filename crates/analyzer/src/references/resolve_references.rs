//! Turns the names of columns into references by id, and expands `*`.
//!
//! An operator's names are resolved once its inputs are, against their columns. Three clauses can see further:
//! `GROUP BY` sees the aliases of the select list, and `ORDER BY` and a `DataFrame`'s filter see the columns
//! that a select list dropped.
//!
//! ```sql
//! SELECT id % 2 AS parity FROM range(4) GROUP BY parity
//! ```

use catalyst_expressions::{Attribute, Body, Expr, ExprKind, SortOrder};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::settings::{GROUP_BY_ALIASES, ORDINALS_FIRST_IN_SORT};
use catalyst_types::{Dialect, Error, Result, bail};

use super::aggregate_below;
use super::missing_columns::{key_columns, reachable_input, supply_missing_columns};
use super::names::{Scope, same_name};
use super::stars::{expand_star_arguments, expand_stars};
use crate::Analyzer;
use crate::analyzer::resolve_operators;
use crate::reshaping::is_generator;

pub(crate) struct ResolveReferences;

impl Rule<Analyzer> for ResolveReferences {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let dialect = analyzer.dialect;
        resolve_operators(plan, Pattern::UnresolvedAttribute | Pattern::Star, |operator| {
            if !operator.children_are_resolved() {
                return Ok(None);
            }
            let inputs = operator.children();
            let resolved = match operator.kind() {
                PlanKind::Project { list, child } => operator.replaced_by(PlanKind::Project {
                    list: resolve_select_list(list, child, dialect)?,
                    child: child.clone(),
                }),
                PlanKind::Aggregate { grouping, list, child } => {
                    if list.iter().any(|item| matches!(item.kind(), ExprKind::Star(_)))
                        && grouping.iter().any(|key| key.contains(Pattern::UnresolvedOrdinal))
                    {
                        bail!(
                            "STAR_GROUP_BY_POS",
                            "A select list with a * has no fixed positions for GROUP BY to count."
                        );
                    }
                    let list = resolve_select_list(list, child, dialect)?;
                    let grouping = resolve_grouping(grouping, &list, child, analyzer)?;
                    operator.replaced_by(PlanKind::Aggregate { grouping, list, child: child.clone() })
                }
                PlanKind::Sort { order, global, child }
                    if is_all(order.iter().map(|key| &key.child), child) =>
                {
                    let order = child
                        .output()
                        .iter()
                        .map(|column| order[0].with_child(column.into()))
                        .collect::<Vec<SortOrder>>();
                    operator.replaced_by(PlanKind::Sort { order, global: *global, child: child.clone() })
                }
                PlanKind::Sort { .. } if waits_for_positions(operator, analyzer) => return Ok(None),
                // A key that makes no sense of the select list, as when it is ambiguous there, may still make sense below it.
                PlanKind::Sort { child, .. } => operator.try_map_expressions(|key| {
                    resolve_downwards(key, child, dialect, |key, level| {
                        Ok(resolve_if_clear(key, level, dialect))
                    })
                })?,
                PlanKind::Filter { child, .. } | PlanKind::RepartitionByExpression { child, .. } => operator
                    .try_map_expressions(|expr| {
                        let expr = &expand_star_arguments(expr, child, dialect)?;
                        resolve_downwards(expr, child, dialect, |expr, level| {
                            resolve_in(expr, &[level], dialect)
                        })
                    })?,
                PlanKind::LateralJoin { left, right, .. } => match right.as_subquery().map(Plan::of) {
                    Some(right) if right.is_resolved() => {
                        operator.try_map_expressions(|expr| resolve_in(expr, &[left, right], dialect))?
                    }
                    _ => return Ok(None),
                },
                // Its columns are not known yet, so what it is missing is left for `ExtractGenerator` to supply.
                PlanKind::UnresolvedGenerate { child, .. } => {
                    let resolve = |call: &Expr| {
                        resolve_in(&expand_star_arguments(call, child, dialect)?, &inputs, dialect)
                    };
                    return operator.try_map_expressions(resolve).map(Some);
                }
                // `HAVING` prefers the columns below its aggregate, so `ResolveAggregateFunctions` resolves it.
                PlanKind::UnresolvedHaving { .. } | PlanKind::UnresolvedQualify { .. } => return Ok(None),
                // Until `DeduplicateRelations` has told the two sides apart, a name could get the wrong id.
                PlanKind::Join { left, right, .. } if !left.output_set().is_disjoint(right.output_set()) => {
                    return Ok(None);
                }
                _ => operator.try_map_expressions(|expr| resolve_in(expr, &inputs, dialect))?,
            };
            Ok(Some(supply_missing_columns(&resolved)))
        })
    }
}

/// Resolves names against the columns of `inputs`, and then against those that they hide.
pub fn resolve_in(expr: &Expr, inputs: &[&Plan], dialect: Dialect) -> Result<Expr> {
    if !expr.contains(Pattern::UnresolvedAttribute) {
        return Ok(expr.clone());
    }
    let expr =
        Scope { columns: inputs.iter().flat_map(|input| input.output()).collect(), dialect }.resolve(expr)?;
    if !expr.contains(Pattern::UnresolvedAttribute) {
        return Ok(expr);
    }
    // A hidden column must be written with its table.
    let is_bare = |column: &Attribute| {
        expr.nodes().any(|part| matches!(part.kind(), ExprKind::UnresolvedAttribute(parts) if same_name(&parts[0], &column.name) && !column.qualifier.contains(&parts[0])))
    };
    let hidden: Vec<Attribute> =
        inputs.iter().flat_map(|input| input.hidden_output()).filter(|column| !is_bare(column)).collect();
    Scope { columns: hidden.iter().collect(), dialect }.resolve(&expr)
}

/// `expr` with its names resolved against `input`, or as it was if that would be a mistake.
pub(super) fn resolve_if_clear(expr: &Expr, input: &Plan, dialect: Dialect) -> Expr {
    resolve_in(expr, &[input], dialect).unwrap_or_else(|_| expr.clone())
}

/// Positions count the select list as it was written, so they go before any name that would add to it.
pub(super) fn waits_for_positions(sort: &Plan, analyzer: &Analyzer) -> bool {
    sort.expressions().iter().any(|key| key.contains(Pattern::UnresolvedOrdinal))
        && analyzer.conf.get(&ORDINALS_FIRST_IN_SORT)
}

/// Resolves names against the columns of `input`, and then against those that the operators below it dropped.
pub(super) fn resolve_downwards(
    expr: &Expr,
    input: &Plan,
    dialect: Dialect,
    resolve: impl Fn(&Expr, &Plan) -> Result<Expr>,
) -> Result<Expr> {
    let mut expr = expr.clone();
    for level in std::iter::successors(Some(input), |level| reachable_input(level)) {
        expr = resolve(&expr, level)?;
        // Directly above an aggregate, `ResolveAggregateFunctions` finds more than its keys.
        if aggregate_below(input).is_none() {
            expr = Scope { columns: key_columns(level).iter().collect(), dialect }.resolve(&expr)?;
        }
    }
    Ok(expr)
}

fn resolve_select_list(list: &[Expr], input: &Plan, dialect: Dialect) -> Result<Vec<Expr>> {
    let mut resolved: Vec<Expr> = Vec::new();
    for item in expand_stars(list, input, dialect)? {
        let mut named = resolve_in(&item, &[input], dialect)?;
        if named.contains(Pattern::UnresolvedAttribute) {
            named = resolve_earlier_aliases(&named, &resolved, dialect)?;
        }
        resolved.push(name_select_item(&item, named));
    }
    Ok(resolved)
}

/// A name that no input column has may be the alias of an `earlier` item.
fn resolve_earlier_aliases(item: &Expr, earlier: &[Expr], dialect: Dialect) -> Result<Expr> {
    // An item that only repeats an alias is no second one, and a generator's columns come from below.
    let is_new = |item: &Expr| match (item.kind(), item.without_alias().kind()) {
        (ExprKind::Alias { name, .. }, ExprKind::LateralAlias(repeated)) => !same_name(name, &repeated.name),
        (ExprKind::Alias { child, .. }, _) => !is_generator(child),
        _ => false,
    };
    let aliases = earlier.iter().filter(|item| item.is_resolved() && is_new(item));
    let aliases: Vec<Attribute> = aliases.filter_map(Expr::to_attribute).collect();
    let found = Scope { columns: aliases.iter().collect(), dialect }.resolve(item).map_err(|error| {
        match error.condition() {
            "AMBIGUOUS_REFERENCE" => {
                Error::new("AMBIGUOUS_LATERAL_COLUMN_ALIAS", error.message()).at(item.span())
            }
            _ => error,
        }
    })?;
    let is_alias = |column: &Attribute| aliases.iter().any(|alias| alias.id == column.id);
    Ok(found
        .replace_attributes(|column| is_alias(column).then(|| ExprKind::LateralAlias(column.clone()).into())))
}

/// An item that was written as a name keeps the last part of it: `address.city` is a column called `city`.
pub(crate) fn name_select_item(written: &Expr, resolved: Expr) -> Expr {
    match (written.kind(), resolved.kind()) {
        (_, ExprKind::UnresolvedAttribute(_) | ExprKind::Attribute(_)) => resolved,
        (ExprKind::UnresolvedAttribute(parts), _) => resolved.alias(parts[parts.len() - 1].clone()),
        _ => resolved,
    }
}

fn resolve_grouping(
    grouping: &[Expr],
    list: &[Expr],
    input: &Plan,
    analyzer: &Analyzer,
) -> Result<Vec<Expr>> {
    let mut keys: Vec<Expr> =
        grouping.iter().map(|key| resolve_in(key, &[input], analyzer.dialect)).collect::<Result<_>>()?;
    if !list.iter().all(Expr::is_resolved) || keys.iter().all(Expr::is_resolved) {
        return Ok(keys);
    }
    if analyzer.conf.get(&GROUP_BY_ALIASES) {
        keys = keys
            .iter()
            .map(|key| key.try_transform_up(Pattern::UnresolvedAttribute, |name| aliased_item(name, list)))
            .collect::<Result<_>>()?;
    }
    if is_all(&keys, input) {
        let plain_items = list.iter().filter(|item| !aggregates(item));
        keys = plain_items.map(|item| item.without_alias().clone()).collect();
        if keys.is_empty() && list.iter().any(reads_single_rows) {
            bail!(
                "UNRESOLVED_ALL_IN_GROUP_BY",
                "GROUP BY ALL cannot tell the keys of an item that mixes columns with aggregates. List them."
            );
        }
    }
    Ok(keys)
}

/// Whether `item` calls an aggregate function, over the group or over a window.
pub(super) fn aggregates(item: &Expr) -> bool {
    let is_windowed = |part: &Expr| matches!(part.kind(), ExprKind::Window(over) if !matches!(over.call.function.body, Body::Window(_)));
    item.contains(Pattern::AggregateCall)
        || (item.contains(Pattern::WindowCall) && item.nodes().any(is_windowed))
}

/// Whether `expr` reads a column outside any aggregate function.
fn reads_single_rows(expr: &Expr) -> bool {
    match expr.kind() {
        ExprKind::Aggregate(_) => false,
        ExprKind::Attribute(_) => true,
        _ => with_stack(|| expr.children().into_iter().any(reads_single_rows)),
    }
}

/// The expression that the select list calls `name`.
fn aliased_item(name: &Expr, list: &[Expr]) -> Result<Option<Expr>> {
    let ExprKind::UnresolvedAttribute(parts) = name.kind() else { return Ok(None) };
    let is_called = |item: &&Expr| matches!((item.kind(), &parts[..]), (ExprKind::Alias { name, .. }, [part]) if same_name(name, part));
    let Some(item) = list.iter().find(is_called) else { return Ok(None) };
    if item.contains(Pattern::AggregateCall) {
        bail!("GROUP_BY_AGGREGATE", "`{}` is an aggregate, so rows cannot be grouped by it.", parts[0]);
    }
    Ok(Some(item.without_alias().clone()))
}

/// Whether the keys are the one word `ALL`, and no column has that name.
fn is_all<'a>(keys: impl IntoIterator<Item = &'a Expr>, input: &Plan) -> bool {
    let is_the_word = |key: &Expr| matches!(key.kind(), ExprKind::UnresolvedAttribute(parts) if parts.len() == 1 && same_name(&parts[0], "all"));
    let mut keys = keys.into_iter();
    keys.next().is_some_and(is_the_word)
        && keys.next().is_none()
        && !input.output().iter().any(|column| same_name(&column.name, "all"))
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
