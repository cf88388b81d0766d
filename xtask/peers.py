"""Makes the benchmark's data, and runs its jobs in DuckDB and Polars.

`cargo xtask bench` starts this once. Each line of input is a request in JSON, and is
answered with one line.
"""

import hashlib
import json
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

DUCKDB = duckdb.connect(config={"preserve_insertion_order": False})
DUCKDB.execute("SET enable_progress_bar = false")
HIVE_TEXT = r"DELIMITER '\t', NULLSTR '\N', QUOTE '', ESCAPE '', HEADER false"

# For each data set: the rows of each side at scale 1, and the columns of row number i.
# The right side starts a hundredth of the way in. Hashes stand in for seeded randomness.
SYNTHETIC = {
    "duplicates": (
        (30_000_000, 29_000_000),
        "(hash(i) % 50000 // 250)::INT AS a, (hash(i) % 250)::INT AS b",
    ),
    "unique": ((20_000_000, 20_000_000), "i AS id, (hash(i) >> 1)::BIGINT AS value"),
    "strings": (
        (5_000_000, 5_000_000),
        (
            "if(hash(i) % 10 = 0, NULL, 'https://example.com/' || md5(i::TEXT)) AS url,"
            "if(hash(i) % 7 = 0, NULL, sha256((i // 3)::TEXT)) AS digest"
        ),
    ),
}

# The table that functions are timed on. It has ten million rows at scale 1.
SAMPLE = """
    SELECT
        (hash(i, 1) % 1000000)::INT AS n,
        if(hash(i, 2) % 4 = 0, NULL, hash(i, 3) % 2000000)::INT AS maybe,
        (hash(i, 4) % 1000000000 + 1) / 1024 AS x,
        (hash(i, 5) % 10000000 / 100)::DECIMAL(12, 2) AS price,
        DATE '1990-01-01' + (hash(i, 6) % 15000)::INT AS day,
        TIMESTAMP '2000-01-01' + to_seconds((hash(i, 7) % 800000000)::INT) AS instant,
        md5((i % 5000)::TEXT)[:3 + i % 7] AS word,
        ' Order-' || md5(i::TEXT)[:8 + i % 16] || '-' || word AS phrase,
        n::TEXT AS digits,
        price::TEXT AS fraction,
        instant::TEXT AS clock,
        '{"id":' || n || ',"user":{"age":' || i % 90 || ',"name":"' || word || '"}}'
            AS document
    FROM range(?) t(i)
"""


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def generate_tpch(directory: Path, scale: float, *options: str) -> None:
    generator = Path(sysconfig.get_path("scripts"), "tpchgen-cli")
    command = [str(generator), "parquet", "-s", str(scale), "-o", str(directory)]
    subprocess.run([*command, *options], check=True, stdout=sys.stderr)


