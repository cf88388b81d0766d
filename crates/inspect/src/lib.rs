//! Looking at plans: as text, JSON, Graphviz or a page, whole or one rule at a time.
//!
//! ```
//! use catalyst_inspect::Dump;
//! use catalyst_session::{PlanPhase, Session};
//!
//! let session = Session::new(Default::default())?;
//! let dumps = Dump::of(&session, "SELECT 1 + 2 AS n", &[PlanPhase::Optimized], true)?;
//! assert!(catalyst_inspect::text(&dumps, false).contains("+ Project [3 AS n#1]"));
//! # Ok::<(), catalyst_session::types::Error>(())
//! ```
//!
//! It runs no statement, and whatever a user wrote stays text in every format.
//!
//! Read `dump.rs` first.

mod change;
mod columns;
mod diff;
mod dot;
mod dump;
mod json;
mod page;
mod rules;
mod text;

pub use change::describe_change;
pub use dot::dot;
pub use dump::{Dump, Operator, RuleStep};
pub use json::json;
pub use page::page;
pub use rules::{RULES, RuleDoc};
pub use text::text;
