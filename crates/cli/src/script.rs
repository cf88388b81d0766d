//! Runs the statements of a script in order, and stops at the first that fails.

use std::io;
use std::path::Path;

use catalyst_session::logical::Command;
use catalyst_session::types::settings::without_secrets;
use catalyst_session::types::{Error, Span};
use catalyst_session::{Session, Statement, split_statements, substitute_variables};
use unicode_width::UnicodeWidthStr;

use crate::failure::Failure;

/// How many characters of a line are shown on each side of where an error starts.
const CONTEXT: usize = 100;

pub struct Script {
    /// What errors call it.
    name: String,
    text: String,
}

impl Script {
    /// Drops the byte order mark and the carriage returns that editors on Windows add.
    pub fn new(name: impl Into<String>, text: &str) -> Script {
        Script { name: name.into(), text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
    }

    pub fn read(path: &Path) -> Result<Script, Failure> {
        let text = std::fs::read_to_string(path).map_err(Failure::reading(path.display()))?;
        Ok(Script::new(path.display().to_string(), &text))
    }

    pub fn from_standard_input() -> Result<Script, Failure> {
        Ok(Script::new(
            "<stdin>",
            &io::read_to_string(io::stdin()).map_err(Failure::reading("standard input"))?,
        ))
    }

    /// Gives what `show` makes of each statement that reads or writes rows, and of the last. The others only
    /// declare what later ones use. `draft` must be a [draft](Session::draft).
    pub fn plan<T>(
        &self,
        draft: &Session,
        show: impl Fn(&str) -> Result<T, Error>,
    ) -> Result<Vec<T>, Failure> {
        let (statements, mut shown) = (split_statements(&self.text), Vec::new());
        let Some(last) = statements.last() else {
            return Err(Failure(format!("{} has no statement.", self.name)));
        };
        for statement in &statements {
            let mut go_through = || {
                if statement == last {
                    return show(statement.text).map(|plans| shown.push(plans));
                }
                let parsed = Session::parse(statement.text, &draft.conf())?;
                let declaration = parsed.as_command().filter(|command| command.can_be_drafted());
                if declaration.is_none_or(
                    |command| matches!(command, Command::CreateTable(create) if create.query.is_some()),
                ) {
                    shown.push(show(statement.text)?);
                }
                declaration.map_or(Ok(()), |_| draft.sql(statement.text).map(drop))
            };
            go_through().map_err(|error| self.locate(&error, statement, draft))?;
        }
        Ok(shown)
    }

    /// Runs the commands, and only checks the queries.
    pub fn run(&self, session: &Session) -> Result<(), Failure> {
        self.run_with(session, |sql| session.sql(sql).map(drop))
    }

    /// Gives each statement to `run`.
    pub fn run_with(
        &self,
        session: &Session,
        run: impl Fn(&str) -> Result<(), Error>,
    ) -> Result<(), Failure> {
        split_statements(&self.text).iter().try_for_each(|statement| {
            run(statement.text).map_err(|error| self.locate(&error, statement, session))
        })
    }

    /// The error with its place in the script, and with that line underlined.
    fn locate(&self, error: &Error, statement: &Statement, session: &Session) -> Failure {
        // Spans point into the statement as it was after its variables were replaced.
        let sql = substitute_variables(statement.text, &session.conf());
        let sql = without_secrets(sql.as_deref().unwrap_or(statement.text));
        let span = error.span().filter(|span| sql.get(span.start..span.end).is_some());
        let Span { start, end } = span.unwrap_or(Span { start: 0, end: sql.len() });

        let before = [&without_secrets(&self.text[..statement.offset]), &sql[..start]].concat();
        let line = before.matches('\n').count() + 1;
        let lead: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let column = lead.len() + 1;
        let rest_of_line =
            |text: &str| text.chars().take_while(|c| *c != '\n').take(CONTEXT).collect::<String>();
        let lead = String::from_iter(&lead[lead.len().saturating_sub(CONTEXT)..]);
        let [lead, rest, culprit] =
            [lead, rest_of_line(&sql[start..]), rest_of_line(&sql[start..end])].map(printable);

        let margin = " ".repeat(line.to_string().len());
        let underline = " ".repeat(lead.width()) + &"^".repeat(culprit.width().max(1));
        Failure(format!(
            "{error}\n{margin}--> {}:{line}:{column}\n{line} | {lead}{rest}\n{margin} | {underline}",
            self.name
        ))
    }
}

/// A tab or another control character has no fixed width, so it would put the underline out of step.
fn printable(text: String) -> String {
    text.replace(char::is_control, " ")
}
