//! Functions of strings and binary values. Positions and lengths in a string count characters.

pub(crate) mod basic;
pub(crate) mod concat;
mod java_regex;
pub(crate) mod like;
mod pattern_cache;
pub(crate) mod regexp;
pub(crate) mod search;
pub(crate) mod substring;

use catalyst_types::{Result, bail};

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    basic::FUNCTIONS,
    concat::FUNCTIONS,
    like::FUNCTIONS,
    regexp::FUNCTIONS,
    search::FUNCTIONS,
    substring::FUNCTIONS,
];

/// Refuses a result that is too long for one value, before any memory is spent on it.
fn check_length(bytes: usize) -> Result<()> {
    if bytes > i32::MAX as usize {
        bail!("ARITHMETIC_OVERFLOW", "The result would take {bytes} bytes, but a value holds at most 2 GB.");
    }
    Ok(())
}
