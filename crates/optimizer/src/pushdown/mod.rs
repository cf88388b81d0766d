//! Rules that move filters, projections and semi joins towards the data.

mod infer_filters_from_constraints;
mod infer_filters_from_generate;
mod passage;
mod prune_file_source_partitions;
mod prune_filters;
mod prune_hive_table_partitions;
mod push_down_left_semi_anti_join;
mod push_down_predicates;
mod push_extra_predicate_through_join;
mod push_left_semi_left_anti_through_join;
mod push_predicate_through_join;
mod push_predicate_through_non_join;
mod push_projection_through_limit_and_offset;
mod push_projection_through_union;

pub(crate) use infer_filters_from_constraints::InferFiltersFromConstraints;
pub(crate) use infer_filters_from_generate::InferFiltersFromGenerate;
pub(crate) use prune_file_source_partitions::PruneFileSourcePartitions;
pub(crate) use prune_filters::PruneFilters;
pub(crate) use prune_hive_table_partitions::PruneHiveTablePartitions;
pub(crate) use push_down_left_semi_anti_join::PushDownLeftSemiAntiJoin;
pub(crate) use push_down_predicates::PushDownPredicates;
pub(crate) use push_extra_predicate_through_join::PushExtraPredicateThroughJoin;
pub(crate) use push_left_semi_left_anti_through_join::PushLeftSemiLeftAntiThroughJoin;
pub(crate) use push_predicate_through_join::PushPredicateThroughJoin;
pub(crate) use push_predicate_through_non_join::PushPredicateThroughNonJoin;
pub(crate) use push_projection_through_limit_and_offset::PushProjectionThroughLimitAndOffset;
pub(crate) use push_projection_through_union::{PushProjectionThroughUnion, project_each_input};
