//! What the formats that keep a row on each line have in common.
//!
//! Reading goes from `reader.rs` (bytes to lines) through a format's own parser to `builder.rs` (text to
//! typed columns). Writing goes from `column.rs` (typed columns to text) through a format's own encoder to
//! `writer.rs`. Neither direction makes a `Value`, or allocates for each field.

mod builder;
mod codec;
mod column;
mod layout;
mod reader;
mod rows;
mod spelling;
mod writer;

pub(crate) use builder::{Builder, Scalars};
pub(crate) use codec::Codec;
pub(crate) use column::{Cells, Column};
pub(crate) use layout::Layout;
pub(crate) use reader::Lines;
pub(crate) use rows::{Mode, Policy, Rows};
pub(crate) use spelling::{Spelling, java_boolean, java_floating, whole_number_type, wider_scalar};
