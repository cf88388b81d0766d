//! Makes a decorrelated subquery ready to be the right side of a join.

use catalyst_expressions::Subquery;
use catalyst_logical::{JoinHint, JoinStrategyHint};

use super::decorrelate::fill_domains;
use crate::columns::Substitution;
use crate::prelude::*;

/// The rows of a subquery for all outer rows, and the conditions that say which belong to which.
pub(super) struct RightSide {
    pub plan: Plan,
    pub conditions: Vec<Expr>,
    pub hint: Option<JoinStrategyHint>,
}

impl RightSide {
    /// `subquery`, to be joined to `outer`.
    pub fn of(subquery: &Subquery, outer: &Plan) -> RightSide {
        let plan = fill_domains(subquery, outer);
        RightSide { plan, conditions: subquery.join_condition.clone(), hint: subquery.hint }
            .apart_from(outer.output_set())
    }

    /// Renames the columns that are also in `taken`, as they are when a rule has copied a subquery.
    pub fn apart_from(self, taken: &AttributeSet) -> RightSide {
        if self.plan.output_set().is_disjoint(taken) {
            return self;
        }
        let item = |column: &Attribute| {
            if taken.contains(column) { Expr::from(column).alias(column.name.clone()) } else { column.into() }
        };
        let plan = self.plan.project(self.plan.output().iter().map(item).collect());
        let renamed = Substitution::by_position(&self.plan, &plan);
        RightSide {
            plan,
            conditions: self.conditions.iter().map(|condition| renamed.apply(condition)).collect(),
            hint: self.hint,
        }
    }

    pub fn joined_to(self, outer: &Plan, join_type: JoinType) -> Plan {
        let condition = Expr::all_of(self.conditions);
        let hint = JoinHint { left: None, right: self.hint };
        PlanKind::Join { left: outer.clone(), right: self.plan, join_type, condition, hint }.into()
    }
}
