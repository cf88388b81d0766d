//! Aggregate functions. Each is a [`fold::Fold`].

mod approx_count_distinct;
mod approx_percentile;
pub(crate) mod average;
mod axis;
mod bitmap;
mod bits;
mod collect;
pub(crate) mod count;
mod covariance;
pub(crate) mod extreme;
mod extreme_by;
pub(crate) mod first_last;
pub(crate) mod fold;
pub(crate) mod forgiving;
mod fractions;
mod grouping;
mod histogram;
mod listagg;
mod mode;
mod percentile;
pub(crate) mod pivot_first;
mod quantile_summary;
mod records;
pub(crate) mod reduce;
mod regression;
mod selection;
mod shape;
mod statistic;
pub(crate) mod sum;
mod top_by;
mod variance;

use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    approx_count_distinct::FUNCTIONS,
    approx_percentile::FUNCTIONS,
    average::FUNCTIONS,
    bitmap::FUNCTIONS,
    bits::FUNCTIONS,
    collect::FUNCTIONS,
    count::FUNCTIONS,
    covariance::FUNCTIONS,
    extreme::FUNCTIONS,
    extreme_by::FUNCTIONS,
    first_last::FUNCTIONS,
    forgiving::FUNCTIONS,
    grouping::FUNCTIONS,
    histogram::FUNCTIONS,
    listagg::FUNCTIONS,
    mode::FUNCTIONS,
    percentile::FUNCTIONS,
    regression::FUNCTIONS,
    shape::FUNCTIONS,
    sum::FUNCTIONS,
    variance::FUNCTIONS,
];
