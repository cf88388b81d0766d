//! Reports for a person to read.

use std::io::{self, IsTerminal};

use clap::ColorChoice;

use crate::failure::Failure;
use crate::rows;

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
        Ok(rows::write(text.as_bytes()).map(drop)?)
    }
}
