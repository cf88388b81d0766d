//! Reading and writing JSON and CSV text inside a column.

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[];
