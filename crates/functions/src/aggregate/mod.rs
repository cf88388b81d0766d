//! Aggregate functions. Each is a [`fold::Fold`].

pub(crate) mod average;
mod collect;
pub(crate) mod count;
pub(crate) mod extreme;
pub(crate) mod first_last;
mod fold;
mod grouping;
pub(crate) mod pivot_first;
pub(crate) mod sum;
mod variance;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    average::FUNCTIONS,
    collect::FUNCTIONS,
    count::FUNCTIONS,
    extreme::FUNCTIONS,
    first_last::FUNCTIONS,
    grouping::FUNCTIONS,
    sum::FUNCTIONS,
    variance::FUNCTIONS,
];
