//! Rules for the shuffles that the user asks for, with `DISTRIBUTE BY` or a hint.

mod collapse_repartition;
mod optimize_repartition;

pub(crate) use collapse_repartition::CollapseRepartition;
pub(crate) use optimize_repartition::OptimizeRepartition;
