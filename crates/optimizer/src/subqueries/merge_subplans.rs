//! Computes scalar subqueries over the same rows in one pass.
//!
//! They become one subquery that gives a struct, and each reads its own field. The planner runs equal subqueries
//! only once, so the table is read once. An aggregate with no `GROUP BY` gives one row too, so it can join in.
//!
//! ```sql
//! SELECT (SELECT min(x) FROM u WHERE y > 0), (SELECT max(x) FROM u WHERE y > 0)
//! ```

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_functions::NAMED_STRUCT;
use hashbrown::HashMap;

use super::merging::merge;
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
        let packed: Vec<_> = shared.plans.iter().map(|shared| packed(&shared.plan, optimizer)).collect();
        let read = |subquery: &Subquery, place: &Place, position: usize| {
            let value = Expr::from(subquery.with_plan(packed[place.plan].clone()));
            let columns = shared.plans[place.plan].plan.output();
            let ordinal = place.columns[position];
            let name = columns[ordinal].name.clone();
            if columns.len() == 1 {
                value
            } else {
                ExprKind::GetStructField { child: value, ordinal, name }.into()
            }
        };
        plan.try_transform_up(Pattern::Subquery | Pattern::Aggregate, |node| {
            let is_merged = |(aggregate, place): &&(&Plan, Place)| {
                aggregate.is_same(node) && shared.plans[place.plan].is_merged
            };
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

/// The plans that will run.
#[derive(Default)]
struct Shared {
    plans: Vec<SharedPlan>,
    /// The positions of those that have each [`Source`], so that a plan is not compared with all the others.
    by_source: HashMap<Source, Vec<usize>>,
}

struct SharedPlan {
    plan: Plan,
    /// Whether it does the work of different plans, rather than only of copies of one.
    is_merged: bool,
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
            let SharedPlan { plan: old, is_merged } = &mut self.plans[index];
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
        self.plans.push(SharedPlan { plan: plan.clone(), is_merged: false });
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
