//! SeaweedFS, which speaks S3 and checks signatures, with one bucket.

use std::fs;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{HOST, Server, free_ports, install_once};
use crate::Result;
use crate::process::execute;

const PACKAGE: &str = "seaweedfs=4.18";
const BUCKET: &str = "lake";
const KEY: &str = "test-key";
const SECRET: &str = "test-secret";
/// The services of the one process. Each has a port, and another for gRPC.
const SERVICES: [&str; 4] = ["s3", "filer", "master", "volume"];

/// Starts it, and tells `tests` where it is.
pub(super) fn start(installed: &Path, scratch: &Path, tests: &mut Command) -> Result<Server> {
    let home = installed.join("seaweedfs");
    let create = ["create", "--quiet", "--yes", "--channel", "conda-forge", PACKAGE, "--prefix"];
    install_once(&home, || execute(Command::new("micromamba").args(create).arg(&home)))?;

    fs::create_dir_all(scratch)?;
    let credentials = [json!({"accessKey": KEY, "secretKey": SECRET})];
    let user =
        json!({"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]});
    fs::write(scratch.join("users.json"), json!({"identities": [user]}).to_string())?;

    let mut weed = Command::new(home.join("bin/weed"));
    weed.current_dir(scratch).args(["-logtostderr", "server", "-dir=.", "-master.telemetry=false"]);
    weed.args([format!("-ip={HOST}"), format!("-ip.bind={HOST}")]);
    weed.args(["-master.volumeSizeLimitMB=64", "-volume.max=100", "-filer.localSocket=filer.sock"]);
    weed.args(["-s3", "-s3.config=users.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"]);
    let ports = free_ports(2 * SERVICES.len())?;
    for (service, ports) in SERVICES.iter().zip(ports.chunks(2)) {
        weed.args([format!("-{service}.port={}", ports[0]), format!("-{service}.port.grpc={}", ports[1])]);
    }
    let (s3_port, filer_port) = (ports[0], ports[2]);
    let mut server = Server::start(&mut weed, scratch.join("log"))?;
    server.wait_until(|_| TcpStream::connect((HOST, s3_port)).is_ok())?;
    server.wait_until(|_| make_bucket(filer_port).unwrap_or(false))?;

    tests.env("CATALYST_TEST_S3", format!("s3a://{BUCKET}"));
    tests.env("CATALYST_TEST_S3_ENDPOINT", format!("http://{HOST}:{s3_port}"));
    tests.env("CATALYST_TEST_S3_KEY", KEY).env("CATALYST_TEST_S3_SECRET", SECRET);
    Ok(server)
}

/// A bucket is a directory of the file server, which asks for no signature.
fn make_bucket(port: u16) -> io::Result<bool> {
    let mut connection = TcpStream::connect((HOST, port))?;
    let mut answer = String::new();
    write!(connection, "POST /buckets/{BUCKET}/ HTTP/1.0\r\nContent-Length: 0\r\n\r\n")?;
    connection.read_to_string(&mut answer)?;
    Ok(answer.starts_with("HTTP/1.0 201"))
}
