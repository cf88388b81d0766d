//! `cargo xtask plan`: prints the parsed, analyzed, optimized and physical plans of each statement.
//!
//! A statement can depend on the tables, views and settings of those before it, so commands are also run. They get
//! a warehouse that is thrown away, and a command that would write anywhere else is only planned.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use catalyst_session::logical::{Command, TableType};
use catalyst_session::types::SqlConf;
use catalyst_session::types::settings::WAREHOUSE_DIR;
use catalyst_session::{ExplainMode, Session, split_statements};
use tempfile::TempDir;

use crate::Result;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Options {
    /// Plan these statements
    #[arg(short = 'e', value_name = "SQL", group = "source", allow_hyphen_values = true)]
    statements: Option<String>,
    /// Plan the statements in this file
    #[arg(short, group = "source")]
    file: Option<PathBuf>,
    /// Set up tables and settings with this file first, and print no plans for it
    #[arg(short, value_name = "FILE")]
    init: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let warehouse = TempDir::new()?;
    let session = Session::new(conf_with_warehouse(warehouse.path())?)?;
    for path in &options.init {
        dump(&session, &read(path)?, &mut io::sink())?;
    }
    let script = options.file.as_deref().map(read).transpose()?.or(options.statements.clone());
    dump(&session, &script.unwrap_or_default(), &mut io::stdout())
}

fn conf_with_warehouse(warehouse: &Path) -> Result<SqlConf> {
    let mut conf = SqlConf::default();
    conf.set(WAREHOUSE_DIR.key, &warehouse.to_string_lossy())?;
    Ok(conf)
}

fn read(path: &Path) -> Result<String> {
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("Cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn dump(session: &Session, script: &str, out: &mut impl Write) -> Result<()> {
    for statement in split_statements(script) {
        writeln!(out, "{};\n", statement.text)?;
        let execution = session.plan(statement.text)?;
        writeln!(out, "{}", execution.explain(ExplainMode::Extended)?)?;
        if execution.analyzed().as_command().is_some_and(|command| !writes_outside_the_warehouse(command)) {
            session.sql(statement.text)?;
        }
    }
    Ok(())
}

fn writes_outside_the_warehouse(command: &Command) -> bool {
    match command {
        Command::InsertIntoTable(insert) => insert.table.table_type != TableType::Managed,
        Command::CreateTable(create) => create.query.is_some() && create.storage.location.is_some(),
        Command::CreateView(_) => false,
        other => other.query().is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_statements_see_earlier_ones_and_nothing_of_the_users_is_written() {
        let (working, warehouse) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let session =
            Session::in_directory(&working, conf_with_warehouse(warehouse.path()).unwrap()).unwrap();
        let script = "
            CREATE TABLE inside AS SELECT 1 AS a;
            CREATE TABLE outside (a INT) LOCATION 'outside';
            CREATE TABLE copy LOCATION 'copy' AS TABLE inside;
            INSERT INTO outside TABLE inside;
            INSERT OVERWRITE DIRECTORY 'text' TABLE inside;
            INSERT OVERWRITE DIRECTORY 'json' USING json TABLE inside";
        let mut out = Vec::new();
        dump(&session, script, &mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap().matches("== Physical Plan ==").count(), 6);
        assert_eq!(working.path().read_dir().unwrap().count(), 0);
    }
}
