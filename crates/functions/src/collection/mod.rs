//! Arrays, maps and structs.

mod array;
pub(crate) mod construct;
pub(crate) mod element;
mod layout;
mod sequence;
pub(crate) mod struct_field;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] =
    &[array::FUNCTIONS, construct::FUNCTIONS, element::FUNCTIONS, layout::FUNCTIONS, sequence::FUNCTIONS];
