//! The operators, which do the work.
//!
//! A *streaming* operator, such as a filter, is added to each of its input's morsels. A *breaker*, such as a sort,
//! uses up its input's morsels and then offers new ones. A join is both: a breaker for one input, and a streaming
//! operator for the other.

pub mod aggregate;
pub mod expand;
pub mod explode;
pub mod filter;
pub mod generate;
pub mod join;
pub mod limit;
pub mod partitioned;
pub mod replicate;
pub mod scan;
pub mod select;
mod skip_splits;
pub mod sort;
pub mod top_n;
pub mod values;
pub mod window;
