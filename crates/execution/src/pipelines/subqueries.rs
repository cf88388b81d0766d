//! Runs the subqueries that the optimizer did not turn into joins, and puts their results in their place.
//!
//! None of them is correlated, so each runs once, before the plan that holds it.

use catalyst_expressions::{Expr, ExprKind, Subquery, SubqueryKind, lit};
use catalyst_functions::struct_of;
use catalyst_planner::{RowRange, SparkPlan};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, Row, TimeZone, Value};

use super::RunningQuery;
use crate::operators::limit::batches_in;
use crate::profile;

/// The error for a subquery that is used as a value, but has several.
pub fn too_many_rows() -> Error {
    Error::new("SCALAR_SUBQUERY_TOO_MANY_ROWS", "A subquery that is used as a value gave more than one row.")
}

impl RunningQuery<'_> {
    /// `plan`, with constants for its subqueries.
    pub(super) fn without_subqueries(&mut self, plan: &SparkPlan) -> Result<SparkPlan> {
        plan.try_transform_up(Pattern::Subquery, |node| {
            if node.subqueries().next().is_none() {
                return Ok(None);
            }
            let replace = |expr: &Expr| expr.try_transform_up(Pattern::Subquery, |expr| self.result_of(expr));
            node.try_map_expressions(replace).map(Some)
        })
    }

    fn result_of(&mut self, expr: &Expr) -> Result<Option<Expr>> {
        match expr.kind() {
            ExprKind::Subquery(subquery @ Subquery { kind: SubqueryKind::Scalar { .. }, .. }) => {
                let value = match self.rows_of(subquery, Some(2))? {
                    [] => Value::Null,
                    [row] => row[0].clone(),
                    _ => return Err(too_many_rows()),
                };
                Ok(Some(constant(value, expr)))
            }
            ExprKind::InSubquery { values, query } => {
                let Some(subquery) = query.as_subquery() else { return Ok(None) };
                let dialect = self.conf.dialect();
                let rows = self.rows_of(subquery, None)?.iter();
                let (value, set): (Expr, Vec<Value>) = match &values[..] {
                    [value] => (value.clone(), rows.map(|row| row[0].clone()).collect()),
                    _ => (
                        struct_of(values.clone(), dialect),
                        rows.map(|row| Value::Struct(row[..].into())).collect(),
                    ),
                };
                if set.is_empty() {
                    return Ok(Some(lit(false)));
                }
                let set = set.into_iter().map(|item| constant(item, &value)).collect();
                Ok(Some(ExprKind::InSet { value, set }.into()))
            }
            _ => Ok(None),
        }
    }

    /// The first `limit` rows of `subquery`, which runs unless it has already.
    fn rows_of(&mut self, subquery: &Subquery, limit: Option<usize>) -> Result<&[Row]> {
        let root = SparkPlan::of(subquery).original();
        let known = self.subqueries.iter().position(|(done, _)| done.is_same(root));
        if known.is_none() {
            let run = || {
                let morsels = with_stack(|| self.lower_and_start(root.children()[0]))?;
                let batches = batches_in(morsels, RowRange { limit, offset: 0 });
                batches.inspect(|batches| profile::delivered(batches.iter().map(|batch| batch.rows).sum()))
            };
            let batches = profile::destination(|| "the result of a subquery".into(), run)?;
            self.subqueries.push((root.clone(), batches.iter().flat_map(|batch| batch.to_rows()).collect()));
        }
        Ok(&self.subqueries[known.unwrap_or(self.subqueries.len() - 1)].1)
    }
}

/// `value`, in the type of `like`.
fn constant(value: Value, like: &Expr) -> Expr {
    Expr::literal(value, like.data_type().clone(), TimeZone::UTC)
}
