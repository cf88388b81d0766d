//! The rules for queries inside expressions.

mod outer_references;
mod resolve_subquery;

pub(crate) use outer_references::outer_expressions;
pub(crate) use resolve_subquery::ResolveSubquery;
