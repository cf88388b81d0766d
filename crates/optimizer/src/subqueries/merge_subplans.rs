//! Computes scalar subqueries over the same rows in one pass.
//!
//! They become one subquery that gives a struct, and each reads its own field. The planner runs equal subqueries
//! only once, so the table is read once.
//!
//! ```sql
//! SELECT (SELECT min(x) FROM u WHERE y > 0), (SELECT max(x) FROM u WHERE y > 0)
//! ```

use catalyst_expressions::{ExprId, Subquery, SubqueryKind};
use catalyst_functions::NAMED_STRUCT;
use hashbrown::HashMap;

use super::replace_subqueries;
use crate::prelude::*;
use crate::same_result::same_result;

pub(crate) struct MergeSubplans;

impl Rule<Optimizer> for MergeSubplans {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        if optimizer.is_in_subquery.get() || !plan.contains(Pattern::Subquery) {
            return Ok(plan.clone());
        }
        // For each subquery: which of the `shared` plans computes it, and as which column.
        let mut places: HashMap<ExprId, (usize, Attribute)> = HashMap::new();
        let mut shared: Vec<Plan> = Vec::new();
        let is_scalar = |subquery: &&Subquery| matches!(subquery.kind, SubqueryKind::Scalar { .. });
        for subquery in plan.nodes().flat_map(Plan::subqueries).filter(is_scalar) {
            places.entry(subquery.id).or_insert_with(|| share(Plan::of(subquery), &mut shared));
        }
        let packed: Vec<_> = shared.iter().map(|plan| packed(plan, optimizer)).collect();
        let read = |subquery: &Subquery| {
            let (index, column) = places.get(&subquery.id)?;
            let value = Expr::from(subquery.with_plan(packed[*index].clone()));
            let columns = shared[*index].output();
            let ordinal = columns.iter().position(|field| field.id == column.id)?;
            let name = columns[ordinal].name.clone();
            Some(if columns.len() == 1 {
                value
            } else {
                ExprKind::GetStructField { child: value, ordinal, name }.into()
            })
        };
        plan.try_transform_up(Pattern::Subquery, |node| {
            replace_subqueries(node, |subquery| Ok(read(subquery))).map(Some)
        })
    }
}

/// Merges `plan` into the first of `shared` that can take it, or adds it to them.
fn share(plan: &Plan, shared: &mut Vec<Plan>) -> (usize, Attribute) {
    let column = &plan.output()[0];
    for (index, old) in shared.iter_mut().enumerate() {
        if let Some(merged) = merge(plan, old).filter(|_| !plan.contains(Pattern::Nondeterministic))
            && let Some(column) = merged.columns.get(&column.id)
        {
            *old = merged.plan;
            return (index, column.clone());
        }
    }
    shared.push(plan.clone());
    (shared.len() - 1, column.clone())
}

/// `plan` with one column: a struct, if it has several.
fn packed(plan: &Plan, optimizer: &Optimizer) -> Plan {
    if plan.output().len() == 1 {
        return plan.clone();
    }
    let fields = plan.output().iter().flat_map(|column| [lit(&*column.name), column.into()]);
    plan.project(vec![NAMED_STRUCT.call(fields.collect(), optimizer.dialect).alias("mergedValue")])
}

/// An old plan that has been given the columns of a new one too.
struct Merged {
    plan: Plan,
    /// What each column of the new plan has become.
    columns: HashMap<ExprId, Attribute>,
}

/// `None` unless the two have the same rows, and differ only in their select lists.
fn merge(new: &Plan, old: &Plan) -> Option<Merged> {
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
            let ((new_list, new), (old_list, old)) = (as_projection(new), as_projection(old));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn aggregates_of_the_same_rows_share_a_subquery() {
        after(
            MergeSubplans,
            "SELECT (SELECT min(x) FROM u WHERE y > 0) AS m, (SELECT max(z) FROM u WHERE y > 0) AS n",
        )
        .has("[scalar-subquery [].min(x) AS m, scalar-subquery [].max(z) AS n]");
    }

    #[test]
    fn those_of_other_rows_do_not() {
        after(MergeSubplans, "SELECT (SELECT min(x) FROM u WHERE y > 0), (SELECT max(x) FROM u WHERE y > 1)")
            .is_unchanged();
    }
}
