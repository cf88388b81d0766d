//! Looking up a name such as `orders.address.city` among some columns.

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind, Name, lit};
use catalyst_logical::Plan;

use catalyst_tree::{Pattern, TreeNode, join};
use catalyst_types::text::quote_parts;
use catalyst_types::{Dialect, Result, bail};

use super::extract_value::extract;

/// Whether two names are the same in any letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_lowercase() == b.to_lowercase())
}

/// The parts of `expr`, if it is a name that is not resolved yet.
pub(crate) fn as_name(expr: &Expr) -> Option<&[Name]> {
    if let ExprKind::UnresolvedAttribute(parts) = expr.kind() { Some(parts) } else { None }
}

/// Whether `expr` is such a name, and is the one `word`.
pub(crate) fn is_word(expr: &Expr, word: &str) -> bool {
    matches!(as_name(expr), Some([only]) if same_name(only, word))
}

/// Whether `expr` is such a name, and starts with `word`, as `address.city` does with `address`.
pub(crate) fn starts_with_word(expr: &Expr, word: &str) -> bool {
    as_name(expr).is_some_and(|parts| same_name(&parts[0], word))
}

/// Whether `plan` gives a column with this name.
pub(super) fn has_column(plan: &Plan, name: &str) -> bool {
    plan.output().iter().any(|column| same_name(&column.name, name))
}

/// Whether `written` is the end of the column's qualifier, as `orders` and `default.orders` both are.
pub(super) fn is_qualified_by(column: &Attribute, written: &[Name]) -> bool {
    written.len() <= column.qualifier.len()
        && written.iter().rev().zip(column.qualifier.iter().rev()).all(|(a, b)| same_name(a, b))
}

/// Columns that names can refer to.
pub(super) struct Scope<'a> {
    pub columns: Vec<&'a Attribute>,
    pub dialect: Dialect,
}

impl Scope<'_> {
    /// Resolves the names in `expr` that are found here, and leaves the others as they are.
    pub fn resolve(&self, expr: &Expr) -> Result<Expr> {
        expr.try_transform_up(Pattern::UnresolvedAttribute, |node| {
            let resolved = match node.kind() {
                // This is Hive's name for `grouping_id()`.
                ExprKind::UnresolvedAttribute(parts) if is_word(node, "grouping__id") => {
                    let call = || ExprKind::Grouping { columns: Vec::new(), is_id: true }.into();
                    Ok(Some(self.lookup(parts)?.unwrap_or_else(call)))
                }
                ExprKind::UnresolvedAttribute(parts) => self.lookup(parts),
                ExprKind::DataFrameColumn { name, ids } => self.lookup_by_id(name, ids),
                // What was written is only for show, and is no child, but its names mean the same columns.
                ExprKind::Replaceable { written, .. } if !written.iter().all(Expr::is_resolved) => {
                    let mut kind = node.kind().clone();
                    if let ExprKind::Replaceable { written, .. } = &mut kind {
                        *written = written.iter().map(|arg| self.resolve(arg)).collect::<Result<_>>()?;
                    }
                    Ok(Some(kind.into()))
                }
                ExprKind::UnresolvedExtractValue { child, key }
                    if child.is_resolved() && key.is_resolved() =>
                {
                    extract(child, key, self.dialect).map(Some)
                }
                _ => Ok(None),
            };
            Ok(resolved.map_err(|error| error.at(node.span()))?.map(|resolved| resolved.at(node.span())))
        })
    }

    /// `a.b` is the column `b` of the table `a` if there is one, and else the field `b` of the column `a`.
    pub fn lookup(&self, parts: &[Name]) -> Result<Option<Expr>> {
        for qualifiers in (0..parts.len()).rev() {
            let (qualifier, name) = (&parts[..qualifiers], &parts[qualifiers]);
            let is_match =
                |column: &&&Attribute| same_name(&column.name, name) && is_qualified_by(column, qualifier);
            let matches: Vec<&Attribute> = self.columns.iter().filter(is_match).copied().collect();
            let Some(first) = matches.first() else { continue };
            if matches.iter().any(|other| other.id != first.id && !other.is_repeat) {
                let full_name = |column: &&Attribute| {
                    quote_parts(&[&column.qualifier[..], std::slice::from_ref(name)].concat())
                };
                bail!(
                    "AMBIGUOUS_REFERENCE",
                    "{} could be any of [{}].",
                    quote_parts(parts),
                    join(matches.iter().map(full_name), ", ")
                );
            }
            // The column takes the letter case that it was written in.
            let column = Expr::from(first.with_name(name.clone()));
            return parts[qualifiers + 1..]
                .iter()
                .try_fold(column, |outer, field| extract(&outer, &lit(&**field), self.dialect))
                .map(Some);
        }
        Ok(None)
    }

    /// The column as it is here, which matters above an outer join: it may have become nullable.
    fn lookup_by_id(&self, name: &Name, ids: &[ExprId]) -> Result<Option<Expr>> {
        let mut found = self.columns.iter().filter(|column| ids.contains(&column.id));
        let Some(first) = found.next() else { return Ok(None) };
        if found.any(|other| other.id != first.id) {
            bail!(
                "AMBIGUOUS_COLUMN_REFERENCE",
                "`{name}` could be of either side of a join of a DataFrame with itself. Give each side an alias."
            );
        }
        Ok(Some(first.with_name(name.clone()).into()))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_table_comes_before_a_struct_of_the_same_name() {
        assert_eq!(
            columns("SELECT t.x, t.t.x FROM (SELECT 1L AS x, named_struct('x', 'a') AS t) AS t"),
            "x: bigint, x: string"
        );
        assert_eq!(refusal("SELECT id FROM orders, range(1)"), "AMBIGUOUS_REFERENCE");
        assert_eq!(refusal("SELECT item.size FROM orders"), "INVALID_EXTRACT_BASE_FIELD_TYPE");
    }
}
