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
    without_own_aliases(&follow_inputs(&rewritten, plan), outer)
}

/// `plan` without the redundant aliases of its own select list.
fn without_own_aliases(plan: &Plan, outer: Option<&Scope>) -> Plan {
    let Some(list) = plan.select_list() else { return plan.clone() };
    let has_grouping_sets =
        matches!(plan.kind(), PlanKind::Aggregate { .. }) && plan.contains(Pattern::Expand);
    let mut given = AttributeSet::default();
    let mut shorten = |item: &Expr| {
        let column = item.without_alias().as_attribute()?;
        let own = item.to_attribute()?;
        // Spark counts the name that it makes up for a computed key of a grouping set as a new one.
        let is_new_name = column.name != own.name || (has_grouping_sets && own.name.ends_with(')'));
        let tells_copies_apart = outer.is_some() && given.contains(column);
        if is_new_name || tells_copies_apart || is_pinned(outer, column) || is_pinned(outer, &own) {
            return None;
        }
        given.insert(column);
        Some(item.without_alias().clone())
    };
    let shorter: Vec<Expr> = list.iter().map(|item| shorten(item).unwrap_or_else(|| item.clone())).collect();
    if shorter == list { plan.clone() } else { plan.with_select_list(shorter) }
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
