//! What the formats that keep a row on each line have in common.
//!
//! Reading goes from `reader.rs` (bytes to lines) through a format's own parser to `rows.rs` (typed columns to
//! batches). Writing goes through a format's own encoder to `writer.rs`. The typed columns on both sides come
//! from `catalyst_records`. Regular lines take a faster way, many at once, through `blocks.rs`.

mod blocks;
mod layout;
mod reader;
mod rows;
mod survey;
mod writer;

pub(crate) use layout::Layout;
pub(crate) use reader::Lines;
pub(crate) use rows::{Rows, misfit};
pub(crate) use survey::{SLOW_RECORDS, survey};
