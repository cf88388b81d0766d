//! Gives the parameters of each lambda their types.
//!
//! Nothing in `x -> x + 1` says what `x` is. The function that it is passed to knows, once its other arguments are
//! resolved. Only then can the body be resolved, so a lambda inside another waits for a later pass.
//!
//! ```sql
//! SELECT transform(array(1, 2), x -> x + 1)
//! ```

use catalyst_expressions::{Attribute, Expr, ExprKind, Lambda, lit};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule};
use catalyst_types::{Dialect, Field, Result, bail};
use hashbrown::{HashMap, HashSet};

use super::names::Scope;
use crate::Analyzer;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveLambdaVariables;

impl Rule<Analyzer> for ResolveLambdaVariables {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::Lambda, |call| bind_lambdas(call, analyzer.dialect))
    }
}

fn bind_lambdas(call: &Expr, dialect: Dialect) -> Result<Option<Expr>> {
    let (Some((higher_order, args)), ExprKind::Call { function, .. }) = (call.as_higher_order(), call.kind())
    else {
        return Ok(None);
    };
    let (values, lambdas) = higher_order.split(args);
    if lambdas.iter().filter_map(Expr::as_lambda).all(Lambda::is_bound) {
        return Ok(None);
    }
    // The parameters of a lambda over something that is no collection would have no types.
    for (index, (input, value)) in function.signature.expected().zip(values).enumerate() {
        input
            .check(index, value)
            .map_err(|error| error.context(format!("Cannot call `{}`", function.name)))?;
    }
    let mut bound = values.to_vec();
    for (arg, parameters) in lambdas.iter().zip(higher_order.parameters) {
        bound.push(match arg.as_lambda().filter(|lambda| !lambda.is_bound()) {
            Some(lambda) => {
                bind(arg, lambda, parameters(args), dialect).map_err(|error| error.at(arg.span()))?
            }
            None => arg.clone(),
        });
    }
    Ok(Some(function.call(bound, dialect).at(call.span())))
}

fn bind(expr: &Expr, lambda: &Lambda, types: Vec<Field>, dialect: Dialect) -> Result<Expr> {
    if lambda.parameters.len() != types.len() {
        bail!(
            "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
            "The lambda has {} parameters, but is called with {}.",
            lambda.parameters.len(),
            types.len()
        );
    }
    let (mut variables, mut names) = (HashMap::new(), HashSet::new());
    for (parameter, field) in lambda.parameters.iter().zip(types) {
        let ExprKind::UnresolvedLambdaVariable { id, parts } = parameter.kind() else { continue };
        if !names.insert(parts[0].to_lowercase()) {
            bail!(
                "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES",
                "The lambda has two parameters called `{}`.",
                parts[0]
            );
        }
        variables.insert(*id, Attribute::new(parts[0].clone(), field.data_type, field.nullable));
    }
    let typed = expr.replace_leaves(Pattern::Lambda, &|leaf| {
        let ExprKind::UnresolvedLambdaVariable { id, parts } = leaf.kind() else { return None };
        let variable = Expr::new(ExprKind::LambdaVariable(variables.get(id)?.clone()), leaf.span());
        Some(parts[1..].iter().fold(variable, |child, field| {
            Expr::new(ExprKind::UnresolvedExtractValue { child, key: lit(&**field) }, leaf.span())
        }))
    });
    // No column is needed to find the fields of a parameter.
    Scope { columns: Vec::new(), dialect }.resolve(&typed)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_parameter_hides_a_column_and_an_outer_parameter() {
        let of = |item| columns(&format!("SELECT {item} AS a FROM orders"));
        assert_eq!(of("transform(array(1), x -> id)"), "a: array<bigint>");
        assert_eq!(of("transform(array(1), ID -> id)"), "a: array<int>");
        assert_eq!(of("transform(array(1), x -> transform(array(item), x -> x))"), "a: array<array<string>>");
        assert_eq!(of("transform(array(struct(item AS id)), orders -> orders.id)"), "a: array<string>");
    }

    #[test]
    fn a_lambda_must_fit_its_place() {
        for (item, problem) in [
            ("exists(array(1), (x, i) -> true)", "NUM_ARGS_MISMATCH"),
            ("transform(array(1), (x, X) -> x)", "DUPLICATE_ARG_NAMES"),
            ("abs(x -> x)", "NON_HIGHER_ORDER_FUNCTION"),
            ("filter(x -> x, array(1))", "PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION"),
        ] {
            assert_eq!(refusal(&format!("SELECT {item}")), format!("INVALID_LAMBDA_FUNCTION_CALL.{problem}"));
        }
        assert_eq!(refusal("SELECT transform(1, x -> x.a)"), "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE");
    }
}
