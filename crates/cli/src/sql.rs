//! `catalyst sql`: starts a session, and picks where its statements come from.

use std::io::{self, IsTerminal};

use catalyst_session::Session;

use crate::failure::Failure;
use crate::script::Script;
use crate::setup::{Settings, Sources};
use crate::{prompt, stdio};

/// The options of `catalyst sql`.
#[derive(clap::Args)]
#[command(after_help = "With neither -e nor -f, statements are read from standard input.\n\
    Piped rows are tab-separated. A terminal gets a table of the first 1000.")]
pub struct Options {
    #[command(flatten)]
    sources: Sources,
    /// Answer each line of JSON on standard input with a line of JSON
    #[arg(long, group = "source")]
    stdio: bool,
    #[command(flatten)]
    settings: Settings,
    /// Accepted for scripts written for spark-sql. Nothing but rows and errors is printed anyway
    #[arg(short = 'S', long)]
    silent: bool,
}

/// Runs the statements, and stops at the first that fails.
pub fn run(options: &Options) -> Result<(), Failure> {
    let session = Session::new(options.settings.conf()?)?;
    // The protocol's lines must be the only ones on standard output.
    options.sources.prepare(&session, !options.stdio)?;
    let script = match options.sources.script()? {
        Some(script) => script,
        None if options.stdio => return stdio::serve(&session),
        None if io::stdin().is_terminal() => return prompt::converse(&session),
        None => Script::from_standard_input()?,
    };
    script.run(&session, true)
}
