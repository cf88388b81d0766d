//! The client against the server, over loopback. What PySpark sends is tested in the Python package.

use std::ops::ControlFlow;
use std::time::Duration;

use catalyst_session::types::{Result, Row};
use catalyst_session::{Job, Session};
use tempfile::TempDir;

use crate::{Client, Server, ServerOptions};

fn options(directory: &TempDir) -> ServerOptions {
    ServerOptions {
        address: ([127, 0, 0, 1], 0).into(),
        token: None,
        tls: None,
        directory: directory.path().into(),
        conf: Default::default(),
        session_timeout: Duration::from_secs(3600),
    }
}

/// Starts a server, and gives its connection string.
fn serve(options: ServerOptions) -> String {
    let server = Server::bind(options).unwrap();
    let url = format!("sc://{}", server.address().unwrap());
    std::thread::spawn(|| server.run());
    url
}

fn collect(client: &Client, sql: &str) -> Result<Vec<Row>> {
    let (job, mut rows) = (Job::default(), Vec::new());
    client.sql(sql, &job)?.for_each_batch(&job, |batch| {
        rows.extend(batch.to_rows());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(rows)
}

fn refusal(client: &Client, sql: &str) -> &'static str {
    collect(client, sql).unwrap_err().condition()
}

#[test]
fn every_type_crosses_the_wire_unchanged() {
    let directory = TempDir::new().unwrap();
    let client = Client::connect(&serve(options(&directory)), None).unwrap();
    let sql = "SELECT NULL, true, 1Y, 2S, 3, id, 1.5F, 2.5D, -3.25, 'é', X'00FF', DATE '1500-01-02', TIMESTAMP '2024-01-02 03:04:05.6', \
        TIMESTAMP_NTZ '2024-01-02 03:04', INTERVAL '1' YEAR, INTERVAL '1 02' DAY TO HOUR, make_interval(1, 2, 3, 4, 5, 6, 7.000008), \
        array(map(string(id), struct(id AS a, array('x', NULL) AS a)), NULL) FROM range(5000) OFFSET 3";
    let local = Session::in_directory(&directory, Default::default()).unwrap().sql(sql).unwrap();
    assert_eq!(client.sql(sql, &Job::default()).unwrap().schema, local.schema());
    assert_eq!(collect(&client, sql).unwrap(), local.collect().unwrap());
}

#[test]
fn sessions_share_tables_and_nothing_else() {
    let directory = TempDir::new().unwrap();
    let url = serve(options(&directory));
    let [first, second] = [(); 2].map(|()| Client::connect(&url, None).unwrap());
    for sql in [
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE TEMP VIEW v AS TABLE t",
        "SET spark.sql.ansi.enabled=false",
        "SELECT 1 DIV 0",
    ] {
        collect(&first, sql).unwrap();
    }
    assert_eq!(refusal(&second, "TABLE v"), "TABLE_OR_VIEW_NOT_FOUND");
    assert_eq!(refusal(&second, "SELECT n DIV 0 FROM t"), "DIVIDE_BY_ZERO");
    assert_eq!(refusal(&second, "SET catalyst.memory.limit=1t"), "CANNOT_MODIFY_STATIC_CONFIG");
    assert_eq!(collect(&second, "TABLE t").unwrap(), [[1.into()]]);
}

#[test]
fn a_result_that_is_read_slowly_holds_up_no_other_and_can_be_cancelled() {
    let directory = TempDir::new().unwrap();
    let url = serve(options(&directory));
    let [slow, other] = [(); 2].map(|()| Client::connect(&url, None).unwrap());
    let job = Job::default();
    let outcome =
        slow.sql("SELECT * FROM range(1000000000000000)", &job).unwrap().for_each_batch(&job, |_| {
            assert_eq!(collect(&other, "SELECT count(*) FROM range(1000000)")?, [[1_000_000i64.into()]]);
            job.cancel();
            Ok(ControlFlow::Continue(()))
        });
    assert_eq!(outcome.unwrap_err().condition(), "OPERATION_CANCELED");
    assert_eq!(collect(&slow, "SELECT 1").unwrap(), [[1.into()]]);
}

#[test]
fn an_expired_session_is_an_error_and_not_a_fresh_start() {
    let directory = TempDir::new().unwrap();
    let client = Client::connect(
        &serve(ServerOptions { session_timeout: Duration::ZERO, ..options(&directory) }),
        None,
    )
    .unwrap();
    let error = std::iter::repeat_with(|| client.set("x", "1")).find_map(Result::err).unwrap();
    assert_eq!(error.condition(), "INVALID_HANDLE.SESSION_CHANGED");
}

#[test]
fn only_the_token_is_admitted_and_only_loopback_goes_without() {
    let directory = TempDir::new().unwrap();
    let guarded = || ServerOptions { token: Some("sesame".into()), ..options(&directory) };
    let url = serve(guarded());
    for (token, is_admitted) in [(None, false), (Some("sesam"), false), (Some("sesame"), true)] {
        assert_eq!(
            collect(&Client::connect(&url, token.map(Into::into)).unwrap(), "SELECT 1").is_ok(),
            is_admitted
        );
    }
    let open = Server::bind(ServerOptions { address: ([0, 0, 0, 0], 0).into(), ..guarded() });
    assert!(open.err().unwrap().message().contains("needs both a token and TLS"));
}
