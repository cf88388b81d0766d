//! Turns Spark SQL text into an unresolved logical plan.
//!
//! A lexer cuts the text into tokens. Recursive descent then builds the plan directly, with no syntax tree in
//! between, and operators are read by precedence climbing. Nothing is looked up: `SELECT a FROM t` parses whether
//! or not there is a `t`.
//!
//! ```
//! let plan = catalyst_parser::parse_statement("TABLE orders LIMIT 1", &Default::default())?;
//! assert!(plan.to_string().starts_with("'GlobalLimit 1"));
//! # Ok::<(), catalyst_types::Error>(())
//! ```
//!
//! It promises that the plan is the one that Spark's parser gives, and that valid Spark SQL that no plan can express
//! yet is refused as `NOT_IMPLEMENTED`. It never backtracks, so its time is linear. A statement may nest 1,000
//! levels deep. Chains, such as `a + b + c` and `UNION ALL`, do not count as nesting, and may have 10,000 links.
//!
//! Read `parser.rs` first, then `query/mod.rs` and `expression/operators.rs`.

mod constants;
mod data_type;
mod expression;
mod lexer;
mod names;
mod parameters;
mod parser;
mod query;
mod schema;
mod script;
mod statement;
mod strings;
mod variables;

use catalyst_expressions::{Expr, Name, SortOrder};
use catalyst_logical::Plan;
use catalyst_logical::limits::check_extent;
use catalyst_types::{Result, SqlConf};
pub use constants::Evaluate;
pub use lexer::{Token, TokenKind, tokens};
pub use parameters::bind_parameters;
use parser::Parser;
pub use schema::{parse_data_type, parse_schema};
pub use script::{Statement, split_statements};
pub use variables::substitute_variables;

/// Parses one statement, which may end in semicolons. The spans in the plan, or in the error, point into `sql`.
pub fn parse_statement(sql: &str, conf: &SqlConf) -> Result<Plan> {
    Parser::new(sql, conf)?.whole(Parser::statement).and_then(within_limits)
}

/// Like [`parse_statement`], where `IDENTIFIER` and `EXECUTE IMMEDIATE` can use more than literals.
pub fn parse_statement_with(sql: &str, conf: &SqlConf, evaluate: Evaluate) -> Result<Plan> {
    Parser::new(sql, conf)?.evaluating(Some(evaluate)).whole(Parser::statement).and_then(within_limits)
}

fn within_limits(plan: Plan) -> Result<Plan> {
    check_extent(plan.extent()).map(|()| plan)
}

/// Parses the query of a view. It has no spans, because its text is not that of the statement being run.
pub fn parse_view(sql: &str, conf: &SqlConf, evaluate: Option<Evaluate>) -> Result<Plan> {
    Parser::new(sql, conf)?.without_spans().evaluating(evaluate).whole(Parser::query)
}

/// Parses an expression that may have an alias, such as `price * 2 AS doubled`. It has no spans.
pub fn parse_expression(sql: &str, conf: &SqlConf) -> Result<Expr> {
    Parser::new(sql, conf)?.without_spans().whole(Parser::named_expression)
}

/// Parses the name of a table or a database, such as ``sales.`last year` ``.
pub fn parse_name(sql: &str, conf: &SqlConf) -> Result<Vec<Name>> {
    Parser::new(sql, conf)?.without_spans().whole(Parser::qualified_name)
}

/// Parses a sort key, such as `price DESC NULLS FIRST`. It has no spans.
pub fn parse_sort_key(sql: &str, conf: &SqlConf) -> Result<SortOrder> {
    Parser::new(sql, conf)?
        .without_spans()
        .whole(|parser| parser.expression().map(|key| parser.direction(key)))
}

#[cfg(test)]
mod testing;
