//! Reaching the plans inside an operator's expressions.
//!
//! The optimizer has turned every correlated subquery into a join. So those that are left give the same result
//! for every row, and are run just once.

use std::any::Any;

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind, Subquery, SubqueryPlan};
use catalyst_tree::{Pattern, Patterns, TreeNode, with_stack};
use catalyst_types::Result;

use crate::{SparkPlan, SparkPlanKind};

impl SubqueryPlan for SparkPlan {
    fn columns(&self) -> &[Attribute] {
        self.output()
    }

    fn is_analyzed(&self) -> bool {
        true
    }

    fn patterns_inside(&self) -> Patterns {
        self.patterns()
    }

    fn equals(&self, other: &dyn SubqueryPlan) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn label(&self, _: ExprId) -> Option<String> {
        Some(crate::print::subquery_label(self))
    }
}

impl SparkPlan {
    /// The plan of a subquery in a physical plan: a [`Subquery`](SparkPlanKind::Subquery) operator, or a
    /// [`ReusedSubquery`](SparkPlanKind::ReusedSubquery).
    pub fn of(subquery: &Subquery) -> &SparkPlan {
        subquery.plan_as().expect("the subqueries of a physical plan are physical")
    }

    /// The operator that this one reuses, or else this one.
    pub fn original(&self) -> &SparkPlan {
        match self.kind() {
            SparkPlanKind::ReusedSubquery(first) | SparkPlanKind::ReusedExchange { exchange: first, .. } => {
                first
            }
            _ => self,
        }
    }

    /// The subqueries in this operator's own expressions.
    pub fn subqueries(&self) -> impl Iterator<Item = &Subquery> {
        let holders = if self.contains(Pattern::Subquery) { self.expressions() } else { Vec::new() };
        holders.into_iter().flat_map(Expr::subqueries)
    }

    /// Gives each subquery in this operator's own expressions the plan that `replace` makes for it.
    pub(crate) fn replan_subqueries(
        &self,
        mut replace: impl FnMut(&Subquery) -> Result<SparkPlan>,
    ) -> Result<SparkPlan> {
        if self.subqueries().next().is_none() {
            return Ok(self.clone());
        }
        let mut replan = |node: &Expr| {
            let Some(subquery) = node.as_subquery() else { return Ok(None) };
            let plan = with_stack(|| replace(subquery))?;
            Ok(Some(Expr::new(ExprKind::Subquery(subquery.with_plan(plan)), node.span())))
        };
        self.try_map_expressions(|expr| expr.try_transform_up(Pattern::Subquery, &mut replan))
    }
}
