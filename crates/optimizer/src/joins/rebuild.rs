//! Changing a join, and what its condition may hold.

use catalyst_expressions::SubqueryKind;

use crate::prelude::*;

/// A join with the type and the hints of `join`, over other inputs or with another condition.
pub(crate) fn rejoin(join: &Plan, new_left: &Plan, new_right: &Plan, new_condition: Option<Expr>) -> Plan {
    let mut kind = join.kind().clone();
    if let PlanKind::Join { left, right, condition, .. } = &mut kind {
        (*left, *right, *condition) = (new_left.clone(), new_right.clone(), new_condition);
    }
    join.replaced_by(kind)
}

/// Whether a term of a filter can become part of a join's condition. A subquery that will itself become a join
/// cannot.
pub(crate) fn can_join_on(term: &Expr) -> bool {
    term.is_deterministic()
        && term
            .subqueries()
            .all(|subquery| matches!(subquery.kind, SubqueryKind::Scalar { .. }) && !subquery.is_correlated())
}
