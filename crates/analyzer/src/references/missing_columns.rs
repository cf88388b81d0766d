//! Carries up columns that an operator needs but that its input does not give.
//!
//! `SELECT item FROM orders ORDER BY id` sorts by a column that the select list dropped. The fix is to add `id`
//! to the select list, sort, and drop it again.

use catalyst_expressions::{Attribute, AttributeSet, Expr};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::TreeNode;

/// The input of `plan`, if a clause above can name the columns that `plan` drops. A step of a pipe hides them.
pub(super) fn reachable_input(plan: &Plan) -> Option<&Plan> {
    plan.row_source().filter(|_| !matches!(plan.kind(), PlanKind::PipeOperator(_)))
}

/// The grouping keys of an aggregate that are plain columns. It can give them whether or not it lists them.
pub(super) fn key_columns(plan: &Plan) -> Vec<Attribute> {
    let PlanKind::Aggregate { grouping, .. } = plan.kind() else { return Vec::new() };
    grouping.iter().filter_map(Expr::as_attribute).cloned().collect()
}

/// `operator`, with whatever it reads carried up to it, and with the same output as before.
pub(crate) fn supply_missing_columns(operator: &Plan) -> Plan {
    let mut seen = AttributeSet::default();
    let missing: Vec<&Attribute> =
        operator.missing_input().into_iter().filter(|column| seen.insert(column)).collect();
    if missing.is_empty() {
        return operator.clone();
    }
    operator.map_children(|child| carry_up(child, &missing)).with_output_of(operator)
}

/// `plan`, also giving those of `wanted` that are found below it.
fn carry_up(plan: &Plan, wanted: &[&Attribute]) -> Plan {
    let wanted: Vec<&Attribute> =
        wanted.iter().copied().filter(|column| !plan.output_set().contains(column)).collect();
    let keys: AttributeSet = key_columns(plan).iter().collect();
    if let Some(list) = plan.select_list().filter(|_| wanted.iter().any(|column| keys.contains(column))) {
        return plan.with_select_list(
            [list, &Expr::columns(wanted.into_iter().filter(|column| keys.contains(column)))].concat(),
        );
    }
    if wanted.is_empty() || (plan.row_source().is_none() && !matches!(plan.kind(), PlanKind::Join { .. })) {
        return plan.clone();
    }
    let plan = plan.map_children(|child| carry_up(child, &wanted));
    let PlanKind::Project { list, child } = plan.kind() else { return plan };
    let position = |column: &Attribute| child.output().iter().position(|other| other.id == column.id);
    let mut found: Vec<&Attribute> = wanted.into_iter().filter(|column| position(column).is_some()).collect();
    found.sort_by_key(|column| position(column));
    plan.with_select_list([list.clone(), Expr::columns(found)].concat())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_sort_key_is_carried_through_a_projection_but_not_through_distinct() {
        assert_eq!(
            operators("SELECT item FROM orders ORDER BY id")[..3],
            ["Project [item]", "Sort [id ASC NULLS FIRST], true", "Project [item, id]"]
        );
        assert_eq!(
            refusal("SELECT DISTINCT item FROM orders ORDER BY id"),
            "UNRESOLVED_COLUMN.WITH_SUGGESTION"
        );
    }
}
