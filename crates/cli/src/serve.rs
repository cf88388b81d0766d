//! `catalyst serve`: a Spark Connect server, for PySpark.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, process, thread};

use catalyst_connect::{Server, ServerOptions, Tls};
use catalyst_session::types::settings::MEMORY_LIMIT;

use crate::failure::Failure;
use crate::setup::Settings;
use crate::{output, remote};

/// The options of `catalyst serve`.
#[derive(clap::Args)]
#[command(after_help = "It prints its address on standard output once it listens.\n\
    If SPARK_CONNECT_AUTHENTICATE_TOKEN is set, only a client with that token is admitted.")]
pub struct Options {
    /// The port to listen on, or 0 for any that is free
    #[arg(long, default_value_t = 15002)]
    port: u16,
    /// The address to listen on. Any but loopback needs a token and TLS
    #[arg(long, default_value = "127.0.0.1")]
    host: IpAddr,
    /// Use TLS, with the chain of certificates in this PEM file
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_certificate: Option<PathBuf>,
    /// The certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_certificate")]
    tls_key: Option<PathBuf>,
    /// End a session that has been idle for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 3600, value_parser = clap::value_parser!(u32).range(1..))]
    session_timeout: u32,
    /// What all queries together may hold before they spill to disk, such as 4g
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<String>,
    /// Stop when standard input is closed, as it is when the program that started the server ends
    #[arg(long)]
    until_stdin_closes: bool,
    #[command(flatten)]
    settings: Settings,
}

/// Serves until the process is ended.
pub fn run(options: &Options) -> Result<(), Failure> {
    let read = |path: &Option<PathBuf>| {
        path.as_ref().map(|path| fs::read(path).map_err(Failure::reading(path.display()))).transpose()
    };
    let tls = read(&options.tls_certificate)?
        .zip(read(&options.tls_key)?)
        .map(|(certificates, key)| Tls { certificates, key });
    let parameters = if tls.is_some() { "/;use_ssl=true" } else { "" };
    let mut conf = options.settings.conf()?;
    options.memory_limit.iter().try_for_each(|limit| conf.set(MEMORY_LIMIT.key, limit))?;
    let server = Server::bind(ServerOptions {
        address: (options.host, options.port).into(),
        token: remote::token()?,
        tls,
        directory: ".".into(),
        conf,
        session_timeout: Duration::from_secs(options.session_timeout.into()),
    })?;
    _ = output::write(format!("sc://{}{parameters}\n", server.address()?).as_bytes())?;
    if options.until_stdin_closes {
        thread::spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(0)
        });
    }
    Ok(server.run()?)
}
