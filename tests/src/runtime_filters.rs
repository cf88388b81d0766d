//! A join on integers has a dense index and filters the scans below it. One on strings does neither, so it is the model.

use catalyst_session::Job;

use crate::sandbox::Sandbox;

const JOINS: [&str; 6] = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN"];

fn tables(key_type: &str, threshold: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("SET spark.sql.autoBroadcastJoinThreshold={threshold}"));
    for (name, rows, key) in [("a", 40, "id % 13"), ("b", 30, "id % 9 + 3"), ("c", 4, "id * 4 - 4")] {
        let key = format!("CAST(nullif({key}, 8) AS {key_type})");
        sandbox.run(&format!("CREATE TEMP VIEW {name} AS SELECT {key} AS k, id FROM range({rows})"));
    }
    sandbox
}

#[test]
fn a_filter_from_above_changes_no_joins_rows() {
    let grouped = "(SELECT k, count(*) AS id FROM a GROUP BY k) AS a";
    let limited = "(SELECT * FROM a ORDER BY id LIMIT 9) AS a";
    for threshold in ["10m", "-1"] {
        let numbers = tables("INT", threshold);
        let strings = tables("STRING", threshold);
        for (lower, upper) in JOINS.iter().flat_map(|lower| JOINS.map(|upper| (lower, upper))) {
            let far_key = if lower.contains("SEMI") || lower.contains("ANTI") { "a.k" } else { "b.k" };
            for (first, key) in [("a", "a.k"), ("a", far_key), (grouped, "a.k"), (limited, "a.k")] {
                let sql = format!(
                    "SELECT * FROM {first} {lower} b ON a.id % 7 = b.id % 7 {upper} c ON {key} = c.k"
                );
                assert_eq!(numbers.sorted(&sql), strings.sorted(&sql), "{sql}");
            }
        }
    }
}

#[test]
fn rows_are_dropped_below_an_aggregate() {
    let (sandbox, job) = (tables("INT", "10m"), Job::default().profiled());
    let sql = "SELECT k, n FROM (SELECT k, count(*) AS n FROM (SELECT int(id) % 1000 AS k FROM range(50000)) GROUP BY k) JOIN c USING (k)";
    assert_eq!(job.run(|| sandbox.sorted(sql)), ["0\t50", "4\t50"]);
    let profile = job.profile().to_string();
    assert!(
        profile
            .lines()
            .any(|line| line.trim_start().starts_with("100 ") && line.contains("Runtime filter on k#")),
        "{profile}"
    );
}

#[test]
fn a_filter_from_beside_changes_no_joins_rows() {
    let (numbers, strings) = (tables("INT", "-1"), tables("STRING", "-1"));
    let grouped = "(SELECT k, count(*) AS n FROM b GROUP BY k) AS g";
    for (lower, upper) in JOINS.iter().flat_map(|lower| JOINS.map(|upper| (lower, upper))) {
        let built_key = if lower.contains("SEMI") || lower.contains("ANTI") { "a.k" } else { "c.k" };
        for key in ["a.k", built_key] {
            let sql = format!("SELECT * FROM a {lower} c ON a.k = c.k {upper} {grouped} ON {key} = g.k");
            assert_eq!(numbers.sorted(&sql), strings.sorted(&sql), "{sql}");
        }
    }
}

#[test]
fn built_keys_filter_the_other_input_of_a_higher_join() {
    let (sandbox, job) = (tables("INT", "-1"), Job::default().profiled());
    let grouped = "SELECT k, count(*) AS n FROM (SELECT int(id) % 1000 AS k FROM range(50000)) GROUP BY k";
    let sql = format!("SELECT DISTINCT c.k, n FROM a JOIN c ON a.k = c.k JOIN ({grouped}) AS g ON c.k = g.k");
    assert_eq!(job.run(|| sandbox.sorted(&sql)), ["0\t50", "4\t50"]);
    let profile = job.profile().to_string();
    let keeps_two_groups =
        |line: &str| line.trim_start().starts_with("100 ") && line.contains("Runtime filter");
    assert!(profile.lines().any(keeps_two_groups), "{profile}");
}
