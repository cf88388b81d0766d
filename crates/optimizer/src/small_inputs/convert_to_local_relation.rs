//! Runs projections, filters and limits at once when their input rows are already in the plan.
//!
//! The result is again a table of known rows, so a whole stack of such operators folds away.
//!
//! ```sql
//! SELECT n + 1 FROM VALUES (1), (2), (3) AS v(n) WHERE n > 1
//! ```

use catalyst_functions::Partition;
use catalyst_types::Row;

use crate::limits::{as_limit, as_local_limit, row_count};
use crate::prelude::*;

pub(crate) struct ConvertToLocalRelation;

impl Rule<Optimizer> for ConvertToLocalRelation {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        plan.try_transform_down(Pattern::LocalRelation, |node| {
            if node.holds(Pattern::Subquery | Pattern::OuterReference) {
                return Ok(None);
            }
            let rows = if let Some((limit, child)) = as_limit(node).or_else(|| as_local_limit(node))
                && let (Some(limit), Some(rows)) =
                    (limit.as_literal().and(row_count(limit)), known_rows(child))
            {
                rows.iter().take(limit as usize).cloned().collect()
            } else if let PlanKind::Project { list, child } = node.kind()
                && let Some(rows) = known_rows(child)
            {
                project(list, child.output(), rows)?
            } else if let PlanKind::Filter { condition, child } = node.kind()
                && let Some(rows) = known_rows(child)
            {
                filter(condition, child.output(), rows)?
            } else {
                return Ok(None);
            };
            Ok(Some(Plan::local(node.output(), rows)))
        })
    }
}

fn known_rows(plan: &Plan) -> Option<&[Row]> {
    if let PlanKind::LocalRelation { rows, .. } = plan.kind() { Some(rows) } else { None }
}

/// The rows count as one partition, for the functions that draw a value for each.
fn prepared(expr: &Expr, input: &[Attribute]) -> Result<Expr> {
    Partition::default().start(expr).bind(input)
}

fn project(list: &[Expr], input: &[Attribute], rows: &[Row]) -> Result<Vec<Row>> {
    let list: Vec<Expr> = list.iter().map(|item| prepared(item, input)).collect::<Result<_>>()?;
    rows.iter().map(|row| list.iter().map(|item| item.eval(row)).collect()).collect()
}

fn filter(condition: &Expr, input: &[Attribute], rows: &[Row]) -> Result<Vec<Row>> {
    let (condition, mut kept) = (prepared(condition, input)?, Vec::new());
    for row in rows {
        if condition.eval(row)? == Value::Boolean(true) {
            kept.push(row.clone());
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_filter_of_known_rows_runs_at_once() {
        after(ConvertToLocalRelation, "SELECT n + 1 FROM VALUES (1), (2), (3) AS v(n) WHERE n > 1")
            .has("Project [(n + 1) AS (n + 1)] LocalRelation [n]");
    }

    #[test]
    fn a_range_is_not_spelled_out() {
        after(ConvertToLocalRelation, "SELECT id + 1 FROM range(3)").is_unchanged();
    }
}
