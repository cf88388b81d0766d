//! Functions of numbers.

pub(crate) mod bitwise;
pub(crate) mod sign;
pub(crate) mod unscaled;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[bitwise::FUNCTIONS, sign::FUNCTIONS];
