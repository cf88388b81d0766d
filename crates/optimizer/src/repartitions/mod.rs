//! Rules for the shuffles that the user asks for, with `DISTRIBUTE BY` or a hint, or by reading a random CTE twice.

mod collapse_repartition;
mod optimize_repartition;
mod replace_cte_ref_with_repartition;

pub(crate) use collapse_repartition::CollapseRepartition;
pub(crate) use optimize_repartition::OptimizeRepartition;
pub(crate) use replace_cte_ref_with_repartition::ReplaceCTERefWithRepartition;
