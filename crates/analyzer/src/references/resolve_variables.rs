//! Reads a name that is no column as a SQL variable, whose value becomes a constant of the plan.
//!
//! A column always comes first, even one of an outer query. So this runs only once the other rules can do no more.
//!
//! ```sql
//! DECLARE threshold = 2;
//! SELECT a FROM t WHERE a > threshold
//! ```

use catalyst_catalog::{VARIABLE_REFERENCE, Variables};
use catalyst_expressions::{Expr, ExprKind, Name, lit};
use catalyst_logical::{Plan, literal_sql};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::names::{as_name, has_column};
use super::{aggregate_below, name_select_item};
use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveVariables;

impl Rule<Analyzer> for ResolveVariables {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        if !analyzer.sees_session || analyzer.catalog.variables().is_empty() {
            return Ok(plan.clone());
        }
        resolve_operators(plan, Pattern::Any, |operator| {
            if !operator.children_are_resolved() {
                return Ok(None);
            }
            let resolve = |expr: &Expr| {
                expr.transform_up(Pattern::UnresolvedAttribute, |name| variable(name, operator, analyzer))
            };
            let operator = operator.try_map_subqueries(|inner| self.apply(inner, analyzer))?;
            // `GROUP BY` may be waiting for an alias in the select list, so that goes first.
            Ok(Some(match operator.select_list().filter(|list| !list.iter().all(Expr::is_resolved)) {
                Some(list) => operator.with_select_list(
                    list.iter().map(|item| name_select_item(item, resolve(item))).collect(),
                ),
                None => operator.map_expressions(resolve),
            }))
        })
    }
}

/// The variable that the first parts of `name` stand for, and then the fields that the others do.
fn variable(name: &Expr, operator: &Plan, analyzer: &Analyzer) -> Option<Expr> {
    let parts = as_name(name)?;
    let (variable, length) = (1..=parts.len())
        .rev()
        .find_map(|length| Some((analyzer.catalog.variables().get(&parts[..length]).ok()?, length)))?;
    if length == 1 && is_column(&parts[0], operator) {
        return None;
    }
    let (dialect, key) = (analyzer.dialect, Variables::key(&parts[..length]).ok()?);
    let shown =
        format!("system.session.{key}={}", literal_sql(&variable.value, &variable.data_type, dialect.zone));
    let replacement = Expr::literal(variable.value, variable.data_type, dialect.zone);
    let reference = ExprKind::Replaceable {
        function: &VARIABLE_REFERENCE,
        written: vec![lit(shown)],
        replacement,
        dialect,
    };
    let field = |child, name: &Name| ExprKind::UnresolvedExtractValue { child, key: lit(&**name) }.into();
    Some(parts[length..].iter().fold(Expr::new(reference, name.span()), field))
}

/// A name in a lambda or in `HAVING` can be that of a column, and still be waiting for something else.
fn is_column(name: &str, operator: &Plan) -> bool {
    let inputs = operator.children();
    let grouped = inputs.iter().filter_map(|input| aggregate_below(input)).flat_map(TreeNode::children);
    let has_it = |input: &Plan| has_column(input, name);
    inputs.iter().any(|input| has_it(input))
        || (!operator.is_select_list() && grouped.into_iter().any(has_it))
}
