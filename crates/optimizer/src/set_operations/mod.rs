//! Rules for `UNION`, `EXCEPT` and `INTERSECT`. Only `UNION ALL` is left once they have run.

mod combine_unions;
mod remove_noop_union;
mod replace_distinct_with_aggregate;
mod replace_except_with_anti_join;
mod replace_except_with_filter;
mod replace_intersect_with_semi_join;
mod rewrite_except_all;
mod rewrite_intersect_all;
mod row_equality;
mod tagged_union;

pub(crate) use combine_unions::CombineUnions;
pub(crate) use remove_noop_union::RemoveNoopUnion;
pub(crate) use replace_distinct_with_aggregate::ReplaceDistinctWithAggregate;
pub(crate) use replace_except_with_anti_join::ReplaceExceptWithAntiJoin;
pub(crate) use replace_except_with_filter::ReplaceExceptWithFilter;
pub(crate) use replace_intersect_with_semi_join::ReplaceIntersectWithSemiJoin;
pub(crate) use rewrite_except_all::RewriteExceptAll;
pub(crate) use rewrite_intersect_all::RewriteIntersectAll;
