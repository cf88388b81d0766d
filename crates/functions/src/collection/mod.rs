//! Arrays, maps and structs.

mod array;
pub(crate) mod construct;
pub(crate) mod element;
mod layout;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] =
    &[array::FUNCTIONS, construct::FUNCTIONS, element::FUNCTIONS, layout::FUNCTIONS];
