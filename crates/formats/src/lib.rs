//! Readers and writers for Hive text, Parquet, ORC, Avro, SequenceFile, CSV, JSON and text.
//!
//! [`data_source`] and [`hive_format`] each give a [`FileFormat`], which turns files into batches and back.
//! Every column has exactly the Arrow type that `catalyst_types::columnar` gives its SQL type.
//!
//! The crate promises that bad input is an error that names the file, never a panic. Where Spark's defaults
//! would silently misread a file, or write Hive text that reads back as other rows, that is an error too, and
//! its message names the option that settles the matter.
//!
//! Read `format.rs` first. `text.rs` is the smallest format, and `lines/` is what all the textual ones share.
//! `damage.rs` and `limits.rs` stand between a bad file and the process.

mod avro;
mod calendar;
mod column_types;
mod compression;
mod conform;
mod csv;
mod damage;
mod error;
mod file_schemas;
mod format;
mod hive;
mod input;
mod json;
mod limits;
mod lines;
mod marker;
mod orc;
mod parquet;
mod row_test;
mod selection;
mod source;
mod split;
#[cfg(test)]
mod tests;
mod text;
mod varint;

pub use format::{Batches, FileFormat, FileWriter};
pub use hive::{TableDescription, hive_format};
pub use row_test::{RowTest, RowTests, filter};
pub use source::data_source;
pub use split::Split;
