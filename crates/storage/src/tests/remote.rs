//! Paths on servers, and the S3 client against a scripted one on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use catalyst_types::SqlConf;

use crate::*;

fn file_systems(settings: &[(&str, &str)]) -> FileSystems {
    let mut conf = SqlConf::default();
    settings.iter().for_each(|(key, value)| conf.set(key, value).unwrap());
    FileSystems::new(&conf, Path::new("/w"))
}

/// Locating connects to nothing.
#[test]
fn a_path_with_no_scheme_is_on_the_default_file_system() {
    let systems = file_systems(&[("spark.hadoop.fs.defaultFS", "hdfs://127.0.0.1:1/")]);
    let shown = |located: Result<Location>| {
        located.map_or_else(|error| error.condition().into(), |at| at.to_string())
    };
    for (text, expected) in [
        ("/a/../b%20", "hdfs://127.0.0.1:1/b%20"),
        ("hdfs:///a", "hdfs://127.0.0.1:1/a"),
        ("HDFS://127.0.0.1//a/", "hdfs://127.0.0.1/a"),
        ("s3a://lake", "s3a://lake/"),
        ("gs://lake/a", "NOT_IMPLEMENTED"),
        ("file:a", "/w/a"),
        ("s3:///a", "INVALID_CONF_VALUE"),
        ("s3a://key:se/cret@lake/a", "INVALID_LOCATION"),
    ] {
        assert_eq!(shown(systems.locate(text)), expected);
    }
    assert!(shown(systems.locate("a")).starts_with("hdfs://127.0.0.1:1/user/"));
    assert_eq!(shown(systems.stored("/a")), "/a");
    assert_eq!(shown(systems.locate_target("a", true)), "/w/a");
    assert_eq!(shown(systems.locate_target("hdfs:/a", true)), "LOCAL_MUST_WITH_SCHEMA_FILE");
    assert_eq!(shown(systems.locate_warehouse(&SqlConf::default())), "/w/spark-warehouse");
    assert_eq!(systems.locate("s3://lake/a").unwrap(), systems.locate("s3a://lake/a").unwrap());
}

/// A bucket whose server gives these answers in turn. The thread ends with the heads of the requests.
fn scripted(key: &str, answers: Vec<(u16, String)>) -> (Location, thread::JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |(status, body): (u16, String)| {
        let (mut connection, _) = listener.accept().unwrap();
        let head = BufReader::new(&connection)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let headers = format!("Content-Length: {}\r\nConnection: close", body.len());
        write!(connection, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}").unwrap();
        head
    };
    let settings = [
        ("fs.s3a.endpoint", &*endpoint),
        ("fs.s3a.access.key", key),
        ("fs.s3a.secret.key", "hush"),
        ("fs.s3a.session.token", "t0ken"),
    ];
    (
        file_systems(&settings).locate("s3a://lake/t").unwrap(),
        thread::spawn(|| answers.into_iter().map(answer).collect()),
    )
}

#[test]
fn a_listing_is_retried_and_paged_and_leaves_out_directory_marks() {
    let object = |key| {
        format!(
            "<Contents><Key>{key}</Key><Size>0</Size><LastModified>2024-01-01T00:00:00Z</LastModified></Contents>"
        )
    };
    let page = |keys: [&'static str; 2], rest| {
        (200, format!("<ListBucketResult>{}{rest}</ListBucketResult>", keys.map(object).concat()))
    };
    let first = page(["t/", "t/a"], "<NextContinuationToken>next</NextContinuationToken>");
    let (directory, server) =
        scripted("AKIA1", vec![(503, String::new()), first, page(["t/b", "t/c_$folder$"], "")]);
    let names = Vec::from_iter(directory.entries().unwrap().iter().map(|entry| entry.location.to_string()));
    assert_eq!(names, ["s3a://lake/t/a", "s3a://lake/t/b"]);
    let requests = server.join().unwrap();
    assert!(requests[2].contains("continuation-token=next") && requests[2].contains("Credential=AKIA1/"));
}

#[test]
fn an_error_does_not_repeat_the_keys() {
    let xml = "<Error><Code>SignatureDoesNotMatch</Code><Message>Not AKIA2.</Message><Request>t0ken</Request></Error>";
    let (file, _) = scripted("AKIA2", vec![(403, xml.into()), (400, "Bad: AKIA2, t0ken, hush".into())]);
    assert_eq!(
        file.read().unwrap_err().to_string(),
        "Could not read s3a://lake/t: the server answered SignatureDoesNotMatch: Not *********(redacted)."
    );
    let error = file.write(&[]).unwrap_err().to_string();
    assert!(
        error.contains("Bad") && !["AKIA2", "t0ken", "hush"].iter().any(|secret| error.contains(secret)),
        "{error}"
    );
}
