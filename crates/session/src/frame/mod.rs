//! The methods that build one `DataFrame` on another.
//!
//! `clauses.rs` has those that are clauses of SQL too. The others, such as `fillna` and `unionByName`, look at the
//! analyzed columns of their input, as in Spark, and then build ordinary operators.

mod by_name;
mod clauses;
mod columns;
mod missing;
mod reading;
mod reshape;
mod rows;
mod saving;
mod statistics;

use catalyst_expressions::Expr;
pub use columns::{column_name_parts, select_item};

fn call(name: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::call_by_name(&[name], args.into_iter().collect())
}
