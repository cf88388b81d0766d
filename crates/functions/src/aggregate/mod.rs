//! Aggregate functions. Each is a [`fold::Fold`].

pub(crate) mod average;
mod collect;
pub(crate) mod count;
mod covariance;
pub(crate) mod extreme;
mod extreme_by;
pub(crate) mod first_last;
pub(crate) mod fold;
mod grouping;
pub(crate) mod pivot_first;
pub(crate) mod reduce;
mod regression;
mod shape;
mod statistic;
pub(crate) mod sum;
mod variance;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    average::FUNCTIONS,
    collect::FUNCTIONS,
    count::FUNCTIONS,
    covariance::FUNCTIONS,
    extreme::FUNCTIONS,
    extreme_by::FUNCTIONS,
    first_last::FUNCTIONS,
    grouping::FUNCTIONS,
    regression::FUNCTIONS,
    shape::FUNCTIONS,
    sum::FUNCTIONS,
    variance::FUNCTIONS,
];
