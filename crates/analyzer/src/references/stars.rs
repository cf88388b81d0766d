//! Expands `*` and `name.*` into columns.

use catalyst_catalog::Functions;
use catalyst_expressions::{Attribute, Expr, ExprKind, Name, lit};
use catalyst_functions::{RLIKE, STRUCT, struct_of};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::text::quote_parts;
use catalyst_types::{DataType, Dialect, Error, Result, Switch, Value, bail};

use super::names::{Scope, is_qualified_by};
use super::star_except::leave_out;

/// A select list with no stars, whether they were items or the arguments of functions.
pub(super) fn expand_stars(list: &[Expr], input: &Plan, dialect: Dialect) -> Result<Vec<Expr>> {
    let mut expanded = Vec::new();
    for item in list {
        match item.kind() {
            ExprKind::Star(target) => {
                // A table that is not here may be one of an outer query.
                let columns = find(target, input, dialect).map_err(|error| error.at(item.span()))?;
                expanded.extend(columns.unwrap_or_else(|| vec![item.clone()]))
            }
            ExprKind::StarExcept { target, except, replacement } => {
                let Some(columns) = find(target, input, dialect)? else {
                    expanded.push(item.clone());
                    continue;
                };
                let remaining = leave_out(&columns, except, replacement.as_ref(), dialect);
                expanded.extend(remaining.map_err(|error| error.at(item.span()))?);
            }
            ExprKind::StarLike { target, pattern } => {
                let whole_name = lit(format!(r"(?i)\A(?:{pattern})\z").as_str());
                for column in input.output().iter().filter(|column| is_qualified_by(column, target)) {
                    let test = RLIKE.call(vec![lit(&*column.name), whole_name.clone()], dialect);
                    if test.eval(&[]).map_err(|error| error.at(item.span()))? == Value::Boolean(true) {
                        expanded.push(column.into());
                    }
                }
            }
            _ => expanded.push(expand_star_arguments(item, input, dialect)?),
        }
    }
    Ok(expanded)
}

/// `expr`, with each star among a function's arguments replaced by its columns.
pub(super) fn expand_star_arguments(expr: &Expr, input: &Plan, dialect: Dialect) -> Result<Expr> {
    expr.try_transform_down(Pattern::Star, |call| expand_arguments(call, input, dialect))
}

fn expand_arguments(call: &Expr, input: &Plan, dialect: Dialect) -> Result<Option<Expr>> {
    if let Some(fields) = call.as_call(&STRUCT) {
        // Names and values alternate, and the names follow from the values.
        let values: Vec<Expr> = fields.iter().skip(1).step_by(2).cloned().collect();
        return Ok(Some(struct_of(expand_stars(&values, input, dialect)?, dialect).at(call.span())));
    }
    let mut kind = call.kind().clone();
    if let ExprKind::In { list, .. } = &mut kind {
        *list = expand_stars(list, input, dialect)?;
        return Ok(Some(Expr::new(kind, call.span())));
    }
    let ExprKind::UnresolvedFunction { name, args, distinct, .. } = &mut kind else { return Ok(None) };
    let is_count = Functions::bare_name(name).is_some_and(|name| name.eq_ignore_ascii_case("count"));
    *args = match args.iter().map(Expr::kind).collect::<Vec<_>>()[..] {
        [ExprKind::Star(target)] if is_count && target.is_empty() && !*distinct => vec![lit(1)],
        [ExprKind::Star(target)]
            if is_count && target.len() == 1 && !dialect.has(Switch::CountOfTableStar) =>
        {
            bail!(
                "INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
                "count(table.*) is unclear. Write count(*), or list the columns."
            )
        }
        _ => expand_stars(args, input, dialect)?,
    };
    Ok(Some(Expr::new(kind, call.span())))
}

pub(crate) fn no_such_target(target: &[Name]) -> Error {
    Error::new(
        "CANNOT_RESOLVE_STAR_EXPAND",
        format!("{} is neither a table nor a column here.", quote_parts(target)),
    )
}

/// A subquery's select list, with each `t.*` that names a table or a struct of `outer` replaced by outer references.
pub(crate) fn expand_outer_stars(list: Vec<Expr>, outer: &Plan, dialect: Dialect) -> Result<Vec<Expr>> {
    let mut expanded = Vec::new();
    for item in list {
        let own = item.references();
        let as_outer = |column: &Attribute| {
            (!own.contains(column)).then(|| ExprKind::OuterReference(column.clone()).into())
        };
        for found in expand_stars(std::slice::from_ref(&item), outer, dialect)? {
            let reference = found.replace_attributes(as_outer);
            expanded.push(match found.as_attribute() {
                Some(column) if reference != found => reference.alias(column.name.clone()),
                _ => reference,
            });
        }
    }
    Ok(expanded)
}

/// The columns of the table, or the fields of the struct, that `target` names.
fn find(target: &[Name], input: &Plan, dialect: Dialect) -> Result<Option<Vec<Expr>>> {
    // `t.*` includes the key of a `USING` join that a plain `*` leaves out.
    let hidden = if target.is_empty() { Vec::new() } else { input.hidden_output() };
    let columns: Vec<&Attribute> =
        hidden.iter().chain(input.output()).filter(|column| is_qualified_by(column, target)).collect();
    if target.is_empty() || !columns.is_empty() {
        return Ok(Some(Expr::columns(columns)));
    }
    let Some(record) = (Scope { columns: input.output().iter().collect(), dialect }).lookup(target)? else {
        return Ok(None);
    };
    let DataType::Struct(fields) = record.data_type() else {
        bail!(
            "CANNOT_RESOLVE_STAR_EXPAND",
            "{} is {}, but only a struct has fields to expand.",
            quote_parts(target),
            record.data_type().sql()
        );
    };
    let field = |(ordinal, name): (usize, Name)| {
        Expr::from(ExprKind::GetStructField { child: record.clone(), ordinal, name: name.clone() })
            .alias(name)
    };
    Ok(Some(fields.iter().map(|field| field.name.clone()).enumerate().map(field).collect()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_star_expands_a_table_a_struct_or_arguments() {
        assert_eq!(
            columns("SELECT r.*, s.* FROM range(1) AS r, (SELECT named_struct('a', 1) AS s)"),
            "id: bigint, a: int"
        );
        assert_eq!(columns("SELECT array(*) FROM VALUES (1, 2)"), "array(col1, col2): array<int>");
        assert_eq!(refusal("SELECT nope.* FROM orders"), "CANNOT_RESOLVE_STAR_EXPAND");
    }
}
