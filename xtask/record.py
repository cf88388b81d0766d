"""Asks Apache Spark for its answers to some statements.

`cargo xtask record` and `interop` run this in a scratch directory. Standard input is
one JSON object: `setup`, the statements that make the tables, and `scripts`, lists of
statements by name. Each script's answers go to NAME.jsonl there, one to a line.
"""

import json
import logging
import re
import sys
from pathlib import Path

# PySpark is installed only for recording, so the type checker may not find it.
from py4j import protocol  # type: ignore[import-not-found, import-untyped, unused-ignore]
from pyspark import errors, sql  # type: ignore[import-not-found, unused-ignore]

VERSION = "4.3.0"
SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.adaptive.enabled": "false",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
}


def condition(error: Exception) -> str:
    """Its condition's name, which a message has in brackets, or else the message."""
    name = re.search(r"\[([A-Z][A-Z_0-9.]+)\] ", str(error))
    return name.group(1) if name else str(error)


def answer(spark: sql.SparkSession, statement: str) -> dict[str, object]:
    """The columns and rows of a statement, or the condition that it fails with."""
    try:
        result = spark.sql(statement)
        columns = [f"{name} {data_type}" for name, data_type in result.dtypes]
        if not columns:
            return {"sql": statement, "columns": [], "rows": []}
        # Spark turns each value into text, so Python's own types play no part.
        names = [f"c{position}" for position in range(len(columns))]
        texts = result.toDF(*names).selectExpr(*(f"string({name})" for name in names))
        rows = [list(row) for row in texts.collect()]
    except (errors.PySparkException, protocol.Py4JJavaError) as error:
        return {"sql": statement, "error": condition(error).split(".")[0]}
    return {"sql": statement, "columns": columns, "rows": rows}


def start(settings: dict[str, str]) -> sql.SparkSession:
    """A quiet session of the reference version, with these settings over the usual."""
    builder = sql.SparkSession.Builder().master("local[1]")
    for key, value in (SETTINGS | settings).items():
        builder = builder.config(key, value)
    spark = builder.getOrCreate()
    if spark.version != VERSION:
        sys.exit(f"The reference is Spark {VERSION}, and this is {spark.version}.")
    # Some statements are meant to fail.
    spark.sparkContext.setLogLevel("OFF")
    logging.disable(logging.ERROR)
    return spark


def main() -> None:
    request = json.load(sys.stdin)
    spark = start({"spark.sql.catalogImplementation": "hive"})
    for statement in request["setup"]:
        spark.sql(statement)
    for name, statements in request["scripts"].items():
        session = spark.newSession()
        lines = [json.dumps(answer(session, text)) + "\n" for text in statements]
        Path(f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
