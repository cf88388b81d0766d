//! Looks up each function by name, once its arguments are resolved.
//!
//! Their types need not fit yet: `TypeCoercion` adds the casts afterwards.
//!
//! ```sql
//! SELECT upper('tea') FROM range(1)
//! ```

use catalyst_expressions::{
    AggregateCall, Body, Expr, ExprKind, Function, NullTreatment, OrderedCall, as_last_argument,
};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};

use catalyst_types::{Error, Result, bail};

use crate::Analyzer;
use crate::analyzer::{resolve_expressions, resolve_operators};
use crate::relations::resolve_table_function;

pub(crate) struct ResolveFunctions;

impl Rule<Analyzer> for ResolveFunctions {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let plan =
            resolve_expressions(plan, Pattern::UnresolvedFunction, |call| resolve_call(call, analyzer))?;
        resolve_operators(&plan, Pattern::UnresolvedRelation, |call| match call.kind() {
            PlanKind::UnresolvedTableValuedFunction { name, args } if args.iter().all(Expr::is_resolved) => {
                resolve_table_function(name, args, analyzer).map(Some)
            }
            _ => Ok(None),
        })
    }
}

fn resolve_call(call: &Expr, analyzer: &Analyzer) -> Result<Option<Expr>> {
    let ExprKind::UnresolvedFunction { name, args, distinct, filter, order, ignores_nulls } = call.kind()
    else {
        return Ok(None);
    };
    let (function, dialect) = (analyzer.catalog.functions().require(name)?, analyzer.dialect);
    // A lambda cannot be resolved until its function is.
    if !call.children().into_iter().all(|child| child.is_resolved() || child.as_lambda().is_some()) {
        return Ok(None);
    }
    let unsupported = |clause: &str| {
        let message = format!("`{}` does not take {clause}.", function.name);
        Error::new("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", message)
    };
    check_lambdas(function, args)?;
    let args = match function.within_group {
        Some(arguments) => arguments(&OrderedCall { name: function.name, args, order, distinct: *distinct })?,
        None if order.is_empty() => args.clone(),
        None => return Err(unsupported("WITHIN GROUP")),
    };
    let mut args = function.signature.complete(function.name, args)?;
    match (*ignores_nulls, null_treatment(function)) {
        (Some(ignores), Some(treat)) => treat(&mut args, ignores),
        (Some(true), None) => return Err(unsupported("IGNORE NULLS")),
        _ => {}
    }
    let resolved = function.call(args, dialect).at(call.span());
    if !distinct && filter.is_none() {
        return Ok(Some(resolved));
    }
    restrict(&resolved, *distinct, filter).map(Some).ok_or_else(|| unsupported("DISTINCT or FILTER"))
}

/// Fails if a lambda stands where `function` takes a value.
fn check_lambdas(function: &Function, args: &[Expr]) -> Result<()> {
    let Some(first) = args.iter().position(|arg| arg.as_lambda().is_some()) else { return Ok(()) };
    let Body::HigherOrder(body) = function.body else {
        bail!(
            "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
            "`{}` takes no lambda.",
            function.name
        );
    };
    if args.len() >= function.signature.required
        && first < function.signature.inputs.len() - body.parameters.len()
    {
        bail!(
            "INVALID_LAMBDA_FUNCTION_CALL.PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION",
            "Argument {} of `{}` cannot be a lambda.",
            first + 1,
            function.name
        );
    }
    Ok(())
}

/// Adds `DISTINCT` and `FILTER` to a call of an aggregate, or of a function that stands for one.
fn restrict(call: &Expr, distinct: bool, filter: &Option<Expr>) -> Option<Expr> {
    match call.kind() {
        ExprKind::Aggregate(aggregate) if !matches!(aggregate.function.body, Body::Window(_)) => {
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
fn null_treatment(function: &Function) -> Option<NullTreatment> {
    const CAN_SKIP_NULLS: [&str; 8] =
        ["first", "first_value", "last", "last_value", "any_value", "lead", "lag", "nth_value"];
    function.null_treatment.or(CAN_SKIP_NULLS.contains(&function.name).then_some(as_last_argument))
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
