//! Keeping a query within its memory limit.
//!
//! An operator that needs all of its input puts it, a page at a time, into a [`Store`]. While the query's budget has
//! room, a page stays in memory. After that it is *spilled* to a temporary file. Either way the operator gets it back
//! with [`StoredPage::load`], so there is one algorithm for small and large inputs, not two.
//!
//! What each operator must then do is work on a piece at a time. A piece may fill [`Store::working_bytes`].
//!
//! Read `budget.rs` first, then `store.rs`.

mod budget;
mod spill_file;
mod spool;
mod store;

pub use budget::Memory;
pub use spool::Spool;
pub use store::{Held, Store, StoredPage};
