//! Preparations: the rules that turn what the strategies chose into a plan that can run.

mod collapse_codegen_stages;
mod combine_adjacent_aggregation;
mod ensure_requirements;
mod fingerprint;
mod insert_columnar_transitions;
mod insert_sort_for_limit_and_offset;
mod push_down_local_sort;
mod remove_redundant_projects;
mod remove_redundant_sorts;
mod replace_hash_with_sort_agg;
mod reuse_exchange_and_subquery;

use catalyst_tree::Batch;

use crate::Planner;

pub(crate) const BATCHES: &[Batch<Planner>] = &[Batch::once(
    "Preparations",
    &[
        &remove_redundant_projects::RemoveRedundantProjects,
        &ensure_requirements::EnsureRequirements,
        // These five depend on where the exchanges and sorts turned out to be.
        &insert_sort_for_limit_and_offset::InsertSortForLimitAndOffset,
        &push_down_local_sort::PushDownLocalSort,
        &combine_adjacent_aggregation::CombineAdjacentAggregation,
        &replace_hash_with_sort_agg::ReplaceHashWithSortAgg,
        &remove_redundant_sorts::RemoveRedundantSorts,
        &insert_columnar_transitions::ApplyColumnarRulesAndInsertTransitions,
        &collapse_codegen_stages::CollapseCodegenStages,
        // Last, since a rule that rebuilt an exchange would part it from the operators that reuse it.
        &reuse_exchange_and_subquery::ReuseExchangeAndSubquery,
    ],
)];
