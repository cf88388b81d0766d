//! Drops each column as early as possible: right after the last operator that reads it.
//!
//! An operator that needs less than its input gives has a projection put below it. That projection then prunes
//! the next operator down in the same way, until the columns are not even read from the files.
//!
//! ```sql
//! SELECT a FROM t JOIN u ON a = x
//! ```

use catalyst_logical::Generate;

use super::generator_nested_column_aliasing::explode_one_field;
use super::nested_column_aliasing::extract_fields_early;
use crate::columns::only_those_in;
use crate::joins::rejoin;
use crate::prelude::*;

pub(crate) struct ColumnPruning;

impl Rule<Optimizer> for ColumnPruning {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        let readers = Pattern::Project | Pattern::Aggregate | Pattern::Expand | Pattern::Join;
        let pruned = plan.transform_down(readers, |node| match node.kind() {
            PlanKind::Project { child, .. } if would_be_undone(node, child) => None,
            PlanKind::Project { child, .. } => {
                let pruned = prune(child, &node.references()).filter(|pruned| pruned != child);
                pruned
                    .map(|pruned| node.with_child(pruned))
                    .or_else(|| extract_fields_early(node))
                    .or_else(|| explode_one_field(node, optimizer.dialect))
            }
            PlanKind::Aggregate { child, .. } | PlanKind::Expand { child, .. } => {
                narrowed(child, &node.references())
                    .map(|child| node.with_child(child))
                    .or_else(|| extract_fields_early(node))
            }
            PlanKind::Join { left, right, join_type, condition, .. }
                if join_type.is_semi_or_anti() || matches!(join_type, JoinType::Existence(_)) =>
            {
                Some(rejoin(node, left, &narrowed(right, &node.references())?, condition.clone()))
            }
            _ => None,
        });
        Ok(pruned.transform_up(Pattern::Filter, without_projection_below_filter))
    }
}

/// A projection of `plan` that gives only the `needed` columns, if it has others.
fn narrowed(plan: &Plan, needed: &AttributeSet) -> Option<Plan> {
    let kept = || plan.output().iter().filter(|column| needed.contains(column));
    (!plan.output_set().is_subset(needed)).then(|| plan.project(Expr::columns(kept())))
}

/// `plan`, doing less because only the `needed` columns of its output are read.
fn prune(plan: &Plan, needed: &AttributeSet) -> Option<Plan> {
    if plan.output_set().is_subset(needed) && !matches!(plan.kind(), PlanKind::Join { .. }) {
        return None;
    }
    match plan.kind() {
        PlanKind::Project { list, child } => Some(child.project(only_those_in(list, needed))),
        PlanKind::Aggregate { grouping, list, child } => {
            Some(child.aggregate(grouping.clone(), only_those_in(list, needed)))
        }
        PlanKind::Generate(generate) => {
            let read = generate.generator.references();
            let child =
                narrowed(&generate.child, &read.union(needed)).unwrap_or_else(|| generate.child.clone());
            let unrequired =
                (0..child.output().len()).filter(|&index| !needed.contains(&child.output()[index])).collect();
            Some(PlanKind::Generate(Generate { unrequired, child, ..generate.clone() }).into())
        }
        PlanKind::Expand { projections, output, child } => {
            let kept = |list: &Vec<Expr>| {
                list.iter()
                    .zip(output)
                    .filter(|(_, column)| needed.contains(column))
                    .map(|(value, _)| value.clone())
                    .collect()
            };
            let projections = projections.iter().map(kept).collect();
            let output = output.iter().filter(|column| needed.contains(column)).cloned().collect();
            Some(PlanKind::Expand { projections, output, child: child.clone() }.into())
        }
        PlanKind::Window { list, partition, order, child }
            if only_those_in(list, needed).len() < list.len() =>
        {
            let list = only_those_in(list, needed);
            let partition = partition.clone();
            let order = order.clone();
            let child = child.clone();
            Some(if list.is_empty() {
                child
            } else {
                PlanKind::Window { list, partition, order, child }.into()
            })
        }
        // Each round reads the columns of the last by position.
        PlanKind::UnionLoop { .. } => None,
        PlanKind::Union(_) => Some(plan.map_children(|input| {
            let pairs = input.output().iter().zip(plan.output());
            input.project(
                pairs.filter(|(_, merged)| needed.contains(merged)).map(|(own, _)| own.into()).collect(),
            )
        })),
        // These compare whole rows, so they need every column.
        PlanKind::Distinct(_) | PlanKind::Except { .. } | PlanKind::Intersect { .. } => None,
        _ => {
            let needed = plan.references().union(needed);
            let pruned = plan.map_children(|input| narrowed(input, &needed).unwrap_or_else(|| input.clone()));
            (!pruned.is_same(plan)).then_some(pruned)
        }
    }
}

/// Whether `project` would put a projection below a filter only to have it taken out again, with nothing further down
/// to prune. That would rebuild the whole plan in every pass.
fn would_be_undone(project: &Plan, input: &Plan) -> bool {
    let PlanKind::Filter { child: leaf, .. } = input.kind() else { return false };
    leaf.children().is_empty() && !project.contains(Pattern::GetStructField | Pattern::Generate)
}

/// Takes out a projection between a filter and its input, which would only be pushed above the filter again.
fn without_projection_below_filter(node: &Plan) -> Option<Plan> {
    let PlanKind::Project { child: filter, .. } = node.kind() else { return None };
    let PlanKind::Filter { child: below, .. } = filter.kind() else { return None };
    let PlanKind::Project { list, child } = below.kind() else { return None };
    list.iter()
        .all(|item| item.as_attribute().is_some())
        .then(|| node.with_child(filter.with_child(child.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_join_reads_only_its_keys() {
        after(ColumnPruning, "SELECT a FROM t JOIN u ON a = x")
            .has("Join Inner, (a = x) Project [a] t Project [x] u");
    }

    #[test]
    fn every_column_is_needed() {
        after(ColumnPruning, "SELECT * FROM t JOIN u ON a = x").is_unchanged();
    }
}
