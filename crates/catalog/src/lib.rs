//! The catalog: which databases, tables, views and functions exist.
//!
//! A [`Warehouse`] is the lasting part. It keeps one small file for each table beside the tables' data, so
//! that a warehouse is a directory that can be copied or moved whole. A [`Catalog`] is one session's view of
//! it, with a current database, temporary views and [`Functions`].
//!
//! Each change is one atomic step on disk, and no name can reach outside the warehouse.
//!
//! Read `catalog.rs` first, then `warehouse.rs`.

mod catalog;
mod draft;
mod entries;
mod entry_files;
mod functions;
mod table_file;
mod warehouse;

pub use catalog::{Catalog, TempView};
pub use functions::Functions;
pub use warehouse::Warehouse;
