//! Plans `LIMIT` and `OFFSET`.
//!
//! In general, each partition is cut short, and what is left is gathered into one partition and cut again.
//! Two cases can do better. A limit over a sort keeps only the best rows so far, and never sorts the rest.
//! And a limit on the user's own result reads one partition after another, and stops when it has enough.
//!
//! ```sql
//! SELECT item FROM orders ORDER BY price LIMIT 3  -- TakeOrderedAndProject
//! SELECT item FROM orders LIMIT 3                 -- CollectLimit
//! ```

use catalyst_expressions::Expr;
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::{Error, Result};

use crate::SparkPlanKind::*;
use crate::{Planner, RowRange, SparkPlan};

/// The best rows are kept in one array, which Spark cannot make longer than this.
const MOST_TOP_ROWS: usize = i32::MAX as usize - 15;

/// Plans a limit whose rows go to the user, if `plan` is one.
pub(super) fn plan_root(planner: &Planner, plan: &Plan) -> Result<Option<SparkPlan>> {
    let Some((rows, input)) = row_range(plan)? else { return Ok(None) };
    let collect = || Ok(CollectLimit { rows, child: planner.plan(input)? }.into());
    take_ordered(planner, rows, input)?.map_or_else(collect, Ok).map(Some)
}

/// Plans a `GlobalLimit` or an `Offset` that another operator reads.
pub(super) fn plan(planner: &Planner, plan: &Plan) -> Result<SparkPlan> {
    let Some((rows, input)) = row_range(plan)? else {
        // The optimizer has moved the `LocalLimit` further down, or found that it is not needed.
        let PlanKind::GlobalLimit { limit, child } = plan.kind() else {
            unreachable!("an offset is a row range")
        };
        let rows = RowRange { limit: Some(row_count(limit)?), offset: 0 };
        return Ok(GlobalLimit { rows, child: planner.plan(child)? }.into());
    };
    if let Some(top_rows) = take_ordered(planner, rows, input)? {
        return Ok(top_rows);
    }
    let mut child = planner.plan(input)?;
    if let Some(limit) = rows.limit {
        child = LocalLimit { limit, child }.into();
    }
    Ok(GlobalLimit { rows, child }.into())
}

fn take_ordered(planner: &Planner, rows: RowRange, input: &Plan) -> Result<Option<SparkPlan>> {
    let (list, sorted) = match input.kind() {
        PlanKind::Project { list, child } => (list.clone(), child),
        _ => (Expr::columns(input.output()), input),
    };
    match (sorted.kind(), rows.limit) {
        (PlanKind::Sort { order, global: true, child }, Some(..MOST_TOP_ROWS)) => Ok(Some(
            TakeOrderedAndProject { rows, order: order.clone(), list, child: planner.plan(child)? }.into(),
        )),
        _ => Ok(None),
    }
}

/// The rows that the limits and the offset at the top of `plan` keep, and the input that they are kept from.
fn row_range(plan: &Plan) -> Result<Option<(RowRange, &Plan)>> {
    let (offset, rest) = split_offset(plan)?;
    if let PlanKind::GlobalLimit { limit, child } = rest.kind() {
        let (inner_offset, rest) = if offset.is_none() { split_offset(child)? } else { (None, child) };
        let end = row_count(limit)? + inner_offset.unwrap_or(0);
        if let PlanKind::LocalLimit { limit, child } = rest.kind()
            && row_count(limit)? == end
        {
            return Ok(Some((
                RowRange { limit: Some(end), offset: offset.or(inner_offset).unwrap_or(0) },
                child,
            )));
        }
    }
    Ok(offset.map(|offset| (RowRange { limit: None, offset }, rest)))
}

fn split_offset(plan: &Plan) -> Result<(Option<usize>, &Plan)> {
    match plan.kind() {
        PlanKind::Offset { offset, child } => Ok((Some(row_count(offset)?), child)),
        _ => Ok((None, plan)),
    }
}

/// The value of a limit or an offset, which the analyzer has checked to be a constant.
pub(super) fn row_count(count: &Expr) -> Result<usize> {
    let value = count.eval(&[])?.as_integer().and_then(|value| value.try_into().ok());
    value.ok_or_else(|| Error::internal(format!("{count} is not a number of rows.")))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::*;

    #[test]
    fn only_a_limit_at_the_root_is_collected() {
        let limited = table().limit(lit(2));
        assert_eq!(shape(&limited), "CollectLimit LocalTableScan");
        assert_eq!(
            shape(&limited.filter(lit(true))),
            "Filter GlobalLimit Exchange LocalLimit LocalTableScan"
        );
    }

    #[test]
    fn a_limit_over_a_global_sort_keeps_the_best_rows() {
        let t = table();
        let top = sorted(&t, &["k"], true).project(vec![col(&t, "s")]).limit(lit(3));
        let expected = "TakeOrderedAndProject(limit=3, offset=1, orderBy=[k ASC NULLS FIRST], output=[s])";
        assert_eq!(text(&planned(&offset(&top, 1))).lines().next(), Some(expected));
        assert_eq!(shape(&sorted(&t, &["k"], false).limit(lit(3))), "CollectLimit Sort LocalTableScan");
    }
}
