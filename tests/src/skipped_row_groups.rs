//! A filter skips the Parquet row groups that cannot pass it, and only those.

use catalyst_session::Job;

use crate::sandbox::Sandbox;

/// The same number as each type, in an order that the type keeps.
const COLUMNS: [(&str, &str); 6] = [
    ("n", "int(@ - 15)"),
    ("price", "CAST((@ - 15) / 4 AS DECIMAL(20, 2))"),
    ("day", "date_add(DATE '1969-12-20', int(@))"),
    ("instant", "timestamp_seconds(@ - 15)"),
    ("word", "repeat(char(@ * 7 + 40), 80)"),
    ("x", "if(@ = 12, double('NaN'), @ - 15)"),
];

/// Three files of ten rows each, and one whose values are all NULL.
fn table() -> Sandbox {
    let sandbox = Sandbox::new();
    let list = COLUMNS.map(|(name, value)| format!("{} AS {name}", value.replace('@', "id"))).join(", ");
    sandbox.run(&format!("CREATE TABLE t USING parquet AS SELECT {list} FROM range(10)"));
    for rows in ["range(10, 20)", "range(20, 30)", "(SELECT bigint(NULL) AS id)"] {
        sandbox.run(&format!("INSERT INTO t SELECT {list} FROM {rows}"));
    }
    sandbox
}

#[test]
fn skipping_changes_no_answer() {
    let sandbox = table();
    let shapes = [
        "# = @",
        "# <=> @",
        "# < @",
        "# <= @",
        "@ < #",
        "@ <= #",
        "# <> @",
        "# IN (@, NULL)",
        "# = @ OR n IS NULL",
        "NOT # > @",
    ];
    for (name, value) in COLUMNS {
        for number in ["9L", "10L", "12L", "29L", "bigint(NULL)"] {
            let conditions =
                shapes.map(|shape| shape.replace('#', name).replace('@', &value.replace('@', number)));
            let counted = conditions.each_ref().map(|condition| format!("count_if({condition})")).join(", ");
            let filtered = conditions
                .map(|condition| sandbox.run(&format!("SELECT count(*) FROM t WHERE {condition}")).concat());
            assert_eq!(
                sandbox.run(&format!("SELECT {counted} FROM t")),
                [filtered.join("\t")],
                "{name} and {number}"
            );
        }
    }
}

#[test]
fn a_row_group_outside_the_range_is_not_read() {
    let sandbox = table();
    let rows_read = |condition: &str| {
        let job = Job::default().profiled();
        job.run(|| sandbox.run(&format!("SELECT n FROM t WHERE {condition}")));
        let profile = job.profile().to_string();
        profile
            .lines()
            .find(|line| line.contains("FileScan"))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .to_string()
    };
    for (name, value) in &COLUMNS[..5] {
        assert_eq!(rows_read(&format!("{name} = {}", value.replace('@', "12L"))), "11", "{name}");
    }
    sandbox.run("SET spark.sql.parquet.filterPushdown=false");
    assert_eq!(rows_read("n = 1"), "31");
}
