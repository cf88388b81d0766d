//! `catalyst plan`.

use std::path::PathBuf;

use serde_json::Value as Json;
use walkdir::WalkDir;

use crate::Sandbox;

const QUERY: &str = "SELECT id FROM range(9) WHERE id > 1 + 2 EXCEPT ALL SELECT 5";

fn files(sandbox: &Sandbox) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let entries = WalkDir::new(&sandbox.0).sort_by_file_name().into_iter();
    entries
        .map(|entry| entry.unwrap().into_path())
        .map(|path| (path.clone(), std::fs::read(path).ok()))
        .collect()
}

#[test]
fn it_sees_the_warehouse_and_writes_nothing() {
    let sandbox = Sandbox::of("sql");
    sandbox.rows(
        &["-e", "CREATE TABLE kept AS SELECT 1 AS a; CREATE DATABASE d; CREATE TABLE d.t AS SELECT 2 AS b"],
        "",
    );
    let init = "CREATE TABLE declared (b INT); INSERT INTO kept VALUES (2); TRUNCATE TABLE kept; DROP DATABASE d CASCADE";
    let sandbox = sandbox.with_file("init.sql", init).then("plan");
    let before = files(&sandbox);
    let script = "
        CREATE TABLE copy AS SELECT * FROM kept, declared;
        INSERT OVERWRITE DIRECTORY 'text' TABLE copy;
        INSERT OVERWRITE DIRECTORY 'json' USING json TABLE copy;
        DROP TABLE kept; CREATE DATABASE e; CREATE VIEW e.v AS TABLE copy;
        INSERT OVERWRITE copy SELECT *, 1 / 0 FROM range(1) WHERE raise_error('ran') IS NULL";
    let printed = sandbox.rows(&["-i", "init.sql", "--phase", "analyzed", "-e", script], "");
    // Two of the four statements hold a query that is planned apart.
    assert_eq!(printed.matches("== Analyzed Logical Plan ==").count(), 6, "{printed}");
    assert!(sandbox.failure(&["-i", "init.sql", "-e", "TABLE d.t"]).contains("TABLE_OR_VIEW_NOT_FOUND"));
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_statement_that_does_not_analyze_can_still_be_parsed() {
    let (sandbox, sql) = (Sandbox::of("plan"), "SELECT x FROM nowhere");
    assert!(
        sandbox
            .rows(&["--phase", "parsed"], sql)
            .ends_with("'Project ['x]\n+- 'UnresolvedRelation [nowhere], [], false\n\n")
    );
    assert!(sandbox.failure(&["-e", sql]).contains("--> <-e>:1:15"));
}

#[test]
fn a_rule_is_shown_with_its_purpose_and_its_diff() {
    let sandbox = Sandbox::of("plan");
    let step = sandbox.rows(&["--rule", "constantfolding", "-e", QUERY], "");
    assert_eq!(step.matches("\nStep ").count(), 1, "{step}");
    assert!(
        step.contains("ConstantFolding (batch: Operator Optimization before Inferring Filters)\nComputes"),
        "{step}"
    );
    let changed: Vec<_> = step.lines().filter(|line| line.contains("Filter (id#")).collect();
    assert!(
        changed[0].starts_with('-') && changed[1].starts_with('+') && changed[1].ends_with("> 3)"),
        "{step}"
    );
    assert!(sandbox.rows(&["--steps", "--color", "always", "-e", QUERY], "").contains("\x1b[32m+ "));
    assert!(
        sandbox.failure(&["--rule", "ConstFolding", "-e", QUERY]).contains("Did you mean ConstantFolding?")
    );
}

#[test]
fn each_step_starts_from_the_plan_that_the_last_one_left() {
    let dumps: Json =
        Sandbox::of("plan").rows(&["--steps", "--format", "json", "-e", QUERY], "").parse().unwrap();
    let plans = &dumps[0]["plans"];
    let steps = dumps[0]["steps"].as_array().unwrap();
    assert_eq!(steps[0]["before"], plans["parsed"]);
    assert!(steps.windows(2).all(|pair| pair[0]["after"] == pair[1]["before"]));
    assert!(steps.iter().all(|step| step["purpose"].is_string()));
    assert_eq!(steps.last().unwrap()["phase"], "pipelines");
    let generate = &plans["physical"][1];
    assert_eq!(
        [&generate["operator"], &generate["parent"], &generate["stage"]],
        [&"Generate".into(), &0.into(), &Json::Null]
    );
}

#[test]
fn a_graph_has_a_cluster_for_each_stage() {
    let graph = Sandbox::of("plan").rows(&["--phase", "physical", "--format", "dot", "-e", QUERY], "");
    assert_eq!(
        (graph.matches("digraph {").count(), graph.matches("subgraph cluster_").count()),
        (1, 3),
        "{graph}"
    );
}

#[test]
fn a_subquery_is_followed_from_logical_to_physical() {
    let sql = "SELECT id FROM range(3) WHERE id > (SELECT max(id) FROM range(2))";
    assert!(Sandbox::of("plan").rows(&["--steps"], sql).contains(": PlanSubqueries (batch: Preparations)"));
}
