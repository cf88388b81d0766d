//! Turns a call of `session_window(time, gap)` into a column called `session_window`.
//!
//! Each row opens a window from its time until `gap` later. Where that is a key of `GROUP BY`, the windows of a
//! group that touch are merged into one session. Spark has an operator for merging. Here window functions do it:
//! a row starts a session if no earlier window reaches it, and a running count of such rows numbers the sessions.
//!
//! ```sql
//! SELECT visitor, session_window, count(*) FROM clicks GROUP BY visitor, session_window(seen, '30 minutes')
//! ```

use catalyst_expressions::FrameBound::{self, *};
use catalyst_expressions::{
    AggregateCall, ComparisonOp, Expr, ExprKind, Function, SortOrder, WindowCall, WindowFrame, WindowSpec,
    lit,
};
use catalyst_functions::{MAX, MIN, SESSION_WINDOW, SUM, session_bounds, window_of};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Rule, TreeNode};
use catalyst_types::{Dialect, Result};

use super::time_windowing::{after_window, replace_by_column};
use crate::Analyzer;

pub(crate) struct SessionWindowing;

impl Rule<Analyzer> for SessionWindowing {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let dialect = analyzer.dialect;
        replace_by_column(plan, &SESSION_WINDOW, |call, operator, input| {
            let [start, end] = session_bounds(&call.children(), dialect)?;
            let mut rows = Rows { plan: input.filter(end.compare(ComparisonOp::Greater, &start)), dialect };
            let mut bounds = [rows.add(&start, "_start"), rows.add(&end, "_end")];
            if let PlanKind::Aggregate { grouping, .. } = operator.kind()
                && grouping.contains(call)
            {
                let keys: Vec<&Expr> = grouping.iter().filter(|key| *key != call).collect();
                if !keys.iter().all(|key| key.is_resolved()) {
                    return Ok(None);
                }
                let keys = keys.into_iter().map(|key| rows.add(key, "_key")).collect();
                bounds = rows.merge(keys, bounds);
            }
            Ok(Some(
                rows.plan.project(after_window(&window_of(bounds, dialect).alias("session_window"), input)),
            ))
        })
    }
}

/// The input, as it gains one working column after another.
struct Rows {
    plan: Plan,
    dialect: Dialect,
}

impl Rows {
    /// The bounds of the session that each row's own window is part of.
    fn merge(&mut self, keys: Vec<Expr>, [start, end]: [Expr; 2]) -> [Expr; 2] {
        let frame = |counts_rows, upper: FrameBound| {
            Some(WindowFrame { counts_rows, lower: UnboundedPreceding, upper })
        };
        let by_time = |frame| WindowSpec {
            partition: keys.clone(),
            order: vec![SortOrder::ascending(start.clone())],
            frame,
        };
        let [reach] = self.add_over(by_time(frame(true, Offset(lit(-1)))), [(&MAX, end.clone(), "_reach")]);
        let is_first = start.compare(ComparisonOp::LessOrEqual, &reach).then_else(&lit(0i64), &lit(1i64));
        let [number] = self.add_over(by_time(frame(false, CurrentRow)), [(&SUM, is_first, "_session")]);
        let session = WindowSpec {
            partition: [keys, vec![number]].concat(),
            order: Vec::new(),
            frame: frame(true, UnboundedFollowing),
        };
        self.add_over(session, [(&MIN, start, "_first"), (&MAX, end, "_last")])
    }

    fn add(&mut self, expr: &Expr, name: &str) -> Expr {
        let item = expr.alias(name);
        self.plan = self.plan.project(after_window(&item, &self.plan));
        self.plan.output()[0].clone().into()
    }

    fn add_over<const N: usize>(
        &mut self,
        spec: WindowSpec,
        calls: [(&'static Function, Expr, &str); N],
    ) -> [Expr; N] {
        let items = calls.map(|(function, arg, name)| {
            let call = AggregateCall {
                function,
                args: vec![arg],
                distinct: false,
                filter: None,
                dialect: self.dialect,
            };
            Expr::from(ExprKind::Window(WindowCall { call, spec: spec.clone() })).alias(name)
        });
        let WindowSpec { partition, order, .. } = spec;
        self.plan =
            PlanKind::Window { list: items.to_vec(), partition, order, child: self.plan.clone() }.into();
        items.map(|item| item.to_attribute().expect("an alias defines a column").into())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn windows_are_merged_only_within_groups() {
        let steps = |sql| operators(sql).iter().filter(|operator| operator.starts_with("Window")).count();
        assert_eq!(steps("SELECT session_window FROM orders GROUP BY id, session_window(item, '1 hour')"), 3);
        assert_eq!(steps("SELECT session_window(item, '1 hour') FROM orders"), 0);
    }
}
