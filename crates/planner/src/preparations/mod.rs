//! Preparations: the rules that turn what the strategies chose into a plan that can run.

mod collapse_codegen_stages;
mod combine_adjacent_aggregation;
mod ensure_requirements;
mod fingerprint;
mod insert_columnar_transitions;
mod insert_sort_for_limit_and_offset;
mod plan_subqueries;
mod push_down_local_sort;
mod remove_redundant_projects;
mod remove_redundant_sorts;
mod remove_redundant_window_group_limits;
mod replace_hash_with_sort_agg;
mod reuse_exchange_and_subquery;

use catalyst_tree::Batch;

use crate::Planner;

/// Reuse is last, since a rule that rebuilt an exchange would part it from the operators that reuse it.
pub(crate) const BATCHES: &[Batch<Planner>] =
    &[PREPARATIONS, Batch::once("Reuse", &[&reuse_exchange_and_subquery::ReuseExchangeAndSubquery])];

/// What a statement goes through, and each of its subqueries too.
const PREPARATIONS: Batch<Planner> = Batch::once(
    "Preparations",
    &[
        &plan_subqueries::PlanSubqueries,
        &remove_redundant_projects::RemoveRedundantProjects,
        &ensure_requirements::EnsureRequirements,
        // These six depend on where the exchanges and sorts turned out to be.
        &insert_sort_for_limit_and_offset::InsertSortForLimitAndOffset,
        &push_down_local_sort::PushDownLocalSort,
        &combine_adjacent_aggregation::CombineAdjacentAggregation,
        &replace_hash_with_sort_agg::ReplaceHashWithSortAgg,
        &remove_redundant_sorts::RemoveRedundantSorts,
        &remove_redundant_window_group_limits::RemoveRedundantWindowGroupLimits,
        &insert_columnar_transitions::ApplyColumnarRulesAndInsertTransitions,
        &collapse_codegen_stages::CollapseCodegenStages,
    ],
);

#[cfg(test)]
mod tests {
    use catalyst_logical::JoinType::*;
    use catalyst_logical::Plan;
    use catalyst_tree::TreeNode;

    use crate::fixtures::*;
    use crate::{Distribution, SparkPlan};

    /// The rules after `EnsureRequirements` remove and replace operators, and must break nothing by it.
    #[test]
    fn every_requirement_holds_in_every_stack_of_three_operators() {
        let operators: [fn(&Plan) -> Plan; 14] = [
            top_ranked,
            |plan| windowed(plan, &["k", "v"]),
            |plan| distributed(plan, &["k"], 3),
            |plan| distributed(plan, &[], 4),
            |plan| grouped(plan, &["k", "v"]),
            |plan| grouped(plan, &["v", "k"]),
            |plan| sorted(plan, &["k"], false),
            |plan| sorted(plan, &["k", "v"], true),
            |plan| plan.limit(lit(2)),
            |plan| offset(plan, 1),
            |plan| union(plan, plan),
            |plan| joined(plan, &table(), LeftSemi, &["k"]),
            |plan| joined(plan, &table(), Inner, &["k", "v"]),
            |plan| joined(plan, &table(), FullOuter, &["k"]),
        ];
        let grow = |plans: Vec<Plan>| plans.iter().flat_map(|plan| operators.map(|add| add(plan))).collect();
        for query in grow(grow(grow(vec![table()]))) {
            for plan in [planned(&query), planned_with(&query, &[NO_BROADCAST])] {
                assert!(plan.nodes().all(has_what_it_requires), "{plan}");
                assert!(plan.nodes().all(has_sides_alike), "{plan}");
            }
        }
    }

    fn has_what_it_requires(plan: &SparkPlan) -> bool {
        let requirements = plan.required_distribution().into_iter().zip(plan.required_ordering());
        plan.children().into_iter().zip(requirements).all(|(child, (distribution, order))| match distribution
        {
            Distribution::Broadcast { .. } => {
                text(child).lines().next().unwrap().contains("BroadcastExchange")
            }
            _ => child.output_partitioning().satisfies(&distribution) && child.is_sorted_by(&order),
        })
    }

    fn has_sides_alike(plan: &SparkPlan) -> bool {
        let crate::SparkPlanKind::Join(join) = plan.kind() else { return true };
        !join.is_shuffled()
            || join.left.output_partitioning().partitions == join.right.output_partitioning().partitions
    }
}
