//! Finding, adding, replacing and dropping columns.

use catalyst_analyzer::{resolve_in, same_name};
use catalyst_expressions::{Attribute, Expr, ExprKind, Name};
use catalyst_types::{DataType, Result, bail};

use crate::DataFrame;

/// The parts of a column's name, such as ``orders.`unit.price` ``. Unlike in SQL, only a dot needs backticks.
pub fn column_name_parts(name: &str) -> Result<Vec<Name>> {
    let (mut parts, mut rest) = (Vec::new(), name);
    loop {
        // A quoted part ends at the first dot that has an even number of backticks before it.
        let is_outside = |at: &usize| rest[..*at].matches('`').count().is_multiple_of(2);
        let dot = rest.match_indices('.').map(|(at, _)| at).find(is_outside);
        let written = &rest[..dot.unwrap_or(rest.len())];
        parts.push(match written.strip_prefix('`').and_then(|quoted| quoted.strip_suffix('`')) {
            Some(quoted) if !quoted.replace("``", "").contains('`') => quoted.replace("``", "`").into(),
            None if !written.contains('`') && (!written.is_empty() || name.is_empty()) => written.into(),
            _ => bail!(
                "INVALID_ATTRIBUTE_NAME_SYNTAX",
                "A dot or a backtick is out of place in the name {name}."
            ),
        });
        let Some(dot) = dot else { return Ok(parts) };
        rest = &rest[dot + 1..];
    }
}

/// An expression as an item of a select list, which the analyzer will name if it has no name.
pub fn select_item(expr: Expr) -> Expr {
    use ExprKind::*;
    match expr.kind() {
        Alias { .. } | MultiAlias { .. } | Attribute(_) | UnresolvedAttribute(_) | DataFrameColumn { .. } => {
            expr
        }
        Star(_) | StarExcept { .. } | StarLike { .. } => expr,
        _ => UnresolvedAlias(expr).into(),
    }
}

impl DataFrame {
    pub(crate) fn output(&self) -> &[Attribute] {
        self.query_execution().analyzed().output()
    }

    pub(super) fn cast(&self, value: impl Into<Expr>, to: &DataType) -> Expr {
        value.into().cast(to.clone(), self.dialect())
    }

    /// `expr`, with each name that is one of these columns resolved, and the others as they were.
    pub fn resolve(&self, expr: &Expr) -> Result<Expr> {
        resolve_in(expr, &[&self.rows()], self.dialect())
    }

    /// The column, or the field of one, that `name` must stand for.
    pub(super) fn column(&self, name: &str) -> Result<Expr> {
        let name = Expr::from(ExprKind::UnresolvedAttribute(column_name_parts(name)?));
        let found = self.resolve(&name)?;
        // The analyzer explains what is missing.
        if found.is_resolved() { Ok(found) } else { self.project(vec![name]).map(|_| found) }
    }

    /// The columns with these names, or all if there are none.
    pub(super) fn columns_or_all(&self, names: &[&str]) -> Result<Vec<Expr>> {
        if names.is_empty() {
            Ok(Expr::columns(self.output()))
        } else {
            names.iter().map(|name| self.column(name)).collect()
        }
    }

    /// Computes a column from each expression.
    pub fn project(&self, list: Vec<Expr>) -> Result<DataFrame> {
        self.derive(self.rows().project(list.into_iter().map(select_item).collect()))
    }

    /// Gives each column the value that `replace` has for it, if any.
    pub(super) fn replace_columns(&self, replace: impl Fn(&Attribute) -> Option<Expr>) -> Result<DataFrame> {
        let item =
            |column| replace(column).map_or_else(|| column.into(), |value| value.alias(column.name.clone()));
        self.project(self.output().iter().map(item).collect())
    }

    /// Adds columns, or replaces those that have these names.
    pub fn with_columns(&self, columns: &[(&str, Expr)]) -> Result<DataFrame> {
        let named = |(name, value): &(&str, Expr)| value.without_alias().alias(*name);
        let replacement = |old: &Attribute| columns.iter().find(|(name, _)| same_name(&old.name, name));
        let kept = self.output().iter().map(|old| replacement(old).map_or_else(|| old.into(), named));
        let is_new = |(name, _): &&(&str, Expr)| !self.output().iter().any(|old| same_name(&old.name, name));
        self.project(kept.chain(columns.iter().filter(is_new).map(named)).collect())
    }

    /// Applies each pair of an old name and a new one in turn. As in Spark, a name that no column has is passed over.
    pub fn with_columns_renamed(&self, renames: &[(&str, &str)]) -> Result<DataFrame> {
        let item = |column: &Attribute| {
            let rename = |name: Option<_>, &(old, new): &(&str, _)| {
                if same_name(name.unwrap_or(&*column.name), old) { Some(new) } else { name }
            };
            renames
                .iter()
                .fold(None, rename)
                .map_or_else(|| column.into(), |name| Expr::from(column).alias(name))
        };
        self.project(self.output().iter().map(item).collect())
    }

    /// Gives every column a new name.
    pub fn to_df(&self, names: &[&str]) -> Result<DataFrame> {
        let (count, given) = (self.output().len(), names.len());
        if count != given {
            bail!("ASSIGNMENT_ARITY_MISMATCH", "There are {count} columns, but {given} names.");
        }
        self.project(
            self.output().iter().zip(names).map(|(column, name)| Expr::from(column).alias(*name)).collect(),
        )
    }

    /// Leaves out these columns. As in Spark, whatever is no column here is passed over.
    pub fn drop_columns(&self, columns: &[Expr]) -> Result<DataFrame> {
        let dropped: Vec<_> = columns.iter().map(|column| self.resolve(column)).collect::<Result<_>>()?;
        let dropped: Vec<_> = dropped.iter().filter_map(|column| Some(column.as_attribute()?.id)).collect();
        self.project(Expr::columns(self.output().iter().filter(|column| !dropped.contains(&column.id))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dots_and_backticks_are_special_in_a_name() {
        let parts =
            |name| column_name_parts(name).map(|parts| parts.join("|")).map_err(|error| error.condition());
        assert_eq!(parts("unit price.sum(x)").as_deref(), Ok("unit price|sum(x)"));
        assert_eq!(parts("`a.b`.`it``s`").as_deref(), Ok("a.b|it`s"));
        for name in ["a..b", "a.", "`a", "a`b`", "`a`b"] {
            assert_eq!(parts(name), Err("INVALID_ATTRIBUTE_NAME_SYNTAX"), "{name}");
        }
    }
}
