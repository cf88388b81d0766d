//! Removes an alias that gives a column the name that it already has, and points its readers at that column.
//!
//! Such an alias stays where its new id matters: to tell the two sides of a join apart, or the columns of a union.
//!
//! ```sql
//! SELECT a AS a FROM t
//! ```

use catalyst_expressions::ExprId;
use hashbrown::HashMap;

use crate::columns::map_columns;
use crate::prelude::*;

pub(crate) struct RemoveRedundantAliases;

impl Rule<Optimizer> for RemoveRedundantAliases {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(remove_aliases(plan, None))
    }
}

/// What the operators above say about some columns: whether aliases of them, or giving them, must stay.
struct Scope<'a> {
    columns: &'a AttributeSet,
    pinned: bool,
    outer: Option<&'a Scope<'a>>,
}

fn is_pinned(scope: Option<&Scope>, column: &Attribute) -> bool {
    let mut scopes = std::iter::successors(scope, |scope| scope.outer);
    scopes.find(|scope| scope.columns.contains(column)).is_some_and(|scope| scope.pinned)
}

fn remove_aliases(plan: &Plan, outer: Option<&Scope>) -> Plan {
    if !plan.contains(Pattern::Alias) {
        return plan.clone();
    }
    let mut first: Option<Plan> = None;
    let rewritten = plan.map_children(|child| {
        let scope = match (plan.kind(), &first) {
            (PlanKind::Join { right, .. }, None) => Some((right.output_set(), true)),
            (PlanKind::Join { .. }, Some(left)) => Some((left.output_set(), true)),
            (PlanKind::Union(_), first) => Some((plan.output_set(), first.is_none())),
            _ => None,
        };
        let scope = scope.map(|(columns, pinned)| Scope { columns, pinned, outer });
        let child = remove_aliases(child, scope.as_ref().or(outer));
        first.get_or_insert_with(|| child.clone());
        child
    });
    let mut given = AttributeSet::default();
    // The keys of an aggregate come before its select list, and give no column.
    let mut keys_left =
        if let PlanKind::Aggregate { grouping, .. } = plan.kind() { grouping.len() } else { 0 };
    follow_inputs(&rewritten, plan).map_expressions(|item| {
        if keys_left > 0 {
            keys_left -= 1;
            return item.clone();
        }
        let (Some(column), Some(own)) = (item.without_alias().as_attribute(), item.to_attribute()) else {
            return item.clone();
        };
        let tells_copies_apart = outer.is_some() && given.contains(column);
        if column.name != own.name || tells_copies_apart || is_pinned(outer, column) || is_pinned(outer, &own)
        {
            return item.clone();
        }
        given.insert(column);
        item.without_alias().clone()
    })
}

/// Points the references of `plan` at the columns that its inputs give now, in place of those of `before`.
fn follow_inputs(plan: &Plan, before: &Plan) -> Plan {
    if plan.is_same(before) {
        return plan.clone();
    }
    let pairs = before.input().zip(plan.input()).filter(|(old, new)| old.id != new.id);
    let moved: HashMap<ExprId, &Attribute> = pairs.map(|(old, new)| (old.id, new)).collect();
    map_columns(plan, |old| Some(moved.get(&old.id)?.with_name(old.name.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn the_same_name_needs_no_alias() {
        after(RemoveRedundantAliases, "SELECT a AS a FROM t").has("Project [a] t");
    }

    #[test]
    fn a_new_name_does() {
        after(RemoveRedundantAliases, "SELECT a AS c FROM t").is_unchanged();
    }
}
