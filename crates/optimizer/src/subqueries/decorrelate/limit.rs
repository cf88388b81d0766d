//! Turns `LIMIT` and `OFFSET` into a filter on row numbers, which start again for each outer row.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT y FROM u WHERE x = a ORDER BY y LIMIT 2)
//! -- ... row_number() OVER (PARTITION BY x ORDER BY y) <= 2
//! ```

use catalyst_expressions::{
    AggregateCall, ArithmeticOp, FrameBound, SortOrder, WindowCall, WindowFrame, WindowSpec,
};
use catalyst_functions::ROW_NUMBER;

use super::{Context, Decorrelated, Lifting, OuterColumns};
use crate::columns::named;
use crate::prelude::*;

/// `input LIMIT limit OFFSET offset`.
struct Slice<'a> {
    input: &'a Plan,
    limit: Option<&'a Expr>,
    offset: Option<&'a Expr>,
}

impl Slice<'_> {
    fn of(plan: &Plan) -> Slice<'_> {
        let mut slice = Slice { input: plan, limit: None, offset: None };
        if let PlanKind::GlobalLimit { limit, child } = slice.input.kind() {
            (slice.limit, slice.input) = (Some(limit), child);
        }
        if let PlanKind::LocalLimit { child, .. } = slice.input.kind() {
            slice.input = child;
        }
        if let PlanKind::Offset { offset, child } = slice.input.kind() {
            (slice.offset, slice.input) = (Some(offset), child);
        }
        slice
    }

    /// The same slice of other `rows`.
    fn of_sorted(&self, mut rows: Plan, order: Vec<SortOrder>) -> Plan {
        if !order.is_empty() {
            rows = PlanKind::Sort { order, global: true, child: rows }.into();
        }
        if let Some(offset) = self.offset {
            rows = PlanKind::Offset { offset: offset.clone(), child: rows }.into();
        }
        self.limit.map_or_else(|| rows.clone(), |limit| rows.limit(limit.clone()))
    }

    /// The condition on a row's number.
    fn condition(&self, number: &Expr) -> Option<Expr> {
        let last = self.limit.map(|limit| match self.offset {
            Some(offset) => offset.arithmetic(ArithmeticOp::Add, limit, true),
            None => limit.clone(),
        });
        let after = self.offset.map(|offset| number.compare(ComparisonOp::Greater, offset));
        Expr::all_of(
            after.into_iter().chain(last.map(|last| number.compare(ComparisonOp::LessOrEqual, &last))),
        )
    }
}

/// The order of the rows of `plan`, and a plan that gives them in any order, with the columns to sort by.
///
/// A projection lies above the sort when the sort keys are not all selected.
fn unsorted(plan: &Plan) -> Option<(&[SortOrder], Plan)> {
    match plan.kind() {
        PlanKind::Sort { order, child, .. } => Some((order, child.clone())),
        PlanKind::Project { list, child } => {
            let (order, child) = with_stack(|| unsorted(child))?;
            let mut given = plan.output_set().clone();
            let hidden = order.iter().flat_map(|key| key.child.attributes()).filter(|key| given.insert(key));
            Some((order, child.project([list.clone(), Expr::columns(hidden)].concat())))
        }
        _ => None,
    }
}

impl Context<'_> {
    pub(super) fn limit(&self, plan: &Plan) -> Result<Decorrelated> {
        let slice = Slice::of(plan);
        let (order, rows) = match slice.input.kind() {
            // The window sorts by itself. Spark keeps the sort below an `OFFSET` all the same.
            PlanKind::Sort { order, .. } if slice.limit.is_none() => (order.as_slice(), slice.input.clone()),
            PlanKind::Project { .. } if self.only_counts_rows => (&[][..], slice.input.clone()),
            _ => unsorted(slice.input).unwrap_or_else(|| (&[], slice.input.clone())),
        };
        let context = Context { only_counts_rows: false, ..self.needing(order.iter().map(|key| &key.child)) };
        let input = context.lifting(Lifting::WholeGroups).visit(&rows)?;
        let order: Vec<_> =
            order.iter().map(|key| key.with_child(input.stand_ins.apply(&key.child))).collect();

        let mut read = OuterColumns::default();
        read.add_all_in(&rows);
        let stand_ins = read.0.iter().filter_map(|column| input.stand_ins.get(column));
        let mut seen = AttributeSet::default();
        let partition = input.with_keys(Expr::columns(stand_ins.filter(|column| seen.insert(column))));

        if partition.is_empty() {
            // Every outer row that matches at all gets the same rows, so a plain limit will do.
            return Ok(input
                .under(|rows| slice.of_sorted(rows, order))
                .projected(Expr::columns(plan.output())));
        }
        let (numbering, number) = named("rn", self.row_number(&partition, &order));
        let numbered = input.under(|child| {
            let window = Plan::from(PlanKind::Window { list: vec![numbering], partition, order, child });
            window.filter_all(slice.condition(&number))
        });
        Ok(numbered.projected(Expr::columns(plan.output())))
    }

    fn row_number(&self, partition: &[Expr], order: &[SortOrder]) -> Expr {
        let (function, dialect) = (&ROW_NUMBER, self.dialect);
        let call = AggregateCall { function, args: Vec::new(), distinct: false, filter: None, dialect };
        let frame = WindowFrame {
            counts_rows: true,
            lower: FrameBound::UnboundedPreceding,
            upper: FrameBound::CurrentRow,
        };
        let spec = WindowSpec { partition: partition.to_vec(), order: order.to_vec(), frame: Some(frame) };
        ExprKind::Window(WindowCall { call, spec }).into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn rows_are_numbered_for_each_outer_row() {
        let plan = lateral("SELECT y FROM u WHERE x = a ORDER BY y LIMIT 2 OFFSET 1");
        plan.has("Filter ((rn > 1) AND (rn <= 3)) Window");
        plan.has("AS rn], [x], [y ASC NULLS FIRST]");
    }

    #[test]
    fn a_sort_key_that_is_not_selected_still_counts() {
        lateral("SELECT y FROM u WHERE x = a + 1 ORDER BY z LIMIT 1").has("AS rn], [x], [z ASC NULLS FIRST]");
    }

    #[test]
    fn a_limit_below_the_correlation_stays() {
        lateral("SELECT y FROM (SELECT * FROM u LIMIT 2) WHERE x = a").has("GlobalLimit 2");
    }
}
