//! Arrays, maps and structs.

pub(crate) mod construct;
pub(crate) mod element;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[construct::FUNCTIONS, element::FUNCTIONS];
