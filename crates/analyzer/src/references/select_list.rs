//! The part of `ResolveReferences` for a select list, whose items see the input and then the items before them.

use catalyst_expressions::{Attribute, Expr, ExprKind};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Dialect, Error, Result};

use super::names::{Scope, same_name};
use super::resolve_in;
use super::stars::expand_stars;
use crate::reshaping::is_generator;

/// `list` with its stars expanded and its names resolved.
pub(super) fn resolve_select_list(list: &[Expr], input: &Plan, dialect: Dialect) -> Result<Vec<Expr>> {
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
