//! Names that were not found, and types that do not fit.

use catalyst_expressions::{Attribute, Expr, ExprKind, Name};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{TreeNode, join};
use catalyst_types::text::quote_parts;
use catalyst_types::{Error, Result};

use crate::Analyzer;
use crate::references::{no_such_target, same_name};
use crate::reshaping::is_generator;

/// Words that Spark reads as a call or a special column, if no column has that name.
const BARE_FUNCTIONS: [&str; 2] = ["current_time", "_metadata"];

pub(super) fn check(operator: &Plan, analyzer: &Analyzer) -> Result<()> {
    // The select list goes first, since `GROUP BY` may be waiting for one of its aliases.
    let list = if let PlanKind::Aggregate { list, .. } = operator.kind() { &list[..] } else { &[] };
    let unresolved = list.iter().chain(operator.expressions()).filter(|expr| !expr.is_resolved());
    // A generator that has no name yet goes last, since it is only waiting for the other items.
    let is_waiting =
        |expr: &&Expr| expr.children().iter().any(|child| is_generator(child) && child.is_resolved());
    unresolved.min_by_key(is_waiting).map_or(Ok(()), |expr| Err(explain(expr, operator, analyzer)))
}

/// Goes down to the innermost part of `expr` that is unresolved, and says what is wrong with it.
fn explain(mut expr: &Expr, operator: &Plan, analyzer: &Analyzer) -> Error {
    while let Some(child) = expr.children().into_iter().find(|child| !child.is_resolved()) {
        // The mistake may be in an aggregate function, whose arguments come from below the aggregate.
        if matches!(expr.kind(), ExprKind::UnresolvedFunction { .. })
            && let Some(error) = below_aggregate(expr, operator, analyzer)
        {
            return error;
        }
        expr = child;
    }
    let error = match (expr.kind(), expr.kind().check_types()) {
        (ExprKind::UnresolvedAttribute(name), _) => unknown_column(name, operator),
        (ExprKind::DataFrameColumn { name, .. }, _) => Error::new(
            "CANNOT_RESOLVE_DATAFRAME_COLUMN",
            format!(
                "`{name}` is taken from a DataFrame that has no such column, or whose column does not get this far."
            ),
        ),
        (ExprKind::UnresolvedLambdaVariable { .. }, _) => Error::new(
            "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
            "A lambda cannot be used here.",
        ),
        (ExprKind::MultiAlias { .. }, _) => {
            Error::new("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator can be given several names.")
        }
        (ExprKind::UnresolvedOrdinal(_), _) => {
            Error::new("STAR_GROUP_BY_POS", "A position cannot be used here.")
        }
        (ExprKind::Star(target) | ExprKind::StarExcept { target, .. }, _)
            if !target.is_empty() && operator.is_select_list() =>
        {
            no_such_target(target)
        }
        (ExprKind::Star(_) | ExprKind::StarExcept { .. } | ExprKind::StarLike { .. }, _) => Error::new(
            "INVALID_USAGE_OF_STAR_OR_REGEX",
            "A * can stand only in a select list, or as a function's arguments there.",
        ),
        (_, Some(Err(_))) if operator.is_select_list() && expr.children().into_iter().any(is_generator) => {
            Error::new(
                "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
                "A generator must be a whole item of the select list.",
            )
        }
        (_, Some(Err(mismatch))) => mismatch.context(format!("Cannot resolve \"{}\"", expr.column_name())),
        _ => Error::internal(format!("The analyzer could not resolve {expr}.")),
    };
    error.at(expr.span())
}

/// What is wrong with `call` as an item of the aggregate under `operator`, if there is such an aggregate.
fn below_aggregate(call: &Expr, operator: &Plan, analyzer: &Analyzer) -> Option<Error> {
    let (PlanKind::Filter { child, .. } | PlanKind::Sort { child, .. }) = operator.kind() else {
        return None;
    };
    let PlanKind::Aggregate { grouping, child: rows, .. } = child.kind() else { return None };
    let trial = analyzer.resolve(&rows.aggregate(grouping.clone(), vec![call.alias("")])).ok()?;
    check(&trial, analyzer).err()
}

fn unknown_column(name: &[Name], operator: &Plan) -> Error {
    if BARE_FUNCTIONS.iter().any(|function| same_name(function, &name[0])) {
        return Error::not_implemented(format!("`{}`", name[0]));
    }
    let missing = format!("There is no column {}.", quote_parts(name));
    // Each column is offered with as much of its qualifier as the user wrote.
    let spell = |column: &Attribute| {
        let qualifier = &column.qualifier[column.qualifier.len().saturating_sub(name.len() - 1)..];
        quote_parts(&[qualifier, std::slice::from_ref(&column.name)].concat())
    };
    let mut candidates: Vec<String> = operator.input().map(spell).collect();
    if candidates.is_empty() {
        return Error::new("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", missing);
    }
    candidates.sort_by_cached_key(|candidate| {
        strsim::levenshtein(&candidate.to_lowercase(), &quote_parts(name).to_lowercase())
    });
    Error::new(
        "UNRESOLVED_COLUMN.WITH_SUGGESTION",
        format!("{missing} Did you mean one of [{}]?", join(candidates.iter().take(5), ", ")),
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn an_unknown_column_is_pointed_at_with_the_nearest_names_first() {
        let sql = "SELECT upper(itme) FROM orders";
        let error = error(sql);
        assert_eq!(error.message(), "There is no column `itme`. Did you mean one of [`item`, `id`]?");
        assert_eq!(error.span().map(|span| &sql[span.start..span.end]), Some("itme"));
    }

    #[test]
    fn a_mistake_inside_having_is_reported_as_itself() {
        assert_eq!(
            refusal("SELECT item FROM orders GROUP BY item HAVING sum(array(id)) > 1"),
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"
        );
    }
}
