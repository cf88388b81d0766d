//! The Rust API.

use catalyst_session::logical::Storage;
use catalyst_session::logical::command::{CreateTable, SaveMode};
use catalyst_session::types::Result;
use catalyst_session::{DataFrame, ExplainMode, JoinType, PlanPhase};

use crate::sandbox::Sandbox;

#[test]
fn a_data_frame_can_meet_itself() {
    let sandbox = Sandbox::new();
    let all = sandbox.session.sql("WITH t AS (SELECT id % 2 AS n FROM range(5)) SELECT n FROM t").unwrap();
    let odd = all.filter("n = 1").unwrap();
    assert_eq!(sandbox.printed(&all.except_all(&odd).unwrap()), ["0"; 3]);
    assert_eq!(sandbox.printed(&all.union(&all).unwrap().intersect_all(&odd).unwrap()), ["1"; 2]);
    all.create_or_replace_temp_view("v").unwrap();
    assert_eq!(sandbox.run("SELECT count(*) FROM v AS a JOIN v AS b ON a.n < b.n"), ["6"]);
}

#[test]
fn a_command_runs_once_and_explains_its_own_plans() {
    let sandbox = Sandbox::new();
    let write = sandbox.session.sql("INSERT OVERWRITE DIRECTORY 'out' SELECT 1").unwrap();
    std::fs::remove_dir_all(sandbox.root().join("out")).unwrap();
    let plans = write.query_execution().explain(ExplainMode::Extended).unwrap();
    let roots: Vec<_> =
        plans.split(" Plan ==\n").skip(1).filter_map(|plan| plan.split(" false").next()).collect();
    assert_eq!(
        roots,
        [
            "'InsertIntoDir",
            "InsertIntoHiveDirCommand",
            "InsertIntoHiveDirCommand",
            "Execute InsertIntoHiveDirCommand"
        ]
    );
    assert!(write.collect().unwrap().is_empty() && sandbox.names_in(".").is_empty());
}

#[test]
fn the_rules_that_fired_are_on_record() {
    let sandbox = Sandbox::new();
    let execution = sandbox
        .session
        .plan("INSERT OVERWRITE DIRECTORY 'out' SELECT id FROM range(3) EXCEPT ALL SELECT 1")
        .unwrap();
    let wanted = ["WidenSetOperationTypes", "HiveAnalysis", "RewriteExceptAll", "EnsureRequirements"];
    let fired: Vec<_> = execution
        .steps_up_to(PlanPhase::Physical)
        .unwrap()
        .iter()
        .map(|step| step.firing.rule)
        .filter(|rule| wanted.contains(rule))
        .collect();
    assert_eq!(fired, wanted);
}

#[test]
fn show_draws_the_first_rows() {
    let sandbox = Sandbox::new();
    let frame = sandbox
        .session
        .sql("SELECT id FROM range(1000000000000)")
        .unwrap()
        .select(&["id * 2 AS n", "-id"])
        .unwrap();
    let table = "+---+------+\n|  n|(- id)|\n+---+------+\n|  0|     0|\n|  2|    -1|\n+---+------+\nonly showing top 2 rows\n";
    assert_eq!(frame.show_string(2, 20).unwrap(), table);
}