def write_files(directory: Path, scale: float) -> None:
    """Writes TPC-H's orders in each text format and as small files, and a wide table."""
    generate_tpch(directory, scale, "-T", "orders")
    orders = f"FROM {quoted(directory / 'orders.parquet')}"
    formats = {"csv": "csv, HEADER false", "json": "json", "hive": f"csv, {HIVE_TEXT}"}
    for name, options in formats.items():
        (directory / name).mkdir()
        target = quoted(directory / name / "orders")
        DUCKDB.execute(f"COPY ({orders}) TO {target} (FORMAT {options})")
    small = directory / "small.parquet"
    small.mkdir()
    rows = pl.read_parquet(directory / "orders.parquet")
    for number, piece in enumerate(rows.iter_slices(-(-len(rows) // 5000))):
        piece.write_parquet(small / f"{number}.parquet", compression="snappy")
    columns = ", ".join(
        f"(hash(i, {n}) % {2 + n**2})::INT AS c{n}" for n in range(1000)
    )
    wide = f"SELECT {columns} FROM range({int(100_000 * scale)}) t(i)"
    DUCKDB.execute(f"COPY ({wide}) TO {quoted(directory / 'wide.parquet')}")


def write_tables(directory: Path, scale: float) -> None:
    """Writes the data set that `directory` is named after."""
    left, right = directory / "left.parquet", directory / "right.parquet"
    queries = {}
    if directory.name == "tpch":
        generate_tpch(directory, scale)
    elif directory.name == "files":
        write_files(directory, scale)
    elif directory.name == "functions":
        rows = str(int(10_000_000 * scale))
        queries[directory / "sample.parquet"] = SAMPLE.replace("?", rows)
    elif directory.name == "lineitem":
        generate_tpch(directory, scale, "-T", "lineitem")
        (directory / "lineitem.parquet").rename(left)
        key = "l_orderkey, l_linenumber"
        comment = f"if(hash({key}, 1) % 100 = 0, 'changed', l_comment) AS l_comment"
        source = f"FROM {quoted(left)} ORDER BY hash({key}, 2)"
        queries[right] = f"SELECT * REPLACE ({comment}) {source}"
    else:
        counts, columns = SYNTHETIC[directory.name]
        left_rows, right_rows = (int(count * scale) for count in counts)
        start = left_rows // 100
        shifted = f"range({start}, {start + right_rows}) t(i) ORDER BY hash(i, 2)"
        queries[left] = f"SELECT {columns} FROM range({left_rows}) t(i)"
        queries[right] = f"SELECT {columns} FROM {shifted}"
    with duckdb.connect() as ordered:
        ordered.execute("SET enable_progress_bar = false")
        for path, query in queries.items():
            ordered.execute(f"COPY ({query}) TO {quoted(path)} (FORMAT parquet)")


def make(data: Path, scale: float) -> None:
    """Makes a data set unless it is there. Its files appear together or not at all."""
    if data.exists():
        return
    data.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data.parent) as scratch:
        draft = Path(scratch, data.name)
        draft.mkdir()
        write_tables(draft, scale)
        draft.rename(data)


def open_tables(data: Path) -> None:
    for path in data.glob("*.parquet"):
        files = quoted(path / "*.parquet" if path.is_dir() else path)
        DUCKDB.execute(f"CREATE OR REPLACE VIEW {path.stem} AS FROM {files}")


def fetch(sql: str) -> tuple[float, list[tuple[object, ...]]]:
    """The seconds that some queries take, and their rows."""
    start, rows = time.perf_counter(), []
    for statement in sql.split(";\n"):
        rows += DUCKDB.execute(statement).fetchall()
    return time.perf_counter() - start, rows


def query(sql: str, output: Path) -> float:
    """The seconds that it takes. `output` gets the rows as `catalyst sql` prints them."""

    def cell(value: object) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return "NULL" if value is None else str(value)

    # Making Python values of a whole table would take far longer than the query.
    if re.match(r"SELECT [\w*]+ FROM orders", sql):
        options = f"FORMAT csv, {HIVE_TEXT}, PRESERVE_ORDER true"
        return fetch(f"COPY ({sql}) TO {quoted(output)} ({options})")[0]
    seconds, rows = fetch(sql)
    output.write_text("".join("\t".join(map(cell, row)) + "\n" for row in rows))
    return seconds


def digest(directory: Path, ordered: bool) -> str:
    if ordered:
        whole = hashlib.sha1()
        for path in sorted(directory.glob("part-*")):
            whole.update(path.read_bytes())
        return whole.hexdigest()
    options = r"delim=E'\x01', quote='', auto_detect=false, columns={line: 'TEXT'}"
    lines = f"read_csv({quoted(directory / 'part-*')}, {options})"
    return str(DUCKDB.sql(f"SELECT count(*), sum(hash(line)) FROM {lines}").fetchall())


def explain(tables: list[str], explains: list[str]) -> tuple[float, int]:
    """The seconds that planning takes, and how many of the queries are refused."""
    with duckdb.connect() as empty:
        for table in tables:
            empty.execute(re.sub(r"(?i)\busing\s+\w+\s*$", "", table))
        explains = [sql.replace("`", '"') for sql in explains]
        start, refused = time.perf_counter(), 0
        for sql in explains:
            try:
                empty.execute(sql).fetchall()
            except (duckdb.ParserException, duckdb.BinderException):
                refused += 1
        return time.perf_counter() - start, refused


@dataclass
class Job:
    data: Path
    operator: str | None
    parquet: bool
    output: Path

    def duckdb(self) -> None:
        query = f"SELECT * FROM {quoted(self.data / 'left.parquet')}"
        if self.operator:
            right = quoted(self.data / "right.parquet")
            query += f" {self.operator} SELECT * FROM {right}"
        options = "FORMAT parquet" if self.parquet else f"FORMAT csv, {HIVE_TEXT}"
        target = quoted(self.output / "duckdb")
        DUCKDB.execute(f"COPY ({query}) TO {target} ({options})")

    def polars(self) -> None:
        rows = pl.scan_parquet(self.data / "left.parquet")
        if self.operator:
            right = pl.scan_parquet(self.data / "right.parquet")
            rows = multiset_operation(self.operator, rows, right)
        target = self.output / "polars"
        if self.parquet:
            rows.sink_parquet(target, compression="snappy", maintain_order=False)
        else:
            rows.sink_csv(
                target,
                separator="\t",
                null_value=r"\N",
                quote_style="never",
                include_header=False,
                maintain_order=False,
            )

    def check(self) -> str | None:
        """The first engine whose rows are not DuckDB's, if there is one."""
        table = DUCKDB.sql(f"FROM {quoted(self.data / 'left.parquet')}")
        columns = {name: str(kind) for name, kind in zip(table.columns, table.types)}

        def rows(files: str) -> str:
            path = quoted(self.output / files)
            if self.parquet:
                return f"FROM read_parquet({path})"
            text = r"delim='\t', nullstr='\N', quote='', escape='', header=false"
            return (
                f"FROM read_csv({path}, {text}, auto_detect=false, columns={columns})"
            )

        for engine, files in ("catalyst", "catalyst/part-*"), ("polars", "polars"):
            for a, b in (files, "duckdb"), ("duckdb", files):
                if DUCKDB.sql(f"{rows(a)} EXCEPT ALL {rows(b)} LIMIT 1").fetchall():
                    return engine
        return None


def multiset_operation(
    operator: str, left: pl.LazyFrame, right: pl.LazyFrame
) -> pl.LazyFrame:
    """Polars has neither operator, so this counts each row on each side."""
    columns = left.collect_schema().names()
    tagged = pl.concat([left.with_columns(_left=True), right.with_columns(_left=False)])
    counts = tagged.group_by(columns).agg(pl.col("_left").sum(), _both=pl.len())
    m = pl.col("_left").cast(pl.Int64)
    n = pl.col("_both") - m
    copies = m - n if operator == "EXCEPT ALL" else pl.min_horizontal(m, n)
    kept = counts.filter(copies > 0).select(*columns, _copy=pl.int_ranges(copies))
    return kept.explode("_copy").drop("_copy")


def answer(request: dict[str, Any]) -> object:
    match request["do"]:
        case "make":
            make(Path(request["data"]), request["scale"])
        case "open":
            open_tables(Path(request["data"]))
        case "query":
            return query(request["sql"], Path(request["output"]))
        case "fetch":
            seconds, rows = fetch(request["sql"])
            return seconds, len(rows)
        case "digest":
            return digest(Path(request["output"]), request["ordered"])
        case "explain":
            return explain(request["tables"], request["explains"])
        case action:
            data, output = Path(request["data"]), Path(request["output"])
            job = Job(data, request["operator"], request["parquet"], output)
            if action == "check":
                return job.check()
            start = time.perf_counter()
            {"duckdb": job.duckdb, "polars": job.polars}[action]()
            return time.perf_counter() - start
    return None


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
