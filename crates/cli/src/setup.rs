//! The options that every subcommand starts its session from.

use std::path::PathBuf;

use catalyst_session::types::text::quote;
use catalyst_session::types::{Result, SqlConf};

use crate::failure::Failure;
use crate::script::Script;

/// Settings and variables.
#[derive(clap::Args)]
pub struct Settings {
    /// Change a setting
    #[arg(short, long, visible_alias = "hiveconf", value_name = "KEY=VALUE", value_parser = key_and_value)]
    conf: Vec<(String, String)>,
    /// Replace ${NAME} in statements with VALUE
    #[arg(short = 'd', long, visible_alias = "define", value_name = "NAME=VALUE", value_parser = key_and_value)]
    hivevar: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` before a value")?;
    Ok((key.into(), value.into()))
}

impl Settings {
    pub fn conf(&self) -> Result<SqlConf> {
        let mut conf = SqlConf::default();
        self.given().try_for_each(|(key, value)| conf.set(key, value))?;
        Ok(conf)
    }

    /// Each key and value, unchecked.
    pub fn given(&self) -> impl Iterator<Item = &(String, String)> {
        self.conf.iter().chain(&self.hivevar)
    }
}

/// Where statements come from, and what comes before them.
#[derive(clap::Args)]
pub struct Sources {
    /// The statements
    #[arg(short = 'e', value_name = "SQL", group = "source", allow_hyphen_values = true)]
    statements: Option<String>,
    /// A file of statements
    #[arg(short, group = "source")]
    file: Option<PathBuf>,
    /// A file to go through first
    #[arg(short, value_name = "FILE")]
    init: Vec<PathBuf>,
    /// Start in this database
    #[arg(long, value_name = "NAME")]
    database: Option<String>,
}

impl Sources {
    /// Picks the database, and gives each file of `-i` to `run`.
    pub fn prepare(&self, run: impl Fn(&Script) -> Result<(), Failure>) -> Result<(), Failure> {
        if let Some(database) = &self.database {
            run(&Script::new("<--database>", &format!("USE {}", quote(database))))?;
        }
        self.init.iter().try_for_each(|path| run(&Script::read(path)?))
    }

    /// The script of `-e` or `-f`.
    pub fn script(&self) -> Result<Option<Script>, Failure> {
        let typed = self.statements.as_ref().map(|statements| Script::new("<-e>", statements));
        Ok(self.file.as_deref().map(Script::read).transpose()?.or(typed))
    }
}
