//! Reads `current_date`, `user` and a few other bare words as calls, where no column has that name.
//!
//! ```sql
//! SELECT item FROM orders WHERE day < current_date
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;

use super::missing_columns::reachable_input;
use super::names::{as_name, has_column, starts_with_word};
use super::{aggregate_below, same_name};
use crate::Analyzer;
use crate::traverse::resolve_operators;

/// Each word, and the function that it calls.
const WORDS: [(&str, &str); 5] = [
    ("current_date", "current_date"),
    ("current_timestamp", "current_timestamp"),
    ("current_user", "current_user"),
    ("session_user", "current_user"),
    ("user", "current_user"),
];

pub(crate) struct ResolveLiteralFunctions;

impl Rule<Analyzer> for ResolveLiteralFunctions {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedAttribute, |operator| {
            if !operator.children_are_resolved() {
                return Ok(None);
            }
            let with_calls =
                |expr: &Expr| expr.transform_up(Pattern::UnresolvedAttribute, |word| as_call(word, operator));
            let Some(list) = operator.select_list() else {
                return Ok(Some(operator.map_expressions(with_calls)));
            };
            // A word names its own column in a select list, and a call does not.
            let item = |item: &Expr| {
                as_call(item, operator)
                    .map_or_else(|| item.clone(), |call| ExprKind::UnresolvedAlias(call).into())
            };
            Ok(Some(operator.with_select_list(list.iter().map(item).collect()).map_expressions(with_calls)))
        })
    }
}

fn as_call(word: &Expr, operator: &Plan) -> Option<Expr> {
    let [written] = as_name(word)? else { return None };
    let (_, function) = WORDS.iter().find(|(known, _)| same_name(known, written))?;
    (!may_be_a_column(written, operator)).then(|| Expr::call_by_name(&[function], Vec::new()).at(word.span()))
}

/// Whether another rule may yet find a column of this name: `ORDER BY`, `HAVING` and `GROUP BY` see further than
/// their input.
fn may_be_a_column(name: &str, operator: &Plan) -> bool {
    let gives = |plan: &Plan| has_column(plan, name);
    match operator.kind() {
        PlanKind::Sort { child, .. }
        | PlanKind::Filter { child, .. }
        | PlanKind::UnresolvedHaving { child, .. } => {
            std::iter::successors(Some(child), |level| reachable_input(level)).any(gives)
                || aggregate_below(child).is_some_and(|aggregate| aggregate.children().into_iter().any(gives))
        }
        // An alias counts unless it is made of the very word, as in `SELECT current_date AS current_date`.
        PlanKind::Aggregate { list, .. } if list.iter().any(|item| is_alias_of_other(item, name)) => true,
        _ => operator.children().into_iter().any(gives),
    }
}

fn is_alias_of_other(item: &Expr, wanted: &str) -> bool {
    matches!(item.kind(), ExprKind::Alias { name, .. } if same_name(name, wanted))
        && !item.nodes().any(|part| starts_with_word(part, wanted))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_column_comes_before_a_function() {
        assert_eq!(
            columns("SELECT current_date, session_user"),
            "current_date(): date, current_user(): string"
        );
        assert_eq!(columns("SELECT user FROM VALUES (1) AS v(user)"), "user: int");
        assert_eq!(
            operators("SELECT a FROM VALUES (1, 2) AS v(a, user) ORDER BY user")[1],
            "Sort [user ASC NULLS FIRST], true"
        );
        assert_eq!(columns("SELECT item AS user FROM orders GROUP BY user"), "user: string");
    }
}
