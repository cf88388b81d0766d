//! The part of `ResolveReferences` for `GROUP BY`, whose keys see the input and then the aliases of the select list.

use std::borrow::Borrow;

use catalyst_expressions::{Body, Expr, ExprKind};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::settings::GROUP_BY_ALIASES;
use catalyst_types::{Result, bail};

use super::names::{as_name, has_column, is_word, same_name};
use super::resolve_in;
use crate::Analyzer;

/// The keys, as far as they can be resolved yet. Aliases and `ALL` wait until the whole of `list` is.
pub(super) fn resolve_grouping(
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
        let plain_items = list.iter().filter(|item| !calls_aggregate(item));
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
pub(super) fn calls_aggregate(item: &Expr) -> bool {
    let is_windowed = |part: &Expr| match part.kind() {
        ExprKind::Window(over) => !matches!(over.call.function.body, Body::Window(_)),
        _ => false,
    };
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

/// The expression that the select list calls `key`.
fn aliased_item(key: &Expr, list: &[Expr]) -> Result<Option<Expr>> {
    let Some([wanted]) = as_name(key) else { return Ok(None) };
    let is_called =
        |item: &&Expr| matches!(item.kind(), ExprKind::Alias { name, .. } if same_name(name, wanted));
    let Some(item) = list.iter().find(is_called) else { return Ok(None) };
    if item.contains(Pattern::AggregateCall) {
        bail!("GROUP_BY_AGGREGATE", "`{wanted}` is an aggregate, so rows cannot be grouped by it.");
    }
    Ok(Some(item.without_alias().clone()))
}

/// Whether the keys of `GROUP BY` or `ORDER BY` are the one word `ALL`, and no column has that name.
pub(super) fn is_all(keys: &[impl Borrow<Expr>], input: &Plan) -> bool {
    matches!(keys, [only] if is_word(only.borrow(), "all")) && !has_column(input, "all")
}
