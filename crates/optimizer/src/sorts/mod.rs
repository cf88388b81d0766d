//! Rules that remove sorts.

mod eliminate_sorts;
mod remove_redundant_sorts;

pub(crate) use eliminate_sorts::EliminateSorts;
pub(crate) use remove_redundant_sorts::RemoveRedundantSorts;
