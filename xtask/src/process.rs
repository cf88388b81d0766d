//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, in_xtask};

/// Runs a command that must succeed. Its output goes to standard error, to keep the table clean.
pub fn execute(command: &mut Command) -> Result<()> {
    let status = command
        .stdout(std::io::stderr())
        .status()
        .map_err(|error| format!("Cannot run {command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed.").into()) }
}

/// Makes a virtual environment with the packages that the file `requirements` pins, and gives its Python.
pub fn python_with(requirements: &str, environment: &Path) -> Result<PathBuf> {
    let python = environment.join("bin/python");
    if !python.exists() {
        execute(Command::new("python3").args(["-m", "venv"]).arg(environment))?;
    }
    execute(
        Command::new(&python).args(["-m", "pip", "install", "--quiet", "-r"]).arg(in_xtask(requirements)),
    )?;
    Ok(python)
}
