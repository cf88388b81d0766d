//! One query for each kind of work that the other tables do not cover.

use super::Bench;
use super::queries::{Query, print_heading, print_row, race};
use crate::Result;

/// Both engines run these as they stand, on the TPC-H tables.
const OPERATORS: &[(&str, &str)] = &[
    ("print", "SELECT * FROM orders WHERE o_orderkey <= 4000000"),
    ("order-by", "SELECT * FROM orders ORDER BY o_totalprice, o_orderkey"),
    ("order-by-strings", "SELECT o_comment FROM orders ORDER BY o_comment"),
    ("top-n", "SELECT * FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 100"),
    (
        "window-rank",
        "SELECT sum(r) FROM (SELECT rank() OVER (PARTITION BY l_suppkey ORDER BY l_shipdate) AS r FROM lineitem)",
    ),
    (
        "window-running",
        "SELECT max(s) FROM (SELECT sum(o_totalprice) OVER (ORDER BY o_orderdate, o_orderkey) AS s FROM orders)",
    ),
    (
        "window-sliding",
        "SELECT min(m) FROM (SELECT max(o_clerk) OVER \
         (PARTITION BY o_orderpriority ORDER BY o_orderkey ROWS 100 PRECEDING) AS m FROM orders)",
    ),
    ("few-groups", "SELECT l_shipmode, count(*), sum(l_quantity) FROM lineitem GROUP BY 1 ORDER BY 1"),
    (
        "many-groups",
        "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_partkey, l_shipdate)",
    ),
    ("string-groups", "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM lineitem GROUP BY l_comment)"),
    (
        "rollup",
        "SELECT l_shipmode, l_linenumber, sum(l_tax) FROM lineitem GROUP BY ROLLUP (l_shipmode, l_linenumber) \
         ORDER BY 1 NULLS FIRST, 2 NULLS FIRST",
    ),
    ("two-distincts", "SELECT count(DISTINCT l_partkey), count(DISTINCT l_orderkey) FROM lineitem"),
    ("median", "SELECT l_linenumber, median(l_partkey) FROM lineitem GROUP BY 1 ORDER BY 1"),
];

/// The columns of the text files, which hold TPC-H's `orders`.
const COLUMNS: [(&str, &str); 9] = [
    ("o_orderkey", "BIGINT"),
    ("o_custkey", "BIGINT"),
    ("o_orderstatus", "STRING"),
    ("o_totalprice", "DECIMAL(15, 2)"),
    ("o_orderdate", "DATE"),
    ("o_orderpriority", "STRING"),
    ("o_clerk", "STRING"),
    ("o_shippriority", "INT"),
    ("o_comment", "STRING"),
];
const WIDE_COLUMNS: usize = 1000;
const TINY_STATEMENTS: usize = 1000;
const COLLECTED: &str = "SELECT * FROM parquet.`${data}/orders.parquet` WHERE o_orderkey <= 4000000";

pub fn time(bench: &mut Bench) -> Result<usize> {
    let operators = OPERATORS.iter().map(|(name, sql)| Query::same(format!("operator-{name}"), sql));
    let tiny = list((0..TINY_STATEMENTS).map(|n| format!("SELECT {n} + 1, upper('row {n}')")), ";\n");
    let operators = operators.chain([Query::same("tiny-statements".into(), &tiny)]).collect();
    Ok(race(bench, "tpch", operators)? + race(bench, "files", files())? + collect(bench)?)
}

/// Each query reads every column.
fn files() -> Vec<Query> {
    let greatest = list(COLUMNS.map(|(name, _)| format!("max({name})")), ", ");
    let declared = list(COLUMNS.map(|(name, of)| format!("{name} {of}")), ", ");
    let for_duckdb = list(COLUMNS.map(|(name, of)| format!("{name}: '{of}'")), ", ");
    let text = |name: &str, table: String, reader: &str, options: &str| Query {
        name: format!("read-{name}"),
        ours: format!("{table}; SELECT {greatest} FROM {name}"),
        duckdb: format!(
            "SELECT {greatest} FROM {reader}('${{data}}/{name}/*', columns = {{{for_duckdb}}}, {options})"
        ),
    };
    let view =
        |name| format!("CREATE TEMP VIEW {name} ({declared}) USING {name} OPTIONS (path '${{data}}/{name}')");
    let hive = format!(
        r"CREATE EXTERNAL TABLE IF NOT EXISTS hive ({declared}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '${{data}}/hive'"
    );
    let sums = list((0..WIDE_COLUMNS).map(|n| format!("sum(c{n})")), ", ");
    vec![
        text("csv", view("csv"), "read_csv", "auto_detect = false, header = false"),
        text("json", view("json"), "read_json", "format = 'newline_delimited'"),
        text("hive", hive, "read_csv", r"auto_detect = false, header = false, delim = '\t', quote = ''"),
        Query::same("read-5000-files".into(), &format!("SELECT {greatest} FROM small")),
        Query::same("read-1000-columns".into(), &format!("SELECT {sums} FROM wide")),
    ]
}

/// Rows as Rust values, beside DuckDB's as Python values.
fn collect(bench: &mut Bench) -> Result<usize> {
    const NAME: &str = "collect-rows";
    if !bench.wants(NAME) {
        return Ok(0);
    }
    let (data, directory) = (bench.data_set("tpch")?, bench.scratch()?);
    bench.peers.open_tables(&data)?;
    let figures = bench.medians(|bench, _| {
        let ours = bench.catalyst.collect(COLLECTED, directory.path(), &data)?;
        let (seconds, rows) =
            bench.peers.fetch(&COLLECTED.replace("parquet.`${data}/orders.parquet`", "orders"))?;
        if ours.printed != format!("{rows}\n") {
            return Err(format!("In {NAME}, DuckDB has {rows} rows and we {}", ours.printed).into());
        }
        Ok([ours.seconds, seconds, ours.peak_megabytes])
    })?;
    print_heading();
    print_row(NAME, figures);
    Ok(1)
}

fn list(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}
