//! Looks up each function by name, once its arguments are resolved.
//!
//! Their types need not fit yet: `TypeCoercion` adds the casts afterwards.
//!
//! ```sql
//! SELECT upper('tea') FROM range(1)
//! ```

use catalyst_expressions::{AggregateCall, Expr, ExprKind, Function, Name, OrderedCall, lit};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::text::quote_parts;
use catalyst_types::{Dialect, Error, Result, bail};

use crate::Analyzer;
use crate::analyzer::{resolve_expressions, resolve_operators};
use crate::relations::resolve_table_function;

pub(crate) struct ResolveFunctions;

impl Rule<Analyzer> for ResolveFunctions {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let plan = resolve_expressions(plan, Pattern::UnresolvedFunction, |call| {
            resolve_call(call, analyzer.dialect)
        })?;
        resolve_operators(&plan, Pattern::UnresolvedRelation, |call| match call.kind() {
            PlanKind::UnresolvedTableValuedFunction { name, args } if args.iter().all(Expr::is_resolved) => {
                resolve_table_function(name, args, analyzer.dialect).map(Some)
            }
            _ => Ok(None),
        })
    }
}

fn resolve_call(call: &Expr, dialect: Dialect) -> Result<Option<Expr>> {
    if let ExprKind::IgnoreNulls(inner) = call.kind() {
        return ignoring_nulls(inner);
    }
    let ExprKind::UnresolvedFunction { name, args, distinct, filter, order } = call.kind() else {
        return Ok(None);
    };
    let function = lookup(name)?;
    if !call.children().into_iter().all(Expr::is_resolved) {
        return Ok(None);
    }
    let args = match function.within_group {
        Some(arguments) => arguments(&OrderedCall { name: function.name, args, order, distinct: *distinct })?,
        None if order.is_empty() => args.clone(),
        None => bail!(
            "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
            "`{}` does not take WITHIN GROUP.",
            function.name
        ),
    };
    let args = function.signature.complete(function.name, args)?;
    let resolved = function.call(args, dialect).at(call.span());
    if !distinct && filter.is_none() {
        return Ok(Some(resolved));
    }
    let Some(restricted) = restrict(&resolved, *distinct, filter) else {
        bail!(
            "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
            "`{}` is not an aggregate, so it takes neither DISTINCT nor FILTER.",
            function.name
        );
    };
    Ok(Some(restricted))
}

/// Adds `DISTINCT` and `FILTER` to a call of an aggregate, or of a function that stands for one.
fn restrict(call: &Expr, distinct: bool, filter: &Option<Expr>) -> Option<Expr> {
    match call.kind() {
        ExprKind::Aggregate(aggregate) => {
            let aggregate = AggregateCall { distinct, filter: filter.clone(), ..aggregate.clone() };
            Some(Expr::new(ExprKind::Aggregate(aggregate), call.span()))
        }
        ExprKind::Replaceable { replacement, written, .. } if !written.contains(replacement) => {
            let restricted = restrict(replacement, distinct, filter)?;
            Some(call.map_children(|_| restricted.clone()))
        }
        _ => None,
    }
}

/// The functions that can skip NULLs take that as their last argument.
fn ignoring_nulls(call: &Expr) -> Result<Option<Expr>> {
    const CAN_SKIP_NULLS: [&str; 8] =
        ["first", "first_value", "last", "last_value", "any_value", "lead", "lag", "nth_value"];
    let mut kind = call.kind().clone();
    match &mut kind {
        ExprKind::UnresolvedFunction { .. } => return Ok(None),
        ExprKind::Aggregate(AggregateCall { function, args, .. })
            if CAN_SKIP_NULLS.contains(&function.name) =>
        {
            args.pop();
            args.push(lit(true));
        }
        ExprKind::Replaceable { function, replacement, .. } if CAN_SKIP_NULLS.contains(&function.name) => {
            *replacement = ignoring_nulls(replacement)?.unwrap_or(replacement.clone());
        }
        _ => bail!(
            "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
            "\"{}\" does not take IGNORE NULLS.",
            call.column_name()
        ),
    }
    Ok(Some(Expr::new(kind, call.span())))
}

fn lookup(name: &[Name]) -> Result<&'static Function> {
    let unknown = || Error::new("UNRESOLVED_ROUTINE", format!("There is no function {}.", quote_parts(name)));
    let [name] = name else { return Err(unknown()) };
    catalyst_functions::lookup(name).ok_or_else(|| {
        if catalyst_functions::is_known_to_spark(name) {
            Error::not_implemented(format!("the function `{name}`"))
        } else {
            unknown()
        }
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_missing_function_is_told_apart_from_an_unknown_one() {
        assert_eq!(columns("SELECT UPPER(item) FROM orders"), "upper(item): string");
        assert_eq!(refusal("SELECT xpath('a', 'b')"), "NOT_IMPLEMENTED");
        assert_eq!(refusal("SELECT replicaterows(2L, id) FROM orders"), "UNRESOLVED_ROUTINE");
        assert_eq!(refusal("SELECT upper()"), "WRONG_NUM_ARGS.WITHOUT_SUGGESTION");
    }
}
