//! Logical plans: *what* a statement computes, with no word yet of how.
//!
//! The parser, the analyzer and the optimizer all speak in [`Plan`]s. A plan knows its output columns, whether
//! it is resolved, what is true of every row that it gives, and roughly how large it is. It opens no file.
//!
//! Read `plan.rs` first, then `output.rs`, `resolved.rs` and `command/mod.rs`. What the optimizer and the planner ask
//! of a plan is in `constraints.rs`, `row_count.rs`, `uniqueness.rs` and `statistics.rs`.

mod build;
mod char_columns;
pub mod command;
mod constraints;
mod copies;
mod declared_size;
mod equi_join;
mod hidden_columns;
mod hint;
mod implied;
mod inline_table;
mod join;
pub mod limits;
mod output;
mod partition;
pub mod partition_name;
mod partition_spec;
mod plan;
mod print;
mod pruning;
mod relation;
mod renew;
mod resolved;
mod row_count;
mod statistics;
mod storage;
mod subquery;
mod table;
mod traverse;
mod uniqueness;

pub use char_columns::CharColumns;
pub use command::Command;
pub use equi_join::EquiJoinKeys;
pub use hint::{JoinHint, JoinStrategyHint};
pub use implied::implied_for;
pub use join::{JoinType, JoinUsing};
pub use output::union_output;
pub use partition::Partition;
pub use partition_spec::PartitionSpec;
pub use plan::{Generate, Plan, PlanKind};
pub use print::{
    abbreviate, bracketed, literal_sql, operator_line, ranking_call, shown_condition, shown_location,
    truncated,
};
pub use pruning::{FileIndex, PartitionedBy, PrunedPartitions};
pub use relation::{FileSource, Range};
pub use storage::{HiveFormat, Storage};
pub use table::{
    Buckets, CatalogTable, Database, Properties, SchemaMode, Statistics, TableName, TableType, ViewDefinition,
};
