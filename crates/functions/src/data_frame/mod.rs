//! The functions that Spark's DataFrames have and its SQL does not. Their names are qualified, so that they take none
//! from a program's own functions.

mod product;
mod sequence_id;
mod update_fields;

use catalyst_expressions::{Function, Name};

/// What comes before the name of one of these functions.
pub const QUALIFIER: &str = "dataframe";

/// The function with this qualified name.
pub fn lookup(name: &[Name]) -> Option<&'static Function> {
    let functions = [
        &product::PRODUCT,
        &sequence_id::DISTRIBUTED_SEQUENCE_ID,
        &update_fields::WITH_FIELD,
        &update_fields::DROP_FIELD,
    ];
    functions.into_iter().find(|function| name.iter().map(|part| &**part).eq([QUALIFIER, function.name]))
}
