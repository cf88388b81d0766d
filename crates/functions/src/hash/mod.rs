//! Digests, checksums, and the hashes that Spark partitions by.

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[];
