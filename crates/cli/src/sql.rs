//! `catalyst sql`: starts a session, and picks where its statements come from.

use std::io::{self, IsTerminal};

use catalyst_session::Session;
use catalyst_session::types::settings::MEMORY_LIMIT;

use crate::failure::Failure;
use crate::interrupts::Interrupts;
use crate::remote::Remote;
use crate::runner::{Audience, Runner};
use crate::script::Script;
use crate::setup::{Settings, Sources};
use crate::{shell, stdio};

/// The options of `catalyst sql`.
#[derive(clap::Args)]
#[command(
    after_help = "With neither -e nor -f, statements are read from standard input, in a shell if it is a terminal.\n\
    Piped rows are tab-separated. A terminal gets a table of the first 1000."
)]
pub struct Options {
    #[command(flatten)]
    sources: Sources,
    /// Answer each line of JSON on standard input with a line of JSON
    #[arg(long, group = "source")]
    stdio: bool,
    /// After each statement, print the rows, time and memory of each operator on standard error
    #[arg(long, conflicts_with = "stdio")]
    profile: bool,
    /// Spill to disk past this much memory, such as 512m or 4g [default: three quarters of the machine's]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<String>,
    /// Run them on the Apache Spark at this address, such as "sc://host:443/;use_ssl=true;token=..."
    #[arg(long, value_name = "sc://HOST:PORT", conflicts_with_all = ["stdio", "profile", "memory_limit"])]
    remote: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// Accepted for scripts written for spark-sql. Nothing but rows and errors is printed anyway
    #[arg(short = 'S', long)]
    silent: bool,
}

/// Runs the statements, and stops at the first that fails.
pub fn run(options: &Options) -> Result<(), Failure> {
    let remote = options.remote.as_deref().map(|url| Remote::start(url, &options.settings)).transpose()?;
    let session = match &remote {
        Some(remote) => remote.mirror.clone(),
        None => {
            let mut conf = options.settings.conf()?;
            options.memory_limit.iter().try_for_each(|limit| conf.set(MEMORY_LIMIT.key, limit))?;
            Session::new(conf)?
        }
    };
    let interrupts = Interrupts::catch().map_err(|error| Failure(format!("Cannot catch Ctrl-C: {error}")))?;
    let runner = Runner { session, remote, interrupts, profiles: options.profile };
    // The protocol's lines must be the only ones on standard output.
    let audience = if options.stdio { Audience::Nobody } else { Audience::Script };
    options.sources.prepare(|script| runner.run(script, audience))?;
    let script = match options.sources.script()? {
        Some(script) => script,
        None if options.stdio => return stdio::serve(&runner.session),
        None if io::stdin().is_terminal() => return shell::converse(&runner),
        None => Script::from_standard_input()?,
    };
    runner.run(&script, audience)
}
