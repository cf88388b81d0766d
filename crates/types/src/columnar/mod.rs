//! Values a column at a time, as Arrow arrays.
//!
//! Each [`DataType`](crate::DataType) has exactly one Arrow type, given by [`arrow_type`]. Every array that
//! passes between crates has that type, so a kernel can downcast without looking.

mod batch;
mod convert;
mod integers;
mod layout;
mod raw;
mod size;
mod wide;

pub use batch::{BATCH_ROWS, Batch};
pub use convert::{array_of, value_at};
pub use integers::as_integers;
pub use layout::{arrow_type, list_array, map_array, rename_fields, struct_array};
pub use raw::{load, primitive_array};
pub use size::{bytes_in, elements_among, elements_in};
pub use wide::with_wide_instructions;
