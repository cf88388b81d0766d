//! Computes scalar subqueries over the same rows in one pass.
//!
//! They become one subquery that gives a struct, and each reads its own field. The planner runs equal subqueries
//! only once, so the table is read once. An aggregate with no `GROUP BY` gives one row too, so it can join in.
//!
//! ```sql
//! SELECT (SELECT min(x) FROM u WHERE y > 0), (SELECT max(x) FROM u WHERE y > 0)
//! ```

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use catalyst_expressions::{ExprId, Subquery, SubqueryKind};
use catalyst_functions::NAMED_STRUCT;
use hashbrown::HashMap;

use super::{is_ungrouped, replace_subqueries};
use crate::columns::standing_in;
use crate::prelude::*;
use crate::same_result::{Fingerprint, same_result};

pub(crate) struct MergeSubplans;

impl Rule<Optimizer> for MergeSubplans {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        if optimizer.is_in_subquery.get() {
            return Ok(plan.clone());
        }
        let mut shared = Shared::default();
        let mut places = HashMap::new();
        let is_scalar = |subquery: &&Subquery| matches!(subquery.kind, SubqueryKind::Scalar { .. });
        for subquery in plan.nodes().flat_map(Plan::subqueries).filter(is_scalar) {
            places.entry(subquery.id).or_insert_with(|| shared.add(Plan::of(subquery)));
        }
        let aggregates: Vec<_> =
            plan.nodes().filter(|node| can_be_subquery(node)).map(|node| (node, shared.add(node))).collect();
        let packed: Vec<_> = shared.plans.iter().map(|(plan, _)| packed(plan, optimizer)).collect();
        let read = |subquery: &Subquery, place: &Place, position: usize| {
            let value = Expr::from(subquery.with_plan(packed[place.plan].clone()));
            let (columns, ordinal) = (shared.plans[place.plan].0.output(), place.columns[position]);
            let name = columns[ordinal].name.clone();
            if columns.len() == 1 {
                value
            } else {
                ExprKind::GetStructField { child: value, ordinal, name }.into()
            }
        };
        plan.try_transform_up(Pattern::Subquery | Pattern::Aggregate, |node| {
            let is_merged =
                |(aggregate, place): &&(&Plan, Place)| aggregate.is_same(node) && shared.plans[place.plan].1;
            if let Some((_, place)) = aggregates.iter().find(is_merged) {
                let item = |(position, column)| {
                    standing_in(
                        &read(&Subquery::new(SubqueryKind::SCALAR, node.clone()), place, position),
                        column,
                    )
                };
                let list = node.output().iter().enumerate().map(item).collect();
                return Ok(Some(Plan::from(PlanKind::OneRowRelation).project(list)));
            }
            replace_subqueries(node, |subquery| {
                Ok(places.get(&subquery.id).map(|place| read(subquery, place, 0)))
            })
            .map(Some)
        })
    }
}

/// Whether `plan` is an innermost aggregate with no `GROUP BY`, which can be computed before the query starts.
fn can_be_subquery(plan: &Plan) -> bool {
    is_ungrouped(plan)
        && !plan.output().is_empty()
        && !plan.contains(Pattern::Subquery | Pattern::UnionLoop | Pattern::Cte)
        && !plan.nodes().skip(1).any(is_ungrouped)
}

/// The plans that will run, each with whether it has been merged with a different one.
#[derive(Default)]
struct Shared {
    plans: Vec<(Plan, bool)>,
    /// The positions of those that have each [`Source`], so that a plan is not compared with all the others.
    by_source: HashMap<Source, Vec<usize>>,
}

/// What any two plans that can be merged share: their first table, and the constants in their filters.
#[derive(PartialEq, Eq, Hash)]
struct Source(Option<Fingerprint>, u64);

impl Source {
    fn of(plan: &Plan) -> Source {
        let filters = plan.nodes().filter(|node| matches!(node.kind(), PlanKind::Filter { .. }));
        let constants =
            filters.flat_map(Plan::expressions).flat_map(Expr::nodes).filter_map(Expr::as_literal);
        let hashes = constants.map(|constant| BuildHasherDefault::<DefaultHasher>::new().hash_one(constant));
        let table = plan.nodes().find(|node| node.children().is_empty());
        Source(table.and_then(Fingerprint::of), hashes.fold(0, u64::wrapping_add))
    }
}

/// Which of the shared plans does the work of some plan, and where each of its columns is.
struct Place {
    plan: usize,
    columns: Vec<usize>,
}

impl Shared {
    /// Merges `plan` into the first that can take it, or adds it to them.
    fn add(&mut self, plan: &Plan) -> Place {
        let alike = self.by_source.entry(Source::of(plan)).or_default();
        for &index in alike.iter() {
            let (old, is_merged) = &mut self.plans[index];
            let Some(merged) = merge(plan, old).filter(|_| !plan.contains(Pattern::Nondeterministic)) else {
                continue;
            };
            let position = |column: &Attribute| {
                let id = merged.columns.get(&column.id)?.id;
                merged.plan.output().iter().position(|column| column.id == id)
            };
            if let Some(columns) = plan.output().iter().map(position).collect() {
                *is_merged |= !same_result(plan, old);
                *old = merged.plan;
                return Place { plan: index, columns };
            }
        }
        alike.push(self.plans.len());
        self.plans.push((plan.clone(), false));
        Place { plan: self.plans.len() - 1, columns: (0..plan.output().len()).collect() }
    }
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
    fn so_do_aggregates_that_are_not_subqueries() {
        after(MergeSubplans, "SELECT min(x) AS n FROM u UNION ALL SELECT max(x) AS m FROM u")
            .has("Project [scalar-subquery [].m AS m] OneRowRelation");
    }

    #[test]
    fn those_of_other_rows_do_not() {
        after(MergeSubplans, "SELECT (SELECT min(x) FROM u WHERE y > 0), (SELECT max(x) FROM u WHERE y > 1)")
            .is_unchanged();
    }
}
