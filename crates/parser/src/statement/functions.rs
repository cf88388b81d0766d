//! `SHOW FUNCTIONS` and `DESCRIBE FUNCTION`.

use catalyst_logical::command::{Describe, ShowFunctions};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// `[USER | SYSTEM | ALL] FUNCTIONS [IN database] [[LIKE] pattern]`.
    pub(super) fn show_functions(&mut self) -> Result<ShowFunctions> {
        let start = self.start();
        let scope = (!self.sees("FUNCTIONS")).then(|| self.advance().text.to_ascii_uppercase());
        let (built_in, registered) = match scope.as_deref() {
            None | Some("ALL") => (true, true),
            Some("SYSTEM") => (true, false),
            Some("USER") => (false, true),
            Some(_) => {
                let condition = "INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_SCOPE";
                return Err(self.error_from(start, condition, "Write USER, SYSTEM or ALL before FUNCTIONS."));
            }
        };
        self.expect("FUNCTIONS")?;
        let mut database = self.in_database()?;
        let has_pattern = self.eat("LIKE") || self.sees_string() || self.peek().is_name();
        let pattern = if !has_pattern {
            None
        } else if self.sees_string() {
            Some(self.string()?)
        } else {
            // A pattern with no quotes is a name, which may start with a database.
            let mut parts = self.qualified_name()?;
            let pattern = parts.pop().map(|last| last.to_string());
            database = database.or(Some(parts).filter(|parts| !parts.is_empty()));
            pattern
        };
        Ok(ShowFunctions { built_in, registered, database, pattern })
    }

    /// `[EXTENDED] name`, where the name may be a string or an operator.
    pub(super) fn describe_function(&mut self) -> Result<Describe> {
        let extended = !self.ahead(1).is_any(&["", ";"]) && self.eat("EXTENDED");
        let name = if self.sees_string() {
            vec![self.string()?.into()]
        } else if self.peek().is_name() || self.is_at_end() {
            self.qualified_name()?
        } else {
            vec![self.advance().text.into()]
        };
        Ok(Describe::Function { name, extended })
    }
}
