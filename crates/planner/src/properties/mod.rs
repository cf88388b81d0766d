//! What an operator promises about its output, and what it requires of its inputs: which rows share a
//! partition, and what order they are in. An exchange or a sort is needed exactly where a promise falls
//! short.

mod aliases;
mod codegen;
mod ordering;
mod partitioning;
mod requirements;

pub(crate) use codegen::has_too_many_fields;
pub use ordering::SortedBy;
pub(crate) use ordering::ascending;
pub use partitioning::Partitioning;
pub use requirements::Distribution;
pub(crate) use requirements::same_keys;
