//! Rules that drop, merge and simplify projections.

mod collapse_project;
mod column_pruning;
mod foldable_propagation;
mod generator_nested_column_aliasing;
mod nested_column_aliasing;
mod remove_noop_operators;
mod remove_redundant_aliases;
mod schema_pruning;

pub(crate) use collapse_project::{CollapseProject, collapse_projections};
pub(crate) use column_pruning::ColumnPruning;
pub(crate) use foldable_propagation::FoldablePropagation;
pub(crate) use remove_noop_operators::RemoveNoopOperators;
pub(crate) use remove_redundant_aliases::RemoveRedundantAliases;
pub(crate) use schema_pruning::SchemaPruning;
