//! Rows packed into words, and the hash table and radix partitions that hold them.
//!
//! Columns are the fast layout for computing, but grouping and joining ask whether two *rows* are equal. Asked of
//! sixteen columns, that is sixteen cache misses and a dispatch on each type. So keys are first packed into
//! [`Rows`] in which equal values are equal bytes. From there on, hashing, comparing and moving a key are the same
//! short loops over words for every schema.
//!
//! Read `layout.rs` first, then `table.rs`.

mod find;
mod hash;
mod in_place;
mod layout;
mod pack;
mod page;
mod partition;
mod rows;
mod table;
mod unpack;
mod varint;

use std::ops::Range;

use catalyst_types::{Batch, Result};
pub use find::find_keys;
pub use hash::hash_rows;
pub use in_place::KeysInPlace;
pub use layout::Layout;
pub use page::Page;
pub use partition::{PARTITIONS, Partition, Partitioner, partition_of};
pub use rows::Rows;
pub use table::KeyTable;

/// Keys and their hashes. The buffers are kept from one batch to the next.
#[derive(Default)]
pub struct Keys {
    pub rows: Rows,
    pub hashes: Vec<u64>,
}

impl Keys {
    /// Replaces the contents with the rows of `batch`.
    pub fn load(&mut self, layout: &Layout, batch: &Batch) -> Result<()> {
        layout.pack(batch, &mut self.rows)?;
        hash_rows(&self.rows, &mut self.hashes);
        Ok(())
    }

    /// Replaces the contents with some rows of `source`.
    pub fn copy(&mut self, source: &Rows, rows: Range<usize>) {
        self.rows = Rows::default();
        self.rows.append(source, rows);
        hash_rows(&self.rows, &mut self.hashes);
    }
}
