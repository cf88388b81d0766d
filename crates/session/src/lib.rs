//! Spark SQL's Catalyst in Rust. This is the crate to depend on.
//!
//! ```
//! use catalyst_session::{Session, types::SqlConf};
//!
//! let session = Session::new(SqlConf::default())?;
//! let orders = session.sql("VALUES ('tea'), ('tea'), ('jam') AS orders(item)")?;
//! let backup = session.sql("VALUES ('tea'), ('jam')")?;
//!
//! let missing = orders.except_all(&backup)?;
//! assert_eq!(missing.collect()?, [["tea".into()]]);
//! assert!(missing.query_execution().optimized()?.to_string().contains("Generate replicaterows"));
//! # Ok::<(), catalyst_session::types::Error>(())
//! ```
//!
//! Whatever runs under a [`Job`] can be cancelled or followed from another thread, and profiled.
//!
//! ```
//! use catalyst_session::{Job, Session};
//!
//! let numbers = Session::new(Default::default())?.sql("SELECT * FROM range(5)")?;
//! let job = Job::default().profiled();
//! job.run(|| numbers.collect())?;
//! assert_eq!(job.profile().pipelines[0][0].rows, Some(5));
//!
//! job.cancel();
//! assert_eq!(job.run(|| numbers.collect()).unwrap_err().condition(), "OPERATION_CANCELED");
//! # Ok::<(), catalyst_session::types::Error>(())
//! ```
//!
//! It decides nothing about what SQL means. It hands a statement from each phase to the next, and `frame/` builds the
//! plans of `DataFrame` methods.
//!
//! Read `query_execution.rs` first: it is the whole life of a query on one page.

mod data_frame;
mod environment;
mod explain;
mod frame;
#[cfg(test)]
mod job_tests;
mod query_execution;
mod session;
mod session_commands;
mod show;
mod snapshot;
mod steps;
mod user_rules;

pub use catalyst_execution::{Job, Measurement, NulledFields, Profile, Progress, Role};
pub use catalyst_expressions as expressions;
pub use catalyst_functions as functions;
pub use catalyst_logical as logical;
pub use catalyst_logical::JoinType;
pub use catalyst_logical::command::ExplainMode;
pub use catalyst_optimizer::{Fingerprint, UserOptimizer, UserRule};
pub use catalyst_parser::{Statement, Token, TokenKind, split_statements, substitute_variables, tokens};
pub use catalyst_planner as planner;
pub use catalyst_tree as tree;
pub use catalyst_types as types;
pub use data_frame::DataFrame;
pub use frame::{column_name_parts, select_item};
pub use query_execution::QueryExecution;
pub use session::Session;
pub use snapshot::{SNAPSHOT_FORMAT, SNAPSHOT_HEADING};
pub use steps::{AnyPlan, PlanPhase, Step};
