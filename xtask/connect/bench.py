"""Times a session's start and 200 small DataFrame tests, here and on Sail.

Run it with a Python that has catalyst-sql. Each engine gets a process for each round, in
turn, and the medians are printed.
"""

import argparse
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

# Importing is not timed, not even what PySpark would import on first use.
import pyspark.pandas
import pyspark.sql.connect.session
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.testing import assertDataFrameEqual

Rows = list[tuple[Any, ...]]
SCHEMA = "id int, item string, n int"


def cases(k: int) -> list[tuple[Callable[[DataFrame], DataFrame], Rows]]:
    """Ten kinds of test, each a transformation of `orders(k)` and what it must give."""
    rank = F.row_number().over(Window.partitionBy("item").orderBy(F.desc("id")))
    label = F.when(F.col("n") > k, "many").otherwise("few")
    return [
        (lambda df: df.where(df.n > k).select("id"), [(2,)]),
        (lambda df: df.select(F.upper("item")).distinct(), [("TEA",), ("JAM",)]),
        (lambda df: df.groupBy("item").agg(F.sum("n")), [("tea", 2 * k + 1), ("jam", None)]),
        (lambda df: df.fillna(0).where("id = 3"), [(3, "jam", 0)]),
        (lambda df: df.withColumn("r", rank).where("r = 1").select("id"), [(2,), (3,)]),
        (lambda df: df.join(df.groupBy("item").count(), "item").select("count"), [(2,), (2,), (1,)]),
        (lambda df: df.exceptAll(df.where("id < 3")), [(3, "jam", None)]),
        (lambda df: df.select(label), [("few",), ("many",), ("few",)]),
        (lambda df: df.orderBy(F.desc("id")).limit(1).select(F.explode(F.array("id", "id"))), [(3,), (3,)]),
        (lambda df: df.unionByName(df).dropna().dropDuplicates(["item"]).select("item"), [("tea",)]),
    ]  # fmt: skip


def orders(k: int) -> Rows:
    return [(1, "tea", k), (2, "tea", k + 1), (3, "jam", None)]


def start(engine: str) -> Any:
    if engine == "sail":
        os.environ.setdefault("SPARK_HOME", pyspark.__path__[0])
        server = importlib.import_module("pysail.spark").SparkConnectServer()
        server.start()
        url = f"sc://127.0.0.1:{server.listening_address[1]}"
        return SparkSession.builder.remote(url).getOrCreate(), server
    spark = importlib.import_module("catalyst_sql").start()
    if engine == "catalyst, reattachable":
        spark.client.enable_reattachable_execute()
    return spark, None


def measure(engine: str) -> list[float]:
    """The seconds until a first query is answered, and those that the tests take."""
    began = time.perf_counter()
    spark, _server = start(engine)
    spark.sql("SELECT 1").collect()
    ready = time.perf_counter()
    for k in range(20):
        for transform, expected in cases(k):
            result = transform(spark.createDataFrame(orders(k), SCHEMA))
            assertDataFrameEqual(result, spark.createDataFrame(expected, result.schema))
    seconds = [ready - began, time.perf_counter() - ready]
    spark.stop()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sail", metavar="PYTHON", help="a Python that has pysail")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--engine", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.engine:
        return print(json.dumps(measure(options.engine)))

    pythons = dict.fromkeys(["catalyst", "catalyst, reattachable"], sys.executable)
    pythons |= {"sail": options.sail} if options.sail else {}
    times: dict[str, list[list[float]]] = {engine: [] for engine in pythons}
    with tempfile.TemporaryDirectory() as scratch:
        for _round in range(options.rounds):
            for engine, python in pythons.items():
                command = [python, __file__, "--engine", engine]
                times[engine].append(
                    json.loads(subprocess.check_output(command, cwd=scratch))
                )
    for engine, rounds in times.items():
        first, tests = map(statistics.median, zip(*rounds))
        print(f"{engine}: first answer in {first:.3f} s, 200 tests in {tests:.2f} s")


if __name__ == "__main__":
    main()
