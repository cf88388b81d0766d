//! Removes an alias that gives a column the name that it already has, and points its readers at that column.
//!
//! Such an alias stays where its new id matters: to tell the two sides of a join apart, or the columns of a union.
//! So does one that a subquery reads, or gives to the query around it.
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
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        let result = Scope { columns: plan.output_set(), pinned: true, outer: None };
        Ok(remove_aliases(plan, optimizer.is_in_subquery.get().then_some(&result)))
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
    let read = plan.subqueries().flat_map(|subquery| subquery.outer.iter().flat_map(Expr::attributes));
    let joined: AttributeSet =
        read.chain(plan.subqueries().flat_map(|subquery| subquery.plan.columns())).collect();
    let of_subqueries = Scope { columns: &joined, pinned: true, outer };
    let around = if joined.is_empty() { outer } else { Some(&of_subqueries) };
    let mut first: Option<Plan> = None;
    let rewritten = plan.map_children(|child| {
        let scope = match (plan.kind(), &first) {
            (PlanKind::Join { right, .. }, None) => Some((right.output_set(), true)),
            (PlanKind::Join { .. }, Some(left)) => Some((left.output_set(), true)),
            (PlanKind::Union(_), first) => Some((plan.output_set(), first.is_none())),
            _ => None,
        };
        let scope = scope.map(|(columns, pinned)| Scope { columns, pinned, outer: around });
        let child = remove_aliases(child, scope.as_ref().or(around));
        first.get_or_insert_with(|| child.clone());
        child
    });
    let mut given = AttributeSet::default();
    // The keys of an aggregate come before its select list, and give no column.
    let mut keys_left =
        if let PlanKind::Aggregate { grouping, .. } = plan.kind() { grouping.len() } else { 0 };
    let followed = follow_inputs(&rewritten, plan);
    if !followed.is_select_list() {
        return followed;
    }
    followed.map_expressions(|item| {
        if keys_left > 0 {
            keys_left -= 1;
            return item.clone();
        }
        let (Some(column), Some(own)) = (item.without_alias().as_attribute(), item.to_attribute()) else {
            return item.clone();
        };
        let tells_copies_apart = outer.is_some() && given.contains(column);
        // Spark counts the name that it makes up for a computed key of a grouping set as a new one.
        let names_a_key = own.name.ends_with(')')
            && matches!(plan.kind(), PlanKind::Aggregate { .. })
            && plan.contains(Pattern::Expand);
        if column.name != own.name
            || names_a_key
            || tells_copies_apart
            || is_pinned(outer, column)
            || is_pinned(outer, &own)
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
