//! Digests, checksums, and the hashes that Spark partitions by.

mod digest;
mod murmur3;
mod values;

pub(crate) use murmur3::murmur3;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[digest::FUNCTIONS, values::FUNCTIONS];
