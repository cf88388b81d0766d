//! Rules for the order, the type and the keys of joins.

mod check_cartesian_products;
mod eliminate_outer_join;
mod normalize_floating_numbers;
mod optimize_join_condition;
mod rebuild;
mod reorder_join;

pub(crate) use check_cartesian_products::CheckCartesianProducts;
pub(crate) use eliminate_outer_join::EliminateOuterJoin;
pub(crate) use normalize_floating_numbers::NormalizeFloatingNumbers;
pub(crate) use optimize_join_condition::OptimizeJoinCondition;
pub(crate) use rebuild::{can_join_on, rejoin};
pub(crate) use reorder_join::ReorderJoin;
