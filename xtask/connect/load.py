"""Keeps one server busy with many PySpark clients, and checks every row that they get.

Each client opens session after session. All give the same names to their views and
variables, so a leak between sessions shows as a wrong row. Run it with a Python that has
catalyst-sql.
"""

import argparse
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from catalyst_sql._server import binary
from pyspark.errors import PySparkException
from pyspark.sql import functions as F
from pyspark.sql.connect.session import SparkSession

# How much the memory of the last quarter of a run may exceed that of the second.
MOST_GROWTH = 1.25


def expect(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"Got {found!r:.300}, and not {expected!r:.300}.")


def fails(condition: str, query: Callable[[], object]) -> None:
    try:
        expect(query(), condition)
    except PySparkException as error:
        expect(error.getCondition(), condition)


def rows(df: Any) -> Counter[tuple[Any, ...]]:
    return Counter(map(tuple, df.collect()))


def use_session(address: str, client: int, chance: random.Random) -> None:
    spark = SparkSession.builder.remote(address).create()
    fails("TABLE_OR_VIEW_NOT_FOUND", lambda: spark.table("mine").collect())
    left, right = (
        [(client, chance.choice([None, *range(20)])) for _ in range(200)] for _ in "lr"
    )
    zone, secret = f"+{chance.randrange(1, 13):02}:00", chance.getrandbits(62)
    spark.conf.set("spark.sql.session.timeZone", zone)
    spark.sql(f"DECLARE secret = {secret}L")
    spark.createDataFrame(left, "client int, n int").createTempView("mine")
    mine, other = spark.table("mine"), spark.createDataFrame(right, "client int, n int")

    expect(rows(mine.exceptAll(other)), Counter(left) - Counter(right))
    fails("DIVIDE_BY_ZERO", lambda: mine.select(F.col("client") / 0).collect())
    size = chance.randrange(1, 200_000)
    groups = spark.range(size).groupBy((F.col("id") / 2).cast("long")).count()
    expect(groups.count(), (size + 1) // 2)
    mine.intersectAll(other).write.parquet(f"out/{client}", mode="overwrite")
    expect(rows(spark.read.parquet(f"out/{client}")), Counter(left) & Counter(right))
    expect(rows(spark.sql("SELECT secret, current_timezone()")), {(secret, zone): 1})
    # The session ends with a query that is still running.
    endless = spark.range(10**15).toLocalIterator()
    expect(next(endless).id, 0)
    spark.stop()


def run_client(address: str, client: int, until: float) -> int:
    """How many sessions it has used."""
    chance, sessions = random.Random(client), 0
    while time.time() < until or not sessions:
        use_session(address, client, chance)
        sessions += 1
    return sessions


def megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", str(process)])) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        multiprocessing.Pool(options.clients) as pool,
        subprocess.Popen(
            [binary(), "serve", "--port=0", "--until-stdin-closes"],
            cwd=scratch,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        address = server.stdout.readline().strip() if server.stdout else ""
        until, memory = time.time() + options.seconds, []
        clients = [(address, client, until) for client in range(options.clients)]
        running = pool.starmap_async(run_client, clients, chunksize=1)
        while not running.ready():
            memory.append(megabytes(server.pid))
            running.wait(1)
        sessions = sum(running.get())
    step = max(len(memory) // 4, 1)
    quarters = [statistics.median(memory[n * step :][:step]) for n in range(4)]
    shown = ", ".join(f"{size:.0f}" for size in quarters)
    print(f"{sessions} sessions gave the right rows. Memory by quarter: {shown} MB.")
    # A short run ends before the allocator has settled.
    if options.seconds >= 120 and quarters[3] > MOST_GROWTH * quarters[1]:
        sys.exit("The server's memory keeps growing.")


if __name__ == "__main__":
    main()
