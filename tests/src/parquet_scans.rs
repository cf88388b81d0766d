//! Tests that run inside a Parquet scan, and the short cuts of the operators above it, against the same rows in a view.

use crate::sandbox::Sandbox;

#[test]
fn a_table_gives_the_rows_that_its_view_does() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "CREATE TEMP VIEW v AS SELECT id, if(id % 7 > 0, int(id % 50), NULL) AS n, tinyint(id % 3) AS b, \
         if(id BETWEEN 9000 AND 45000, NULL, 'line ' || id || repeat('é', id % 90)) AS s, char(65 + id % 3) AS flag, \
         CAST(id % 900 / 4 AS DECIMAL(9, 2)) AS d, id / 3 AS x, if(id < 21000, id % 5, id) AS late, array(id) AS list \
         FROM range(0, 62000, 1, 1)",
    );
    sandbox.run("INSERT OVERWRITE DIRECTORY 'rows' USING parquet SELECT * FROM v");
    for sql in [
        "SELECT * FROM {} WHERE n = 3 AND d < 100",
        "SELECT id, s FROM {} WHERE (n IS NULL OR n > 48) AND s IS NOT NULL AND flag <> 'B'",
        "SELECT * FROM {} WHERE id % 5000 = 4999 OR late = 61999",
        "SELECT id, list FROM {} WHERE late > 3 AND late < 21010 AND n <> 0 AND 10 DIV n > 2 AND list[0] > 90",
        "SELECT * FROM {} ORDER BY n DESC NULLS FIRST, s, id LIMIT 7 OFFSET 2",
        "SELECT flag, n, b, count(s), sum(d), max(x) FROM {} GROUP BY ALL",
        "SELECT flag, n, count(*), avg(d) FILTER (WHERE b = 1), min(s) FROM {} GROUP BY CUBE (flag, n)",
        "SELECT t.id, s FROM {} t JOIN range(0, 62000, 997) r ON t.late = r.id",
    ] {
        let actual = sandbox.sorted(&sql.replace("{}", "parquet.`rows`"));
        assert!(!actual.is_empty() && actual == sandbox.sorted(&sql.replace("{}", "v")), "{sql}");
    }
}
