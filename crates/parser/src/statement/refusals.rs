//! The ways in which a statement that can be read is refused all the same.

use std::collections::HashSet;

use catalyst_logical::Command;
use catalyst_types::{Error, Result};

use crate::lexer::Token;
use crate::parser::Parser;

/// The clauses that have been seen, where they can come in any order but each only once.
pub(super) struct Clauses {
    condition: &'static str,
    seen: HashSet<String>,
}

impl Default for Clauses {
    fn default() -> Clauses {
        Clauses::with_condition("DUPLICATE_CLAUSES")
    }
}

impl Clauses {
    pub fn with_condition(condition: &'static str) -> Clauses {
        Clauses { condition, seen: HashSet::new() }
    }

    /// Notes the clause that starts with the word `first`.
    pub fn add(&mut self, first: Token) -> Result<()> {
        if self.seen.insert(first.text.to_ascii_uppercase()) {
            return Ok(());
        }
        Err(Error::new(self.condition, "This clause was given already.").at(first.span()))
    }
}

impl Parser<'_> {
    /// The error for a `verb` that is followed by neither a table, a view nor a database.
    pub(super) fn other_object(&self, verb: &str, not_built: &[&str]) -> Error {
        if self.sees_any(not_built) {
            self.not_implemented(format!("{verb} {}", self.peek().text.to_ascii_uppercase()))
        } else {
            self.expected(format!("what to {verb}, such as a table or a database"))
        }
    }

    /// What was taken since `start` makes no sense together.
    pub(super) fn not_allowed(&self, start: usize, message: impl Into<String>) -> Error {
        self.error_from(start, "OPERATION_NOT_ALLOWED", message)
    }

    /// Spark has the `operation` only for other kinds of table than those of files.
    pub(super) fn unsupported_operation(&self, start: usize, operation: &str) -> Error {
        let message = format!("A table of plain files does not support {operation}.");
        self.error_from(start, "UNSUPPORTED_FEATURE.TABLE_OPERATION", message)
    }

    /// Fails if any of `patterns` is next, which Spark reads only to refuse.
    pub(super) fn refuse_hive_only(&self, patterns: &[&str]) -> Result<()> {
        let Some(found) = patterns.iter().find(|pattern| self.sees(pattern)) else { return Ok(()) };
        let message = format!("{found} is Hive's, and Spark SQL does not have it.");
        Err(Error::new("INVALID_STATEMENT_OR_CLAUSE", message).at(self.peek().span()))
    }

    /// What follows `DELETE`, `UPDATE` or `MERGE`.
    pub(super) fn change_rows(&mut self) -> Result<Command> {
        self.eat_any(&["FROM", "INTO", "WITH SCHEMA EVOLUTION INTO"]);
        let name = self.qualified_name()?;
        let change = self.skip_unsupported("changing single rows", Vec::new());
        Ok(Command::AlterTable { name, is_view: false, change })
    }

    /// What follows `REPLACE` or `CREATE OR REPLACE`.
    pub(super) fn replace_table(&mut self) -> Result<Command> {
        let start = self.start();
        self.expect("TABLE")?;
        Err(self.unsupported_operation(start, "being replaced. Drop it first, or use INSERT OVERWRITE"))
    }
}
