//! Standard output, and whether reports on it are coloured.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;

use catalyst_session::types::{Error, Result};
use clap::ColorChoice;

use crate::failure::Failure;

/// Writes to standard output, and breaks if nobody reads it any more, as after `| head`.
///
/// That ends the query but not the script, whose later statements may store something.
pub fn write(bytes: &[u8]) -> Result<ControlFlow<()>> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(error) => {
            Err(Error::new("CANNOT_WRITE_OUTPUT", format!("Cannot write to standard output: {error}")))
        }
    }
}

/// How a report is printed.
#[derive(clap::Args)]
pub struct Output {
    /// When to colour a diff. The variable NO_COLOR turns auto off
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

impl Output {
    pub fn is_coloured(&self) -> bool {
        let is_wanted = || std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        self.color == ColorChoice::Always
            || (self.color == ColorChoice::Auto && io::stdout().is_terminal() && is_wanted())
    }

    pub fn print(&self, text: &str) -> Result<(), Failure> {
        Ok(write(text.as_bytes()).map(drop)?)
    }
}
