//! Functions of numbers.

pub(crate) mod bitwise;
mod floating;
mod random;
mod remainder;
mod round;
pub(crate) mod sign;
mod try_arithmetic;
pub(crate) mod unscaled;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    bitwise::FUNCTIONS,
    floating::FUNCTIONS,
    random::FUNCTIONS,
    remainder::FUNCTIONS,
    round::FUNCTIONS,
    sign::FUNCTIONS,
    try_arithmetic::FUNCTIONS,
];
