//! Looks up each function by name, once its arguments are resolved.
//!
//! Their types need not fit yet: `TypeCoercion` adds the casts afterwards.
//!
//! ```sql
//! SELECT upper('tea') FROM range(1)
//! ```

use catalyst_expressions::{AggregateCall, Body, Expr, ExprKind, Function, OrderedCall};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Error, Result, bail};

use crate::Analyzer;
use crate::relations::resolve_table_function;
use crate::traverse::{resolve_expressions, resolve_operators};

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
    let function = analyzer.catalog.functions().require(name)?;
    let dialect = analyzer.dialect;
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
    match (*ignores_nulls, function.null_treatment) {
        (Some(ignores), Some(treat)) => treat(&mut args, ignores),
        (Some(true), None) => return Err(unsupported("IGNORE NULLS")),
        _ => {}
    }
    // A call that one of these clauses has changed is shown under its function's first name, as in Spark.
    let is_changed = !order.is_empty() || (ignores_nulls.is_some() && function.null_treatment.is_some());
    let function =
        is_changed.then(|| catalyst_functions::lookup(function.original_name)).flatten().unwrap_or(function);
    let resolved = function.call(args, dialect).at(call.span());
    if !distinct && filter.is_none() {
        return Ok(Some(resolved));
    }
    let restricted =
        restrict(&resolved, *distinct, filter).ok_or_else(|| unsupported("DISTINCT or FILTER"))?;
    filter.iter().try_for_each(check_filter).map(|()| Some(restricted))
}

/// The condition of `FILTER` must be decided by one row alone.
fn check_filter(filter: &Expr) -> Result<()> {
    let holds = |is_kind: fn(&ExprKind) -> bool| filter.nodes().any(|part| is_kind(part.kind()));
    let (condition, problem) = if !filter.is_deterministic() {
        ("INVALID_AGGREGATE_FILTER.NON_DETERMINISTIC", "be deterministic")
    } else if *filter.data_type() != DataType::Boolean {
        ("INVALID_AGGREGATE_FILTER.NOT_BOOLEAN", "be a boolean")
    } else if holds(|kind| matches!(kind, ExprKind::Aggregate(_))) {
        ("INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE", "hold no aggregate")
    } else if holds(|kind| matches!(kind, ExprKind::Window(_))) {
        ("INVALID_AGGREGATE_FILTER.CONTAINS_WINDOW_FUNCTION", "hold no window function")
    } else {
        return Ok(());
    };
    Err(Error::new(condition, format!("The condition of FILTER must {problem}.")).at(filter.span()))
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

    #[test]
    fn a_built_in_function_lives_in_system_builtin() {
        assert_eq!(columns("SELECT builtin.count(*) FROM system.builtin.range(2)"), "count(1): bigint");
        assert_eq!(refusal("SELECT default.upper('a')"), "UNRESOLVED_ROUTINE");
    }

    #[test]
    fn a_clause_needs_a_function_that_takes_it() {
        for call in
            ["sum(1) WITHIN GROUP (ORDER BY 1)", "sum(1) IGNORE NULLS", "lead(DISTINCT 1) OVER (ORDER BY 1)"]
        {
            assert_eq!(
                refusal(&format!("SELECT {call}")),
                "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX"
            );
        }
        assert!(refusal("SELECT current_schema() FILTER (WHERE false)").ends_with("UNSUPPORTED_SYNTAX"));
        assert_eq!(refusal("SELECT sum(1) FILTER (WHERE 1) OVER ()"), "INVALID_AGGREGATE_FILTER.NOT_BOOLEAN");
    }
}
