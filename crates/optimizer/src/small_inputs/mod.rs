//! Rules for inputs whose rows are known, or are known to be few.

mod convert_to_local_relation;

pub(crate) use convert_to_local_relation::ConvertToLocalRelation;
