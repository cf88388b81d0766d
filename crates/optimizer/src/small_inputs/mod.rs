//! Rules for inputs whose rows are known, or are known to be few.

mod convert_to_local_relation;
mod optimize_one_row_plan;
mod propagate_empty_relation;

pub(crate) use convert_to_local_relation::ConvertToLocalRelation;
pub(crate) use optimize_one_row_plan::OptimizeOneRowPlan;
pub(crate) use propagate_empty_relation::PropagateEmptyRelation;
