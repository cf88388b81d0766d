//! `* EXCEPT (names)`, which leaves out columns, or fields of structs.

use catalyst_expressions::{Attribute, Expr, ExprKind, Name, lit};
use catalyst_functions::NAMED_STRUCT;
use catalyst_types::text::quote_parts;
use catalyst_types::{DataType, Dialect, Result, bail};

use super::names::Scope;

/// The `items` that a star expands to, less those in `except`. With a `replacement`, that takes their place.
pub(super) fn leave_out(
    items: &[Expr],
    except: &[Vec<Name>],
    replacement: Option<&Expr>,
    dialect: Dialect,
) -> Result<Vec<Expr>> {
    let columns: Vec<_> = items.iter().filter_map(Expr::to_attribute).collect();
    let scope = Scope { columns: columns.iter().collect(), dialect };
    let mut paths: Vec<Vec<usize>> = Vec::new();
    for name in except {
        let Some(mut part) = scope.lookup(name)? else {
            bail!(
                "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                "There is no column {} to leave out.",
                quote_parts(name)
            );
        };
        let mut path = Vec::new();
        while let ExprKind::GetStructField { child, ordinal, .. } = part.clone().kind() {
            path.insert(0, *ordinal);
            part = child.clone();
        }
        let Some(position) =
            columns.iter().position(|column| part.as_attribute().is_some_and(|own| own.id == column.id))
        else {
            bail!(
                "EXCEPT_NESTED_COLUMN_INVALID_TYPE",
                "{} is neither a column nor a field of a struct.",
                quote_parts(name)
            );
        };
        path.insert(0, position);
        if paths.iter().any(|other| other.starts_with(&path) || path.starts_with(other)) {
            bail!(
                "EXCEPT_OVERLAPPING_COLUMNS",
                "{} overlaps another name that is left out.",
                quote_parts(name)
            );
        }
        paths.push(path);
    }
    let paths: Vec<&[usize]> = paths.iter().map(Vec::as_slice).collect();
    let remainder = |(position, (item, column)): (usize, (&Expr, &Attribute))| {
        let value = item.without_alias();
        match without(value, position, &paths, dialect) {
            None => replacement.cloned(),
            Some(same) if same == *value => Some(item.clone()),
            Some(smaller) => Some(smaller.alias(column.name.clone())),
        }
    };
    Ok(items.iter().zip(&columns).enumerate().filter_map(remainder).collect())
}

/// What is left of the `value` at `position`, when the parts at `paths` are taken out.
fn without(value: &Expr, position: usize, paths: &[&[usize]], dialect: Dialect) -> Option<Expr> {
    let inside: Vec<&[usize]> = paths.iter().filter_map(|path| path.strip_prefix(&[position])).collect();
    match value.data_type() {
        _ if inside.is_empty() => Some(value.clone()),
        DataType::Struct(fields) if !inside[0].is_empty() => {
            let kept = fields.iter().enumerate().filter_map(|(ordinal, field)| {
                let part =
                    ExprKind::GetStructField { child: value.clone(), ordinal, name: field.name.clone() }
                        .into();
                Some([lit(&*field.name), without(&part, ordinal, &inside, dialect)?])
            });
            Some(NAMED_STRUCT.call(kept.flatten().collect(), dialect))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn columns_and_fields_can_be_left_out_once() {
        assert_eq!(
            columns("SELECT * EXCEPT (id, s.item) FROM (SELECT id, struct(id, item) AS s FROM orders)"),
            "s: struct<id:bigint>"
        );
        assert_eq!(refusal("SELECT * EXCEPT (id, ID) FROM orders"), "EXCEPT_OVERLAPPING_COLUMNS");
    }
}
