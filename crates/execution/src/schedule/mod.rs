//! Spreads work over the cores.
//!
//! A pipeline's input is cut into [`Morsel`]s. There are two ways to use them up. [`fold`] is for a sink that
//! needs every row, such as a hash table. [`stream`] hands the rows over in order, and can be stopped early.

mod fold;
mod morsel;
mod pool;
mod sample;
mod stream;

pub use fold::{Order, fold, fold_runs};
pub use morsel::{Batches, Morsel, Operator, chain, expected_rows, one_batch};
pub use pool::{Threads, with_worker_stack};
pub use sample::sampled_rows;
pub use stream::{Consumer, stream};
