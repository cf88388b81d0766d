"""Answers the queries of `cargo xtask fuzz` with Apache Spark, in one JVM.

Each line of standard input is a JSON object: `tables`, a query for each table's name,
`settings` and `sql`. Each is answered with a line, as by `catalyst sql --stdio`.
"""

import json
import sys
from typing import Any

# PySpark is installed only for recording, so the type checker may not find it.
from py4j import protocol  # type: ignore[import-not-found, import-untyped, unused-ignore]
from pyspark import errors, sql  # type: ignore[import-not-found, unused-ignore]
from record import condition, start

# On tiny tables, Spark's time goes into compiling Java, starting tasks and clearing
# pages of memory. With these, most queries are one interpreted task.
SETTINGS = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.optimizer.disableHints": "true",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.buffer.pageSize": "256k",
    "spark.shuffle.compress": "false",
    "spark.broadcast.compress": "false",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": (
        "-Xms3g -Xss16m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"
        " -XX:ReservedCodeCacheSize=400m -XX:MaxJavaStackTraceDepth=16"
    ),
    # This one makes distant dates print as they cast.
    "spark.sql.datetime.java8API.enabled": "true",
}


def answer(spark: sql.SparkSession, printer: Any, query: str) -> dict[str, object]:
    """The columns of a query and its rows as `spark-sql` prints them, or its error."""
    try:
        result = spark.sql(query)
        rows = printer.hiveResultString(result._jdf.queryExecution().executedPlan())
    except (errors.PySparkException, protocol.Py4JJavaError) as error:
        return {"error": condition(error), "message": str(error)[:300]}
    text = rows.mkString("", "\n", "\n") if rows.nonEmpty() else ""
    return {"columns": result.dtypes, "rows": text.splitlines()}


def main() -> None:
    spark = start(SETTINGS)
    jvm: Any = spark._jvm
    printer = jvm.org.apache.spark.sql.execution.HiveResult
    tables: dict[str, str] = {}
    # `hiveResultString` does not pass the session's settings on to its tasks.
    tell_tasks = spark.sparkContext.setLocalProperty
    for key in ["spark.sql.codegen.factoryMode", "spark.sql.session.timeZone"]:
        tell_tasks(key, str(spark.conf.get(key)))
    for line in sys.stdin:
        request = json.loads(line)
        for key, value in request["settings"].items():
            spark.conf.set(key, value)
            tell_tasks(key, value)
        if request["tables"] != tables:
            tables = request["tables"]
            for name, query in tables.items():
                rows = spark.sql(query).coalesce(1).localCheckpoint()
                rows.createOrReplaceTempView(name)
        print(json.dumps(answer(spark, printer, request["sql"])), flush=True)


if __name__ == "__main__":
    main()
