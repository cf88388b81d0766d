//! The rules that turn an `INSERT`, whose query is resolved, into the command that runs it.

mod data_source_analysis;
mod hive_analysis;
mod insert_target;
mod preprocess_table_insertion;
mod relation_conversions;
mod resolve_column_default;
mod static_partitions;

pub(crate) use data_source_analysis::DataSourceAnalysis;
pub(crate) use hive_analysis::HiveAnalysis;
pub(crate) use preprocess_table_insertion::PreprocessTableInsertion;
pub(crate) use relation_conversions::RelationConversions;
pub(crate) use resolve_column_default::ResolveColumnDefaultInCommandInputQuery;

use catalyst_logical::command::InsertIntoDir;
use catalyst_logical::{Command, Plan};

/// The directory write at the root of `plan`, if there is one and its query is resolved.
fn directory_write(plan: &Plan) -> Option<&InsertIntoDir> {
    match plan.as_command()? {
        Command::InsertIntoDir(insert) if insert.query.is_resolved() => Some(insert),
        _ => None,
    }
}
