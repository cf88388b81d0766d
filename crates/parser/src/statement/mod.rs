//! Picks the kind of statement by its first words.

mod alter;
mod columns;
mod create_table;
mod create_view;
mod databases;
mod functions;
mod insert;
mod partitions;
mod properties;
mod questions;
mod refusals;
mod settings;
mod storage;
mod upkeep;
mod variables;

use catalyst_logical::command::{ExplainMode, VariableCommand, ViewType};
use catalyst_logical::{Command, Plan, PlanKind};
use catalyst_types::Result;
use refusals::Clauses;

use crate::parser::Parser;

/// The first words of the statements that Spark has and this engine has not.
const NOT_BUILT: &[&str] = &["ADD", "BEGIN", "CALL", "CLOSE", "FETCH", "LIST", "OPEN"];

const ONLY_IN_HIVE: &[&str] = &[
    "COMMIT",
    "DFS",
    "EXPORT TABLE",
    "GRANT",
    "IMPORT TABLE",
    "LOCK",
    "REVOKE",
    "ROLLBACK",
    "START TRANSACTION",
    "UNLOCK",
];

impl Parser<'_> {
    pub fn statement(&mut self) -> Result<Plan> {
        let start = self.start();
        self.refuse_hive_only(ONLY_IN_HIVE)?;
        let rule: fn(&mut Self) -> Result<Command> = match self.peek().text.to_ascii_uppercase().as_str() {
            "SELECT" | "WITH" | "FROM" | "TABLE" | "VALUES" | "INSERT" | "MAP" | "REDUCE" | "(" => {
                return self.with(Self::query_or_insert);
            }
            "EXECUTE" => return self.execute_immediate(),
            "CREATE" => Self::create,
            "DECLARE" => Self::declare,
            "ALTER" => Self::alter,
            "COMMENT" => Self::comment_on,
            "DROP" => Self::drop,
            "TRUNCATE" => Self::truncate,
            "LOAD" => Self::load_data,
            "ANALYZE" => Self::analyze,
            "MSCK" | "REPAIR" => Self::repair,
            "CACHE" => Self::cache,
            "UNCACHE" => Self::uncache,
            "CLEAR" => Self::clear_cache,
            "REFRESH" => Self::refresh,
            "DELETE" | "UPDATE" | "MERGE" => Self::change_rows,
            "REPLACE" => Self::replace_table,
            "USE" => Self::use_database,
            "SHOW" => |parser| parser.show().map(Command::Show),
            "DESCRIBE" | "DESC" => |parser| parser.describe().map(Command::Describe),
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
        let view_type = if self.eat_any(&["GLOBAL TEMPORARY", "GLOBAL TEMP"]) {
            ViewType::GlobalTempView
        } else if self.eat_any(&["TEMPORARY", "TEMP"]) {
            ViewType::LocalTempView
        } else {
            ViewType::PersistedView
        };
        let is_plain = !replace && view_type == ViewType::PersistedView;
        if self.eat("VIEW") {
            self.create_view(replace, view_type)
        } else if is_plain && self.sees_any(&["TABLE", "EXTERNAL TABLE"]) {
            self.create_table()
        } else if replace && self.sees("TABLE") {
            self.replace_table()
        } else if view_type == ViewType::LocalTempView && self.eat("TABLE") {
            // This is an old way to write CREATE TEMPORARY VIEW ... USING.
            self.name().and_then(|name| self.view_over_files(name, view_type, false))
        } else if is_plain && self.eat_database_keyword() {
            self.create_database()
        } else {
            Err(self.other_object(
                "CREATE",
                &["FUNCTION", "INDEX", "MACRO", "MATERIALIZED", "PROCEDURE", "ROLE", "STREAMING", "FLOW"],
            ))
        }
    }

    fn drop(&mut self) -> Result<Command> {
        if self.eat_database_keyword() {
            return self.drop_database();
        }
        if self.eat_any(&["TEMPORARY VARIABLE", "TEMPORARY VAR", "TEMP VARIABLE", "TEMP VAR"]) {
            return Ok(Command::Variables(VariableCommand::Drop {
                if_exists: self.eat("IF EXISTS"),
                name: self.qualified_name()?,
            }));
        }
        if !self.sees_any(&["TABLE", "VIEW"]) {
            return Err(self.other_object(
                "DROP",
                &["FUNCTION", "INDEX", "MACRO", "PROCEDURE", "ROLE", "TEMP", "TEMPORARY"],
            ));
        }
        let is_view = self.advance().is("VIEW");
        let if_exists = self.eat("IF EXISTS");
        let name = self.qualified_name()?;
        // There is no trash folder, so every drop is a purge.
        if !is_view {
            self.eat("PURGE");
        }
        Ok(Command::DropTable { name, if_exists, is_view })
    }

    /// Takes a keyword, unless nothing or a dot follows it. Then it is a name.
    fn eat_unless_name(&mut self, word: &str) -> bool {
        !self.ahead(1).is_any(&["", "."]) && self.eat(word)
    }

    fn explain(&mut self) -> Result<Command> {
        self.refuse(&["LOGICAL"], "EXPLAIN LOGICAL")?;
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
        for sql in ["ADD JAR x", "CREATE FUNCTION f AS 'F'", "EXPLAIN LOGICAL TABLE t", "SHOW PROCEDURES"] {
            assert_eq!(refusal(sql), "NOT_IMPLEMENTED", "{sql}");
        }
        for sql in ["SELEC 1", "CREATE TABEL t", "SHOW TABELS", "SELECT 1; SELECT 2"] {
            assert_eq!(refusal(sql), "PARSE_SYNTAX_ERROR", "{sql}");
        }
    }
}
