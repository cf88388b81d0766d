//! The Rust API.

use catalyst_session::ExplainMode;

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
        .firings()
        .unwrap()
        .iter()
        .map(|firing| firing.rule)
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
