//! Cancelling, progress and profiles, through the public API.

use std::ops::ControlFlow;
use std::thread;

use crate::{Job, Role, Session};

fn session() -> (Session, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    (Session::in_directory(&directory, Default::default()).unwrap(), directory)
}

#[test]
fn endless_work_of_each_kind_can_be_cancelled() {
    let (session, directory) = session();
    let endless = "range(1000000000000000)";
    for (sql, pipeline) in [
        (format!("SELECT id FROM {endless} WHERE id % 7 = 9"), 1),
        (format!("SELECT id % 3, count(*) FROM {endless} GROUP BY 1"), 1),
        (format!("SELECT id FROM {endless} ORDER BY -id LIMIT 1"), 1),
        (format!("SELECT (SELECT max(id) FROM {endless})"), 1),
        (format!("CREATE TABLE t USING parquet AS SELECT max(id) AS n FROM {endless}"), 1),
        (format!("INSERT OVERWRITE DIRECTORY 'a/b/c' SELECT id FROM {endless}"), 1),
        ("SELECT max(a.id + b.id) FROM range(1000000) a, range(1000000) b".into(), 2),
        ("SELECT * FROM range(4000) a ANTI JOIN range(3000000) b ON a.id + b.id < 0".into(), 2),
        (
            "WITH RECURSIVE r(n) MAX RECURSION LEVEL 1000000000 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) \
             SELECT max(n) FROM r"
                .into(),
            5,
        ),
    ] {
        let job = Job::default();
        let outcome = thread::scope(|scope| {
            let query = scope.spawn(|| job.run(|| session.sql(&sql)?.collect()));
            while job.progress().pipeline < pipeline && !query.is_finished() {
                thread::yield_now();
            }
            job.cancel();
            query.join().unwrap()
        });
        assert_eq!(outcome.map_err(|error| error.condition()), Err("OPERATION_CANCELED"), "{sql}");
        assert_eq!(directory.path().read_dir().unwrap().count(), 0, "{sql}");
    }
}

#[test]
fn cancelling_stops_only_its_own_job() {
    let (session, _directory) = session();
    let numbers = session.sql("SELECT * FROM range(100000)").unwrap();
    let job = Job::default();
    let mut batches = 0;
    let cancel = |_| {
        batches += 1;
        job.cancel();
        Ok(ControlFlow::Continue(()))
    };
    assert!(job.run(|| numbers.for_each_batch(cancel)).is_err());
    assert_eq!(batches, 1);
    assert!(job.run(|| session.sql("CREATE DATABASE never")).is_err());

    let other = Job::default();
    assert_eq!(other.run(|| numbers.collect()).unwrap().len(), 100_000);
    let progress = other.progress();
    assert!(progress.total > 1 && progress.done == progress.total);
    assert!(other.profile().pipelines.is_empty());
    assert_eq!(numbers.count().unwrap(), 100_000);
}

/// Each pipeline as the first word of each operator, with its rows, and a star if it held memory.
fn profile(sql: &str) -> Vec<String> {
    let ((session, _directory), job) = (session(), Job::default().profiled());
    job.run(|| session.sql(sql)?.collect()).unwrap();
    let pipelines = job.profile().pipelines;
    let words = pipelines.iter().map(|pipeline| {
        assert_eq!((pipeline[0].role, pipeline[pipeline.len() - 1].role), (Role::Source, Role::Sink));
        let words = pipeline.iter().map(|step| {
            let own = step.operator.split_once("] ").filter(|_| step.operator.starts_with('['));
            let name = own.map_or(&*step.operator, |(_, own)| own).split([' ', '(']).next().unwrap();
            let rows = step.rows.map(|rows| format!("={rows}")).unwrap_or_default();
            format!("{name}{rows}{}", if step.bytes.is_some() { "*" } else { "" })
        });
        words.collect::<Vec<_>>().join(" ")
    });
    words.collect()
}

#[test]
fn a_profile_counts_the_rows_of_each_operator() {
    assert_eq!(
        profile(
            "INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT /*+ BROADCAST(b) */ a.id % 7, count(*) AS n \
             FROM range(100000) a JOIN range(50) b ON a.id = b.id WHERE a.id % 2 = 0 GROUP BY 1 ORDER BY 2"
        ),
        [
            "Range=50 Filter=25 BroadcastHashJoin*",
            "Range=100000 Filter=50000 BroadcastHashJoin=25 Project=25 HashAggregate*",
            "HashAggregate=7 Sort*",
            "Sort=7 files=7"
        ]
    );
}

#[test]
fn a_profile_lists_a_subquery_first_and_a_recursion_as_one_operator() {
    assert_eq!(
        profile("SELECT id FROM range(10) WHERE id > (SELECT max(id) FROM range(4))"),
        ["Range=4 HashAggregate*", "HashAggregate=1 the=1", "Range=10 Filter=6 the=6"]
    );
    let recursion =
        profile("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) TABLE r");
    assert!(matches!(&recursion[..], [only] if only.starts_with("UnionLoop=9*")), "{recursion:?}");
}
