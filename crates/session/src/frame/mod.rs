//! The `DataFrame` methods that SQL has no clause for, such as `fillna` and `unionByName`. As in Spark, each looks at
//! the analyzed columns of its input, and then builds ordinary operators.

mod by_name;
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
