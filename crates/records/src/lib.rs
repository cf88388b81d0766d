//! JSON and CSV records, from text to typed columns and back.
//!
//! A record is the same whether it is a line of a file or the argument of `from_json`, so the file formats and
//! the functions both stand on this crate. It knows nothing of files or of expressions.
//!
//! Reading goes from a format's own parser to `builder.rs` (text to typed columns). Writing goes from
//! `column.rs` (typed columns to text) to a format's own encoder. Neither direction makes a `Value`, or
//! allocates for each field. No text makes the crate panic or overflow the stack.
//!
//! Read `json/document.rs` first, then `json/read.rs`. Files are mostly read a faster way, which `grid/` explains.

mod builder;
mod column;
pub mod csv;
mod delimited;
mod grid;
mod java;
pub mod json;
mod locale;
mod options;
mod policy;
mod spelling;
mod widening;

pub use builder::{Builder, Scalars};
pub use column::{Cells, Column, Offsets};
pub use delimited::Delimited;
pub use grid::{Extent, Grid, Marks};
pub use java::{java_boolean, java_floating};
pub use options::Options;
pub use policy::{Mode, Policy, excerpt};
