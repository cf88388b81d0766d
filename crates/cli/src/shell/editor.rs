//! Teaches the line editor SQL: where an entry ends, how it is coloured, and what Tab offers.

use std::borrow::Cow;

use catalyst_session::split_statements;
use rustyline::completion::Completer;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper, Result};

use super::complete::{Source, complete};
use super::highlight::highlight;

pub struct SqlHelper<'a>(pub &'a dyn Source);

/// Whether it asks to leave, which needs no semicolon.
pub fn is_farewell(typed: &str) -> bool {
    let word = typed.trim().trim_end_matches(';').trim_end();
    word.eq_ignore_ascii_case("exit") || word.eq_ignore_ascii_case("quit")
}

/// Whether Enter runs it, rather than starting another line.
fn is_whole(typed: &str) -> bool {
    is_farewell(typed) || split_statements(typed).iter().all(|statement| statement.is_terminated)
}

impl Helper for SqlHelper<'_> {}

impl Hinter for SqlHelper<'_> {
    type Hint = String;
}

impl Validator for SqlHelper<'_> {
    fn validate(&self, cx: &mut ValidationContext) -> Result<ValidationResult> {
        Ok(if is_whole(cx.input()) { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

impl Completer for SqlHelper<'_> {
    type Candidate = String;

    fn complete(&self, typed: &str, cursor: usize, _: &Context) -> Result<(usize, Vec<String>)> {
        Ok(complete(self.0, typed, cursor))
    }
}

impl Highlighter for SqlHelper<'_> {
    fn highlight<'a>(&self, typed: &'a str, _: usize) -> Cow<'a, str> {
        highlight(typed).into()
    }

    /// One character, such as a quote, can change the colour of all the rest.
    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_ends_at_a_bare_semicolon() {
        assert!(["", "-- a note", "SELECT\n1; -- done", " Quit ", "exit;"].into_iter().all(is_whole));
        assert!(
            !["SELECT 1", "SELECT ';", "SELECT 1 -- ;", "SELECT 1; SELECT", "/* ;"].into_iter().any(is_whole)
        );
    }
}
