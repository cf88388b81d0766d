//! Turns a call of `window(time, length, slide)` into a column called `window`, added below its operator.
//!
//! Windows that do not overlap need only a projection. If they overlap, a row lies in several, so an `Expand`
//! repeats it for each. Grouping by the column is then ordinary grouping.
//!
//! ```sql
//! SELECT window.start, count(*) FROM clicks GROUP BY window(seen, '10 minutes', '5 minutes')
//! ```

use catalyst_expressions::{Expr, Function};
use catalyst_functions::{TimeWindows, WINDOW};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct TimeWindowing;

impl Rule<Analyzer> for TimeWindowing {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        replace_by_column(plan, &WINDOW, |call, _, input| {
            let windows = TimeWindows::new(&call.children(), analyzer.dialect)?;
            let first = windows.candidates[0].alias("window");
            let column = first.to_attribute().expect("an alias defines a column");
            let holds = windows.holds(&Expr::from(&column));
            if windows.candidates.len() == 1 {
                return Ok(Some(input.filter(holds).project(after_window(&first, input))));
            }
            let projections = windows.candidates.iter().map(|window| after_window(window, input)).collect();
            let output = [&[column], input.output()].concat();
            Ok(Some(Plan::from(PlanKind::Expand { projections, output, child: input.clone() }).filter(holds)))
        })
    }
}

/// Replaces each call of `function` by the first column of a new input. `compute` makes that input from the call,
/// its operator and the old input, or gives `None` to wait.
pub(super) fn replace_by_column(
    plan: &Plan,
    function: &Function,
    compute: impl Fn(&Expr, &Plan, &Plan) -> Result<Option<Plan>>,
) -> Result<Plan> {
    resolve_operators(plan, Pattern::Call, |operator| {
        // Such a call never resolves, so resolved expressions need no search.
        let unresolved = operator.expressions().into_iter().filter(|expr| !expr.is_resolved());
        let mut calls = unresolved.flat_map(Expr::nodes).filter(|part| part.as_call(function).is_some());
        let Some(call) = calls.next() else { return Ok(None) };
        let &[input] = &operator.children()[..] else { return Ok(None) };
        if calls.any(|other| other != call) {
            bail!("UNSUPPORTED_EXPR_FOR_OPERATOR", "One operator cannot have two different windows of time.");
        }
        Ok(compute(call, operator, input).map_err(|error| error.at(call.span()))?.map(|input| {
            let as_column = |part: &Expr| (part == call).then(|| Expr::from(&input.output()[0]));
            let replaced = operator.map_expressions(|expr| expr.transform_up(Pattern::Call, as_column));
            replaced.with_child(input.clone())
        }))
    })
}

/// `window`, and then the columns of `input`.
pub(super) fn after_window(window: &Expr, input: &Plan) -> Vec<Expr> {
    [vec![window.clone()], Expr::columns(input.output())].concat()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_windows_that_overlap_repeat_rows() {
        let plan =
            |sizes| operators(&format!("SELECT window.end FROM orders GROUP BY window(item, {sizes})"));
        assert!(plan("'1 hour'")[1].starts_with("Project [named_struct(start"));
        let sliding = plan("'1 hour', '25 minutes'");
        assert!(sliding[1].contains(">= window.start") && sliding[2].matches("named_struct").count() == 3);
        assert_eq!(refusal("SELECT window(item, '1 month') FROM orders"), "CANNOT_PARSE_INTERVAL");
    }
}
