//! Functions that take a lambda.

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[];
