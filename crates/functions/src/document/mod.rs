//! Reading and writing JSON and CSV text inside a column.
//!
//! The records themselves are the business of `catalyst_records`, which the file formats use too. These files
//! hold what is particular to SQL: the arguments, the printed forms and the parse modes.

pub(crate) mod csv;
mod inspect;
pub(crate) mod json;
mod kernels;
mod options;
mod path;
mod printed;
pub(crate) mod schema;
#[cfg(test)]
mod tests;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[csv::FUNCTIONS, inspect::FUNCTIONS, json::FUNCTIONS];
