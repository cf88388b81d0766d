//! Functions of numbers.

pub(crate) mod bitwise;
mod factorial;
mod floating;
mod of_double;
mod operators;
mod powers;
mod radix;
pub(crate) mod random;
mod remainder;
mod round;
pub(crate) mod sign;
mod trigonometry;
mod try_arithmetic;
pub(crate) mod unscaled;
mod width_bucket;

pub(crate) use try_arithmetic::TRY_EVAL;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    bitwise::FUNCTIONS,
    factorial::FUNCTIONS,
    floating::FUNCTIONS,
    operators::FUNCTIONS,
    powers::FUNCTIONS,
    radix::FUNCTIONS,
    random::IDENTIFIERS,
    random::NUMBERS,
    remainder::FUNCTIONS,
    round::FUNCTIONS,
    sign::FUNCTIONS,
    trigonometry::FUNCTIONS,
    try_arithmetic::FUNCTIONS,
    width_bucket::FUNCTIONS,
];
