//! A plain prompt, for when a person types the statements. A failure does not end the session.

use std::io::{self, Write};

use catalyst_session::{Session, split_statements};

use crate::failure::Failure;
use crate::script::Script;

pub fn converse(session: &Session) -> Result<(), Failure> {
    let mut typed = String::new();
    loop {
        // The prompt stays on the terminal even if the rows are sent to a file.
        let _ = write!(io::stderr(), "{}", if typed.is_empty() { "catalyst> " } else { "        > " });
        let is_last = io::stdin().read_line(&mut typed).map_err(Failure::reading("standard input"))? == 0;
        let word = typed.trim().trim_end_matches(';').to_ascii_lowercase();
        if word == "exit" || word == "quit" {
            return Ok(());
        }
        if is_last || split_statements(&typed).iter().all(|statement| statement.is_terminated) {
            if let Err(failure) = Script::new("<prompt>", &typed).run(session, true) {
                failure.report();
            }
            typed.clear();
        }
        if is_last {
            return Ok(());
        }
    }
}
