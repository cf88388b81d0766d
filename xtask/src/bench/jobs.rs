//! What is timed. `peers.py` makes each data set, as `left.parquet` and `right.parquet`.

pub struct Job {
    pub name: &'static str,
    pub data_set: &'static str,
    /// What combines the two tables. With none, the left one is copied.
    pub operator: Option<&'static str>,
    pub writes_parquet: bool,
}

const EXCEPT: Option<&str> = Some("EXCEPT ALL");
const INTERSECT: Option<&str> = Some("INTERSECT ALL");

pub const JOBS: &[Job] = &[
    Job { name: "except-lineitem", data_set: "lineitem", operator: EXCEPT, writes_parquet: false },
    Job { name: "intersect-lineitem", data_set: "lineitem", operator: INTERSECT, writes_parquet: false },
    Job { name: "except-duplicates", data_set: "duplicates", operator: EXCEPT, writes_parquet: false },
    Job { name: "except-unique", data_set: "unique", operator: EXCEPT, writes_parquet: false },
    Job { name: "intersect-strings", data_set: "strings", operator: INTERSECT, writes_parquet: true },
    Job { name: "lineitem-to-text", data_set: "lineitem", operator: None, writes_parquet: false },
    Job { name: "lineitem-to-parquet", data_set: "lineitem", operator: None, writes_parquet: true },
];

/// Writes one row under a Hive table and reads it back. That is nearly all start-up, which the peers are not timed for.
pub const CLASSIC: &str = "
    CREATE TABLE IF NOT EXISTS insert_into_hive_dir_demo (id LONG) USING hive;
    INSERT OVERWRITE DIRECTORY 'spark-warehouse/insert_into_hive_dir_demo' USING hive SELECT 1L AS id;
    SELECT * FROM insert_into_hive_dir_demo";
pub const CLASSIC_NAME: &str = "classic-example";

impl Job {
    /// The job for us. It reads under `data`, and writes the directory `catalyst`.
    pub fn sql(&self) -> String {
        let format = if self.writes_parquet {
            "USING parquet"
        } else {
            r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'"
        };
        let select = |side| format!("SELECT * FROM parquet.`${{data}}/{}/{side}.parquet`", self.data_set);
        let rest =
            self.operator.map(|operator| format!("{operator} {}", select("right"))).unwrap_or_default();
        format!("INSERT OVERWRITE DIRECTORY 'catalyst' {format} {} {rest}", select("left"))
    }
}
