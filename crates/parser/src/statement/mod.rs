//! Picks the kind of statement by its first words.

mod catalog;
mod create_table;
mod create_view;
mod functions;
mod insert;
mod settings;
mod storage;

use catalyst_logical::command::ExplainMode;
use catalyst_logical::{Command, Plan, PlanKind};
use catalyst_types::Result;

use crate::parser::Parser;

/// The first words of the statements that Spark has and this engine has not.
const NOT_BUILT: &[&str] = &[
    "ADD", "ALTER", "ANALYZE", "BEGIN", "CACHE", "CALL", "CLEAR", "CLOSE", "COMMENT", "COMMIT", "DECLARE",
    "DELETE", "DFS", "EXECUTE", "EXPORT", "FETCH", "GRANT", "IMPORT", "LIST", "LOAD", "LOCK", "MERGE",
    "MSCK", "OPEN", "REFRESH", "REPAIR", "REPLACE", "REVOKE", "ROLLBACK", "START", "UNCACHE", "UNLOCK",
    "UPDATE",
];

impl Parser<'_> {
    pub fn statement(&mut self) -> Result<Plan> {
        let start = self.start();
        let rule = match self.peek().text.to_ascii_uppercase().as_str() {
            "SELECT" | "WITH" | "FROM" | "TABLE" | "VALUES" | "INSERT" | "MAP" | "REDUCE" | "(" => {
                return self.with(Self::query_or_insert);
            }
            "CREATE" => Self::create,
            "DROP" => Self::drop,
            "TRUNCATE" => Self::truncate,
            "USE" => Self::use_database,
            "SHOW" => Self::show,
            "DESCRIBE" | "DESC" => Self::describe,
            "SET" => Self::set,
            "RESET" => Self::reset,
            "EXPLAIN" => Self::explain,
            word if NOT_BUILT.contains(&word) => {
                return Err(self.not_implemented(format!("{word} statements")));
            }
            _ => return Err(self.expected("a statement")),
        };
        self.advance();
        let command = rule(self)?;
        Ok(self.plan_from(start, PlanKind::Command(command)))
    }

    fn create(&mut self) -> Result<Command> {
        let replace = self.eat("OR REPLACE");
        self.refuse(&["GLOBAL"], "global temporary views")?;
        let temporary = self.eat_any(&["TEMPORARY", "TEMP"]);
        if self.eat("VIEW") {
            self.create_view(replace, temporary)
        } else if self.sees_any(&["TABLE", "EXTERNAL TABLE"]) {
            if replace || temporary {
                return Err(self.not_implemented(if replace {
                    "CREATE OR REPLACE TABLE"
                } else {
                    "CREATE TEMPORARY TABLE"
                }));
            }
            self.create_table()
        } else if !replace && !temporary && self.eat_database_keyword() {
            self.create_database()
        } else {
            Err(self.other_object(
                "CREATE",
                &["FUNCTION", "INDEX", "MACRO", "MATERIALIZED", "PROCEDURE", "ROLE", "STREAMING", "FLOW"],
            ))
        }
    }

    fn truncate(&mut self) -> Result<Command> {
        self.expect("TABLE")?;
        let name = self.qualified_name()?;
        self.refuse(&["PARTITION"], "partitioned tables").map(|()| Command::TruncateTable { name })
    }

    /// The error for a `verb` that is followed by neither a table, a view nor a database.
    fn other_object(&self, verb: &str, not_built: &[&str]) -> catalyst_types::Error {
        if self.sees_any(not_built) {
            self.not_implemented(format!("{verb} {}", self.peek().text.to_ascii_uppercase()))
        } else {
            self.expected("TABLE, VIEW or DATABASE")
        }
    }

    fn explain(&mut self) -> Result<Command> {
        if self.sees_any(&["LOGICAL"]) {
            return Err(self.not_implemented(format!("EXPLAIN {}", self.peek().text.to_ascii_uppercase())));
        }
        let modes = [
            ("EXTENDED", ExplainMode::Extended),
            ("CODEGEN", ExplainMode::Codegen),
            ("COST", ExplainMode::Cost),
            ("FORMATTED", ExplainMode::Formatted),
        ];
        let mode =
            modes.into_iter().find(|(word, _)| self.eat(word)).map_or(ExplainMode::Simple, |(_, mode)| mode);
        Ok(Command::Explain { statement: self.nested(Self::statement)?, mode })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_statement_that_is_not_built_is_told_from_a_misspelled_one() {
        for sql in
            ["ALTER TABLE t RENAME TO u", "CREATE FUNCTION f AS 'F'", "EXPLAIN LOGICAL TABLE t", "SHOW VIEWS"]
        {
            assert_eq!(refusal(sql), "NOT_IMPLEMENTED", "{sql}");
        }
        for sql in ["SELEC 1", "CREATE TABEL t", "SHOW TABELS", "SELECT 1; SELECT 2"] {
            assert_eq!(refusal(sql), "PARSE_SYNTAX_ERROR", "{sql}");
        }
    }
}
