//! Functions of numbers.

pub(crate) mod bitwise;
mod floating;
mod remainder;
mod round;
pub(crate) mod sign;
pub(crate) mod unscaled;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] =
    &[bitwise::FUNCTIONS, floating::FUNCTIONS, remainder::FUNCTIONS, round::FUNCTIONS, sign::FUNCTIONS];
