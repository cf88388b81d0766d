//! The commands that are about the session itself: `SET`, `RESET` and `EXPLAIN`.

use catalyst_logical::Command;
use catalyst_types::settings::shown_value;
use catalyst_types::{Result, Row, bail};

use crate::QueryExecution;

/// Runs the command of `execution`, here if it is one of those and in the execution layer if not.
pub(crate) fn run(command: &Command, execution: &QueryExecution) -> Result<Vec<Row>> {
    let (session, conf) = (&execution.session, &execution.conf);
    let setting = |key: &str, value: &str| vec![key.into(), shown_value(key, value).as_str().into()];
    let is_variable = |key: &str| {
        session.workspace.catalog.variables().get(&Vec::from_iter(key.split('.').map(Into::into))).is_ok()
    };
    match command {
        Command::Set { key: Some(key), value: Some(_) } if is_variable(key) => {
            bail!("UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", "`{key}` is a variable. Use SET VAR.")
        }
        Command::Set { key: Some(key), value: Some(value) } => {
            session.set(key, value).map(|()| vec![setting(key, value)])
        }
        Command::Set { key: Some(key), .. } => {
            let undefined = || vec![key.as_str().into(), "<undefined>".into()];
            Ok(vec![conf.text(key).map_or_else(undefined, |value| setting(key, &value))])
        }
        Command::Set { .. } => {
            let mut changed: Vec<_> = conf.changed().collect();
            changed.sort();
            Ok(changed.into_iter().map(|(key, value)| setting(key, value)).collect())
        }
        Command::Reset { key } => session.reset(key.as_deref()).map(|()| Vec::new()),
        Command::Explain { statement, mode } => {
            Ok(vec![vec![QueryExecution::new(session, statement.clone())?.explain(*mode)?.into()]])
        }
        _ => execution.run_command(),
    }
}
