//! The shell, for when a person types the statements. Neither a failure nor Ctrl-C ends the session.

mod complete;
mod editor;
mod highlight;
mod keywords;
mod progress;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use catalyst_session::types::settings::without_secrets;
pub use complete::Source;
pub use progress::ProgressBar;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, CompletionType, Config, Editor};

use self::editor::{SqlHelper, is_farewell};
use crate::failure::Failure;
use crate::runner::{Audience, Runner};
use crate::script::Script;

const GREETING: &str = "End a statement with ;  Tab completes, Ctrl-C cancels, and Ctrl-D leaves.";
/// In the home directory. The editor makes it readable by its owner only.
const HISTORY_FILE: &str = ".catalyst_history";
const HISTORY_ENTRIES: usize = 10_000;

/// Reads statements and runs them, until the person leaves.
pub fn converse(runner: &Runner) -> Result<(), Failure> {
    let mut editor = Editor::with_config(config()?)?;
    editor.set_helper(Some(SqlHelper(
        runner.remote.as_ref().map_or(&runner.session as &dyn Source, |remote| remote),
    )));
    // A history that cannot be read is left as it is, rather than written over.
    let mut history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    history.take_if(|path| path.exists() && !is_kept(editor.load_history(path), path));
    runner.interrupts.keep_process();
    let _ = writeln!(io::stderr(), "{GREETING}");
    loop {
        let typed = match editor.readline("catalyst> ") {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            typed => typed?,
        };
        if is_farewell(&typed) {
            return Ok(());
        }
        editor.add_history_entry(without_secrets(&typed))?;
        history.take_if(|path| !is_kept(editor.append_history(path), path));
        if let Err(failure) = runner.run(&Script::new("<prompt>", &typed), Audience::Person) {
            failure.report();
        }
    }
}

fn config() -> rustyline::Result<Config> {
    // The prompt stays on the terminal even if the rows are sent to a file.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let config = Config::builder().behavior(behavior).completion_type(CompletionType::List);
    Ok(config.history_ignore_space(true).max_history_size(HISTORY_ENTRIES)?.build())
}

/// Whether the history file could be used. If not, it says so.
fn is_kept(outcome: rustyline::Result<()>, path: &Path) -> bool {
    let warn =
        |error: &_| _ = writeln!(io::stderr(), "warning: No history is kept in {}: {error}", path.display());
    outcome.inspect_err(warn).is_ok()
}

impl From<ReadlineError> for Failure {
    fn from(error: ReadlineError) -> Failure {
        Failure(format!("Cannot read the terminal: {error}"))
    }
}
