//! Reaching the plans inside an operator's expressions. They are not its children, so traversals pass them by.

use std::any::Any;
use std::convert::Infallible;

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind, Subquery, SubqueryPlan};
use catalyst_tree::{Extent, Pattern, Patterns, TreeNode, with_stack};

use crate::Plan;

impl SubqueryPlan for Plan {
    fn columns(&self) -> &[Attribute] {
        self.output()
    }

    fn is_analyzed(&self) -> bool {
        self.is_resolved()
    }

    fn patterns_inside(&self) -> Patterns {
        self.patterns()
    }

    fn extent_inside(&self) -> Extent {
        self.extent()
    }

    fn equals(&self, other: &dyn SubqueryPlan) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn renumbered(&self, subquery: &Subquery) -> Subquery {
        // Counting down from the top keeps clear of the ids of real columns.
        let mut last = u64::MAX;
        let mut next = || {
            last -= 1;
            ExprId(last)
        };
        let plan = self.transform_up_with_new_output(Pattern::Any, |node| {
            let without_id =
                |expr: &Expr| Some(Subquery { id: ExprId(0), ..expr.as_subquery()?.clone() }.into());
            Some(
                node.map_expressions(|expr| expr.transform_up(Pattern::Subquery, without_id))
                    .with_ids_from(&mut next),
            )
        });
        let renumber = |old: &Attribute| {
            let position = self.output().iter().position(|column| column.id == old.id)?;
            Some(Attribute { id: plan.output()[position].id, ..old.clone() }.into())
        };
        let conditions =
            subquery.join_condition.iter().map(|term| term.replace_attributes(renumber).canonical().clone());
        Subquery { join_condition: conditions.collect(), ..subquery.with_plan(plan.clone()) }
    }
}

impl Plan {
    /// The plan of a subquery in a logical plan.
    pub fn of(subquery: &Subquery) -> &Plan {
        subquery.plan_as().expect("the subqueries of a logical plan are logical")
    }

    /// The subqueries in this operator's own expressions.
    pub fn subqueries(&self) -> impl Iterator<Item = &Subquery> {
        self.contains(Pattern::Subquery)
            .then(|| self.expressions())
            .into_iter()
            .flatten()
            .flat_map(Expr::subqueries)
    }

    /// Every operator, those of subqueries at any depth included.
    pub fn nodes_with_subqueries(&self) -> impl Iterator<Item = &Plan> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev().chain(node.subqueries().map(Plan::of)));
            Some(node)
        })
    }

    /// Replaces the plan of each subquery in this operator's own expressions.
    pub fn map_subqueries(&self, mut replace: impl FnMut(&Plan) -> Plan) -> Plan {
        let Ok(plan) = self.try_map_subqueries(|plan| Ok::<_, Infallible>(replace(plan)));
        plan
    }

    /// [`map_subqueries`](Self::map_subqueries), stopping at the first error.
    pub fn try_map_subqueries<E>(
        &self,
        mut replace: impl FnMut(&Plan) -> Result<Plan, E>,
    ) -> Result<Plan, E> {
        if !self.contains(Pattern::Subquery) {
            return Ok(self.clone());
        }
        self.try_map_expressions(|expr| {
            expr.try_transform_up(Pattern::Subquery, |node| {
                let Some(subquery) = node.as_subquery() else { return Ok(None) };
                let plan = with_stack(|| replace(Plan::of(subquery)))?;
                Ok((!plan.is_same(Plan::of(subquery)))
                    .then(|| Expr::new(ExprKind::Subquery(subquery.with_plan(plan)), node.span())))
            })
        })
    }

    /// Like [`transform_up`](TreeNode::transform_up), going into subqueries too.
    pub fn transform_up_with_subqueries(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Plan) -> Option<Plan>,
    ) -> Plan {
        fn visit(plan: &Plan, patterns: Patterns, rewrite: &mut dyn FnMut(&Plan) -> Option<Plan>) -> Plan {
            plan.transform_up(patterns, |node| {
                let node = node.map_subqueries(|inner| visit(inner, patterns, rewrite));
                Some(rewrite(&node).unwrap_or(node))
            })
        }
        visit(self, patterns.into() | Pattern::Subquery, &mut rewrite)
    }
}
