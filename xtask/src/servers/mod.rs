//! `cargo xtask servers`: runs the tests that need a real HDFS and a real S3 store.
//!
//! Both are installed under `target/servers`, listen on free ports of the loopback address, and keep their data in a
//! scratch directory. The tests learn where they are from the `CATALYST_TEST_*` variables.

mod hdfs;
mod s3;

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::process::execute;
use crate::{Result, in_repository};

const HOST: &str = "127.0.0.1";
const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Options {
    /// A command to run beside the servers, in place of the tests
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let tests = [env!("CARGO"), "test", "--locked", "--", "--ignored", "servers::"].map(String::from);
    let words = if options.command.is_empty() { &tests[..] } else { &options.command };
    let installed = in_repository("target/servers");
    let scratch = tempfile::tempdir()?;
    let mut command = Command::new(&words[0]);
    let _hdfs = hdfs::start(&installed, &scratch.path().join("hdfs"), &mut command)?;
    let _s3 = s3::start(&installed, &scratch.path().join("s3"), &mut command)?;
    execute(command.args(&words[1..]))
}

/// A process that is ended when this is dropped.
struct Server {
    process: Child,
    log: PathBuf,
}

impl Server {
    fn start(command: &mut Command, log: PathBuf) -> Result<Server> {
        let output = File::create(&log)?;
        let started = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn();
        Ok(Server { process: started.map_err(|error| format!("Cannot run {command:?}: {error}"))?, log })
    }

    /// Waits until `is_ready`, which is given the server's log.
    fn wait_until(&mut self, is_ready: impl Fn(&str) -> bool) -> Result<()> {
        let mut waited = Duration::ZERO;
        loop {
            let log = fs::read_to_string(&self.log)?;
            if is_ready(&log) {
                return Ok(());
            }
            if waited > PATIENCE || self.process.try_wait()?.is_some() {
                return Err(format!("A server did not start:\n{log}").into());
            }
            std::thread::sleep(POLL);
            waited += POLL;
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Ports that differ, and that nothing listens on now.
fn free_ports(count: usize) -> Result<Vec<u16>> {
    let listeners = (0..count).map(|_| TcpListener::bind((HOST, 0))).collect::<std::io::Result<Vec<_>>>()?;
    listeners.iter().map(|listener| Ok(listener.local_addr()?.port())).collect()
}

/// Has `install` fill `directory`, unless it has done so to the end before.
fn install_once(directory: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let stamp = directory.join(".installed");
    if !stamp.exists() {
        install()?;
        fs::write(stamp, "")?;
    }
    Ok(())
}
