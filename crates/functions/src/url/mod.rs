//! Taking URLs apart, and escaping text for them.

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[];
