//! The part of `MergeSubplans` that makes one plan of two which differ only in what they select.

use catalyst_expressions::ExprId;
use hashbrown::HashMap;

use crate::prelude::*;
use crate::same_result::same_result;

/// An old plan that has been given the columns of a new one too.
pub(super) struct Merged {
    pub plan: Plan,
    /// What each column of the new plan has become.
    pub columns: HashMap<ExprId, Attribute>,
}

/// `None` unless the two have the same rows, and differ only in their select lists.
pub(super) fn merge(new: &Plan, old: &Plan) -> Option<Merged> {
    if same_result(new, old) {
        let columns = new.output().iter().map(|column| column.id).zip(old.output().iter().cloned()).collect();
        return Some(Merged { plan: old.clone(), columns });
    }
    let as_projection = |plan: &Plan| match plan.kind() {
        PlanKind::Project { list, child } => (list.clone(), child.clone()),
        _ => (Expr::columns(plan.output()), plan.clone()),
    };
    with_stack(|| match (new.kind(), old.kind()) {
        (PlanKind::Project { .. }, _) | (_, PlanKind::Project { .. }) => {
            let (new_list, new) = as_projection(new);
            let (old_list, old) = as_projection(old);
            Some(merge(&new, &old)?.with_lists(&new_list, old_list, Plan::project))
        }
        (
            PlanKind::Aggregate { grouping: new_keys, list: new_list, child: new },
            PlanKind::Aggregate { grouping, list, child: old },
        ) => {
            let input = merge(new, old).filter(|input| input.same(new_keys, grouping))?;
            Some(
                input.with_lists(new_list, list.clone(), |child, list| {
                    child.aggregate(grouping.clone(), list)
                }),
            )
        }
        (PlanKind::Filter { condition: wanted, child: new }, PlanKind::Filter { condition, child: old }) => {
            let input = merge(new, old).filter(|input| input.renamed(wanted).semantic_eq(condition))?;
            Some(Merged { plan: input.plan.filter(condition.clone()), ..input })
        }
        _ => None,
    })
}

impl Merged {
    fn renamed(&self, expr: &Expr) -> Expr {
        expr.replace_attributes(|column| self.columns.get(&column.id).map(Expr::from))
    }

    fn same(&self, new: &[Expr], old: &[Expr]) -> bool {
        new.len() == old.len() && new.iter().zip(old).all(|(new, old)| self.renamed(new).semantic_eq(old))
    }

    /// Puts an operator on top whose select list is `list`, and then whatever else `new` has.
    fn with_lists(
        &self,
        new: &[Expr],
        mut list: Vec<Expr>,
        operator: impl Fn(&Plan, Vec<Expr>) -> Plan,
    ) -> Merged {
        let mut place = |item: &Expr| {
            let wanted = self.renamed(item);
            let found =
                list.iter().find(|old| old.without_alias().semantic_eq(wanted.without_alias())).cloned();
            let found = found.unwrap_or_else(|| {
                list.push(wanted.clone());
                wanted
            });
            Some((item.to_attribute()?.id, found.to_attribute()?))
        };
        let columns = new.iter().filter_map(&mut place).collect();
        Merged { plan: operator(&self.plan, list), columns }
    }
}