#[test]
fn methods_build_the_plans_that_sql_does() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.run("CREATE TEMP VIEW t AS SELECT id, id % 3 AS k FROM range(9)");
    let t = sandbox.session.sql("TABLE t")?;
    let pairs = [
        (
            t.alias("a")?
                .join(&t.alias("b")?, JoinType::LeftOuter, "a.id = b.k")?
                .order_by(&["a.id DESC", "b.id"])?
                .offset(2)?,
            "SELECT * FROM t AS a LEFT JOIN t AS b ON a.id = b.k ORDER BY a.id DESC, b.id OFFSET 2",
        ),
        (t.join_using(&t, JoinType::Inner, &["id"])?, "SELECT * FROM t JOIN t AS b USING (id)"),
        (t.aggregate(&["k + 1 AS n"], &["sum(id)"])?, "SELECT k + 1 AS n, sum(id) FROM t GROUP BY n"),
        (t.select(&["rank() OVER (ORDER BY k)"])?, "SELECT rank() OVER (ORDER BY k) FROM t"),
        (t.select(&["explode(array(id, k)) AS n"])?, "SELECT explode(array(id, k)) AS n FROM t"),
        (t.filter("k IN (SELECT id FROM range(2))")?, "SELECT * FROM t WHERE k IN (SELECT id FROM range(2))"),
        (t.with_column("K", "k + 1")?.with_column("m", "-id")?, "SELECT id, k + 1 AS K, -id AS m FROM t"),
        (t.with_column_renamed("id", "n")?.drop(&["k", "absent"])?, "SELECT id AS n FROM t"),
        (t.rollup(&["k"], &["sum(id)"])?, "SELECT k, sum(id) FROM t GROUP BY ROLLUP (k)"),
        (t.cube(&["k", "id"], &["count(*)"])?, "SELECT k, id, count(*) FROM t GROUP BY CUBE (k, id)"),
        (t.cross_join(&t.hint("broadcast", &[])?)?, "SELECT /*+ BROADCAST(b) */ * FROM t CROSS JOIN t AS b"),
        (
            t.repartition(3, &["k"])?.sort_within_partitions(&["id DESC"])?,
            "SELECT * FROM (SELECT /*+ REPARTITION(3, k) */ * FROM t) SORT BY id DESC",
        ),
        (t.coalesce(1)?, "SELECT /*+ COALESCE(1) */ * FROM t"),
    ];
    let ids = regex::Regex::new(r"#\d+").unwrap();
    let plan = |frame: &DataFrame| {
        frame.query_execution().optimized().map(|plan| ids.replace_all(&plan.to_string(), "").into_owned())
    };
    for (built, sql) in pairs {
        assert_eq!(plan(&built)?, plan(&sandbox.session.sql(sql)?)?);
        assert_eq!(sandbox.printed(&built), sandbox.run(sql));
        assert_eq!(built.count()?, sandbox.run(sql).len() as u64);
    }
    Ok(())
}

#[test]
fn a_saved_table_replaces_the_old_one_and_only_its_files() {
    let sandbox = Sandbox::new();
    let save = |query: &str, partitioned_by: &[&str], path: Option<&str>| {
        let definition = CreateTable {
            name: vec!["t".into()],
            partition_columns: partitioned_by.iter().map(ToString::to_string).collect(),
            storage: Storage { location: path.map(Into::into), ..Storage::default() },
            ..CreateTable::default()
        };
        let saved = sandbox.session.sql(query).unwrap().save_as_table(definition, SaveMode::Overwrite);
        (saved.err().map(|error| error.condition()), sandbox.sorted("TABLE t").join(" "))
    };
    assert_eq!(save("SELECT id, id % 2 AS p FROM range(3)", &["p"], None).0, None);
    sandbox.run("ALTER TABLE t ADD PARTITION (p = 7) LOCATION '../../elsewhere'");
    assert_eq!(save("SELECT sum(id) AS n FROM t", &[], None), (None, "3".into()));
    assert!(sandbox.names_in("spark-warehouse/t").iter().all(|name| !name.starts_with("p=")));
    assert_eq!(sandbox.names_in("."), ["spark-warehouse"]);
    assert_eq!(save("SELECT n DIV 0 AS n FROM t", &[], None), (Some("DIVIDE_BY_ZERO"), "3".into()));

    sandbox.run("INSERT OVERWRITE DIRECTORY 'taken' SELECT 1");
    assert_eq!(save("TABLE t", &[], Some("taken")), (Some("LOCATION_ALREADY_EXISTS"), "3".into()));
    assert_eq!(save("TABLE t", &[], Some("given")), (None, "3".into()));
    assert_eq!(sandbox.names_in("spark-warehouse"), ["_catalog"]);
    assert_eq!(save("SELECT n, 1 AS p FROM t", &["p"], Some("given")), (None, "3\t1".into()));
    assert_eq!(save("SELECT * FROM t WHERE false", &["p"], None), (None, String::new()));
    assert_eq!(sandbox.run("SELECT * FROM parquet.given"), ["3\t1"]);
}
