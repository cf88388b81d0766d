//! Turns a call of `window(time, length, slide)` into a column called `window`, added below its operator.
//!
//! Windows that do not overlap need only a projection. If they overlap, a row lies in several, so an `Expand`
//! repeats it for each. Grouping by the column is then ordinary grouping.
//!
//! ```sql
//! SELECT window.start, count(*) FROM clicks GROUP BY window(seen, '10 minutes', '5 minutes')
//! ```

use catalyst_expressions::{Expr, ExprSet};
use catalyst_functions::TimeWindows;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;
use crate::analyzer::resolve_operators;

pub(crate) struct TimeWindowing;

impl Rule<Analyzer> for TimeWindowing {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Call, |operator| {
            let unresolved = operator.expressions().into_iter().filter(|expr| !expr.is_resolved());
            let mut calls =
                unresolved.flat_map(Expr::nodes).filter(|part| TimeWindows::is_call(part)).peekable();
            let (Some(&call), &[input]) = (calls.peek(), &operator.children()[..]) else { return Ok(None) };
            if calls.cloned().collect::<ExprSet>().len() > 1 {
                bail!(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR",
                    "One operator cannot have two different windows of time."
                );
            }
            let windows = TimeWindows::new(&call.children(), analyzer.dialect)
                .map_err(|error| error.at(call.span()))?;
            let first = windows.candidates[0].alias("window");
            let column = first.to_attribute().expect("an alias defines a column");
            let with_input = |window: &Expr| [vec![window.clone()], Expr::columns(input.output())].concat();
            let holds = windows.holds(&Expr::from(&column));
            let windowed = if windows.candidates.len() == 1 {
                input.filter(holds).project(with_input(&first))
            } else {
                let projections = windows.candidates.iter().map(with_input).collect();
                let output = [std::slice::from_ref(&column), input.output()].concat();
                Plan::from(PlanKind::Expand { projections, output, child: input.clone() }).filter(holds)
            };
            let as_column = |part: &Expr| TimeWindows::is_call(part).then(|| Expr::from(&column));
            Ok(Some(
                operator
                    .map_expressions(|expr| expr.transform_up(Pattern::Call, as_column))
                    .with_child(windowed),
            ))
        })
    }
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
