//! The catalog: which databases, tables, views and functions exist.
//!
//! A [`Warehouse`] is the lasting part. It says which names are valid and where their data goes, and reads their
//! descriptions from a [`Metastore`]. A [`Catalog`] is one session's view of it, with a current database, temporary
//! views, [`Functions`] and [`Variables`].
//!
//! No name can reach outside the warehouse. This crate opens no file: the commands that change a warehouse are in
//! `execution`, and so is the metastore that lasts.
//!
//! Read `catalog.rs` first, then `warehouse.rs`.

mod catalog;
mod draft;
mod functions;
mod temp_view;
mod variables;
mod warehouse;

pub use catalog::Catalog;
pub use draft::Draft;
pub use functions::Functions;
pub use temp_view::TempView;
pub use variables::{VARIABLE_REFERENCE, Variable, Variables};
pub use warehouse::{Metastore, Warehouse};
