//! The optimizer: rules that rewrite an analyzed plan into a cheaper one that gives the same rows.
//!
//! Some rewrites are not optional. Nothing can run `EXCEPT ALL`, a view or a CTE as such, so rules restate them
//! in terms of joins, aggregates and unions. The others move filters towards the data, drop unused columns and
//! simplify expressions. Each rule does one small thing, and a batch repeats its rules until none applies.
//!
//! The optimizer promises a resolved plan with the same column names and types. The rules have Spark's names
//! and run in Spark's order, so the plan has Spark's shape.
//!
//! Read `batches.rs` first, then `set_operations/rewrite_except_all.rs`. Each folder holds the rules of one kind.

mod aggregates;
mod batches;
mod columns;
mod duplicates;
mod expressions;
mod joins;
mod limits;
mod optimizer;
mod prelude;
mod preparation;
mod projections;
mod pushdown;
mod repartitions;
mod same_result;
mod set_operations;
mod small_inputs;
mod sorts;
mod subqueries;
#[cfg(test)]
mod testing;
mod user_rules;
mod windows;

pub use optimizer::optimize;
pub use same_result::Fingerprint;
pub use user_rules::{UserOptimizer, UserRule, optimize_with};
