//! Our side of the benchmark: the `catalyst` binary, from its start to its exit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

use crate::process::execute;
use crate::{Result, in_repository};

pub struct Catalyst(PathBuf);

pub struct Run {
    pub seconds: f64,
    /// The most memory that was resident.
    pub peak_megabytes: f64,
    pub printed: String,
}

impl Catalyst {
    pub fn find_or_build(binary: Option<&Path>, target: &Path) -> Result<Catalyst> {
        if binary.is_none() {
            let build = [
                "build",
                "--release",
                "--package",
                "catalyst-cli",
                "--bins",
                "--examples",
                "--manifest-path",
            ];
            execute(
                Command::new(env!("CARGO"))
                    .args(build)
                    .arg(in_repository("Cargo.toml"))
                    .arg("--target-dir")
                    .arg(target),
            )?;
        }
        Ok(Catalyst(std::path::absolute(binary.unwrap_or(&target.join("release/catalyst")))?))
    }

    /// Runs the script `sql` in `directory`, with `${data}` set.
    pub fn run(&self, sql: &str, directory: &Path, data: &Path) -> Result<Run> {
        self.run_within("auto", sql, directory, data)
    }

    /// The same, under a memory limit.
    pub fn run_within(&self, limit: &str, sql: &str, directory: &Path, data: &Path) -> Result<Run> {
        let variable = format!("data={}", data.to_string_lossy().replace('`', "``"));
        fs::write(directory.join("script.sql"), sql)?;
        let mut command = Command::new(&self.0);
        command.args([
            "sql",
            "--memory-limit",
            limit,
            "--conf",
            "spark.sql.session.timeZone=UTC",
            "--hivevar",
            &variable,
            "-f",
            "script.sql",
        ]);
        measure(&mut command, directory)
    }

    /// Runs the example that collects the rows of `query`. It is built beside the binary.
    pub fn collect(&self, query: &str, directory: &Path, data: &Path) -> Result<Run> {
        let query = query.replace("${data}", &data.to_string_lossy().replace('`', "``"));
        measure(Command::new(self.0.with_file_name("examples/collect")).arg(query), directory)
    }
}

fn measure(command: &mut Command, directory: &Path) -> Result<Run> {
    // A file, as the peers have, since a pipe would keep a core busy with reading.
    let output = directory.join("printed");
    command.current_dir(directory).stdout(fs::File::create(&output)?);
    // Linux starts a child's peak memory at its parent's, so that is reset.
    _ = fs::write("/proc/self/clear_refs", "5");
    let start = Instant::now();
    let child = command
        .spawn()
        .map_err(|error| format!("Cannot run {}: {error}", command.get_program().display()))?;
    let outcome = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if !outcome.status.success() {
        return Err(format!("catalyst ended with {}.", outcome.status).into());
    }
    Ok(Run {
        seconds,
        peak_megabytes: outcome.rusage.maxrss as f64 / 1e6,
        printed: fs::read_to_string(output)?,
    })
}
