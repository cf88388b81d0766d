//! `SHOW FUNCTIONS` and `DESCRIBE FUNCTION`, which read what is written beside each function's body.

use catalyst_catalog::Catalog;
use catalyst_expressions::Name;
use catalyst_logical::command::ShowFunctions;
use catalyst_types::{Result, Row};

use super::listings;
use crate::CommandContext;

pub(super) fn list(show: &ShowFunctions, cx: &CommandContext) -> Result<Vec<Row>> {
    if let Some(database) = &show.database {
        cx.catalog().warehouse().require_database(&Catalog::database_name(database)?)?;
    }
    let built_in = catalyst_functions::all().filter(|_| show.built_in);
    let registered = cx.catalog().functions().registered().into_iter().filter(|_| show.registered);
    let mut names: Vec<String> = built_in.chain(registered).map(|function| function.name.into()).collect();
    names.sort();
    Ok(listings::names(names, show.pattern.as_deref()))
}

pub(super) fn describe(name: &[Name], extended: bool, cx: &CommandContext) -> Result<Vec<Row>> {
    let function = cx.catalog().functions().require(name)?;
    let mut lines = vec![format!("Function: {}", function.name), format!("Usage: {}", function.description)];
    let (example, result) = function.example;
    if extended && !example.is_empty() {
        lines.push(format!("Extended Usage:\n    > SELECT {example};\n    {result}"));
    }
    Ok(lines.into_iter().map(|line| vec![line.into()]).collect())
}
