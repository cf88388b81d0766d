//! `catalyst sql`: starts a session, and picks where its statements come from.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use catalyst_session::Session;
use catalyst_session::types::SqlConf;
use catalyst_session::types::text::quote;

use crate::failure::Failure;
use crate::script::Script;
use crate::{prompt, stdio};

#[derive(clap::Args)]
#[command(after_help = "With neither -e nor -f, statements are read from standard input.\n\
    Piped rows are tab-separated. A terminal gets a table of the first 1000.")]
pub struct Options {
    /// Run these statements
    #[arg(short = 'e', value_name = "SQL", group = "source", allow_hyphen_values = true)]
    statements: Option<String>,
    /// Run the statements in this file
    #[arg(short, group = "source")]
    file: Option<PathBuf>,
    /// Answer each line of JSON on standard input with a line of JSON
    #[arg(long, group = "source")]
    stdio: bool,
    /// Run this file first
    #[arg(short, value_name = "FILE")]
    init: Vec<PathBuf>,
    /// Change a setting
    #[arg(short, long, visible_alias = "hiveconf", value_name = "KEY=VALUE", value_parser = key_and_value)]
    conf: Vec<(String, String)>,
    /// Replace ${NAME} in statements with VALUE
    #[arg(short = 'd', long, visible_alias = "define", value_name = "NAME=VALUE", value_parser = key_and_value)]
    hivevar: Vec<(String, String)>,
    /// Start in this database
    #[arg(long, value_name = "NAME")]
    database: Option<String>,
    /// Accepted for scripts written for spark-sql. Nothing but rows and errors is printed anyway
    #[arg(short = 'S', long)]
    silent: bool,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` before a value")?;
    Ok((key.into(), value.into()))
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let mut conf = SqlConf::default();
    for (key, value) in options.conf.iter().chain(&options.hivevar) {
        conf.set(key, value)?;
    }
    let session = Session::new(conf)?;
    if let Some(database) = &options.database {
        session.sql(&format!("USE {}", quote(database)))?;
    }
    // The protocol's lines must be the only ones on standard output.
    let prints_rows = !options.stdio;
    for path in &options.init {
        Script::read(path)?.run(&session, prints_rows)?;
    }

    let script = match (&options.statements, &options.file) {
        (Some(statements), _) => Script::new("<-e>", statements),
        (_, Some(path)) => Script::read(path)?,
        _ if options.stdio => return stdio::serve(&session),
        _ if io::stdin().is_terminal() => return prompt::converse(&session),
        _ => Script::new(
            "<stdin>",
            &io::read_to_string(io::stdin()).map_err(Failure::reading("standard input"))?,
        ),
    };
    script.run(&session, prints_rows)
}
