//! Whole jobs on the real HDFS and S3 that `cargo xtask servers` starts.

use crate::Sandbox;

const RECONCILE: &str = include_str!("../../../../docs/examples/reconcile.sql");

fn given(name: &str) -> String {
    std::env::var(format!("CATALYST_TEST_{name}")).expect("`cargo xtask servers` runs this test")
}

/// As on a machine of a cluster: HDFS is the default file system, and the environment has the keys to S3.
fn on_cluster() -> Sandbox {
    let property = format!("<property><name>fs.defaultFS</name><value>{}</value></property>", given("HDFS"));
    Sandbox::of("sql")
        .with_file("core-site.xml", format!("<configuration>{property}</configuration>"))
        .with_variable("HADOOP_CONF_DIR", ".")
        .with_variable("AWS_ENDPOINT_URL_S3", &given("S3_ENDPOINT"))
        .with_variable("AWS_ACCESS_KEY_ID", &given("S3_KEY"))
        .with_variable("AWS_SECRET_ACCESS_KEY", &given("S3_SECRET"))
        .with_variable("AWS_SESSION_TOKEN", "")
}

fn run_with_warehouse(warehouse: &str, script: &str) -> String {
    on_cluster().rows(&["--conf", &format!("spark.sql.warehouse.dir={warehouse}")], script)
}

#[test]
#[ignore = "needs servers"]
fn the_classic_example_runs_in_a_warehouse_on_hdfs() {
    let warehouse = format!("{}/user/hive/warehouse", given("HDFS"));
    let run = |script: &str| run_with_warehouse(&warehouse, script);
    let table = format!("{warehouse}/insert_into_hive_dir_demo");
    let insert = format!("INSERT OVERWRITE DIRECTORY '{table}' USING hive SELECT 1L AS id");
    run(&format!("CREATE TABLE IF NOT EXISTS insert_into_hive_dir_demo (id LONG) USING hive; {insert}"));

    let plans = run(&format!("EXPLAIN EXTENDED {insert}"));
    assert_eq!(plans.matches(&format!("Storage(Location: {table}")).count(), 4, "{plans}");
    assert!(run("DESCRIBE EXTENDED insert_into_hive_dir_demo").contains(&table));
    assert_eq!(run("SELECT * FROM insert_into_hive_dir_demo"), "1\n");
}

#[test]
#[ignore = "needs servers"]
fn the_readmes_job_runs_from_s3_to_hdfs() {
    let to_s3 = |job: String, input| job.replace(input, &format!("{}/{input}", given("S3")));
    let job = ["reconcile-demo/orders", "reconcile-demo/backup"].into_iter().fold(RECONCILE.into(), to_s3);
    let sandbox = on_cluster();
    assert_eq!(sandbox.rows(&[], &job), Sandbox::of("sql").rows(&[], RECONCILE));

    let file = sandbox.rows(&[], "SELECT input_file_name() FROM text.`reconcile-demo/missing` LIMIT 1");
    assert!(file.starts_with(&format!("{}/user/", given("HDFS"))), "{file}");
    sandbox.rows(&[], "INSERT OVERWRITE LOCAL DIRECTORY 'here' SELECT * FROM text.`reconcile-demo/missing`");
    sandbox.rows(&[], "CREATE TABLE also_here AS SELECT 1");
    let is_local = |path| sandbox.0.path().join(path).exists();
    assert_eq!(["reconcile-demo", "here", "spark-warehouse/also_here"].map(is_local), [false, true, true]);
}

#[test]
#[ignore = "needs servers"]
fn tables_behave_as_on_this_machine() {
    let mut script = String::from(
        "CREATE DATABASE d; USE d;
         CREATE TABLE p (id INT, k STRING) USING parquet PARTITIONED BY (k);
         INSERT INTO p VALUES (1, 'a:b'), (2, 'é #?+'), (3, NULL), (4, 'x/y%');
         INSERT OVERWRITE p PARTITION (k = 'a:b') VALUES (5);
         ALTER TABLE p RENAME TO q;
         ALTER TABLE q DROP PARTITION (k = 'x/y%');
         SELECT * FROM q ORDER BY id;
         TRUNCATE TABLE q;
         SELECT count(*) FROM q;",
    );
    for format in ["USING orc", "USING avro", "USING csv", "STORED AS SEQUENCEFILE"] {
        script += &format!(
            "CREATE TABLE t {format} AS SELECT * FROM range(9); SELECT sum(id) FROM t; DROP TABLE t;"
        );
    }
    script += "USE default; DROP DATABASE d CASCADE; SHOW DATABASES";
    let expected = "2\té #?+\n3\tNULL\n5\ta:b\n0\n36\n36\n36\n36\ndefault\n";
    for server in ["HDFS", "S3"] {
        assert_eq!(run_with_warehouse(&format!("{}/tables", given(server)), &script), expected);
    }
}

#[test]
#[ignore = "needs servers"]
fn a_refusal_names_its_cause_and_no_key() {
    let read = format!("SELECT * FROM csv.`{}/a`", given("S3"));
    let key = given("S3_KEY");
    let keys = format!("SET fs.s3a.access.key={key}; SET fs.s3a.secret.key=hush");
    let report = on_cluster().failure(&["-e", &format!("{keys}; {read}")]);
    assert!(
        report.contains("SignatureDoesNotMatch") && !report.contains("hush") && !report.contains(&key),
        "{report}"
    );

    let guest = on_cluster().with_variable("HADOOP_USER_NAME", "guest");
    assert!(
        guest
            .failure(&["-e", "INSERT OVERWRITE DIRECTORY '/not/mine' SELECT 1"])
            .contains("Permission denied")
    );
}
