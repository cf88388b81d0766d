//! Functions that tell where a query runs, rather than computing from their arguments.

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[];
