"""`catalyst` against a real Spark cluster: a master, a worker and a Connect server.

These run only if CLUSTER_SPARK_HOME names a Spark, such as the full PySpark's directory.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest
from catalyst_sql._server import binary

JOB = Path(__file__).parents[4] / "docs/examples/reconcile.sql"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    home = os.environ.get("CLUSTER_SPARK_HOME") or pytest.skip("There is no Spark.")
    directory = tmp_path_factory.mktemp("cluster")
    env = {
        "SPARK_HOME": home,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    with ExitStack() as running:

        def launch(command: str, ready: str) -> str:
            """Starts a program, and gives what it says when it is ready."""
            program, *args = command.split()
            process = subprocess.Popen(
                [f"{home}/bin/{program}", *args],
                cwd=directory,
                env=os.environ | env,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
            running.callback(process.wait)
            running.callback(process.terminate)
            assert process.stderr
            log = ""
            for line in process.stderr:
                if found := re.search(ready, line):
                    Thread(target=process.stderr.read, daemon=True).start()
                    return found[1]
                log += line
            pytest.fail(f"Spark did not start:\n{log}")

        daemon = (
            "spark-class org.apache.spark.deploy.{} --host 127.0.0.1 --webui-port 0"
        )
        master = launch(f"{daemon.format('master.Master')} --port 0", r"(spark://\S+)")
        launch(
            f"{daemon.format('worker.Worker')} --cores 2 --work-dir work {master}",
            "(Successfully registered)",
        )
        port = launch(
            "spark-submit --class org.apache.spark.sql.connect.service.SparkConnectServer"
            f" --master {master} --conf spark.ui.enabled=false"
            " --conf spark.sql.catalogImplementation=hive"
            " --conf spark.sql.shuffle.partitions=2"
            " --conf spark.connect.grpc.binding.address=127.0.0.1"
            " --conf spark.connect.grpc.binding.port=0",
            r"Spark Connect server started at: .*:(\d+)",
        )
        yield f"sc://127.0.0.1:{port}"


def catalyst(directory: Path, *args: str | Path) -> tuple[int, str, str]:
    ended = subprocess.run(
        [binary(), *args], cwd=directory, capture_output=True, check=False, text=True
    )
    return ended.returncode, ended.stdout, ended.stderr


def test_the_readmes_job_gives_the_same_lines(cluster: str, tmp_path: Path) -> None:
    local = catalyst(tmp_path, "sql", "-f", JOB)
    assert local[1].count("\n") == 3
    assert catalyst(tmp_path, "sql", "-f", JOB, "--remote", cluster) == local


def test_values_and_errors_are_printed_as_they_are_locally(
    cluster: str, tmp_path: Path
) -> None:
    script = """SET spark.sql.session.timeZone=Asia/Tokyo;
        SELECT '${who}', 1.50, 1e10, X'41', timestamp_seconds(0), DATE '2024-01-02', NULL,
          INTERVAL 14 MONTHS, make_interval(0, 1, 0, 2, 3), array(map(1, struct('a', 2)));
        SELECT 1 + nothing FROM range(1)"""
    args = ["sql", "-d", "who=Ada", "-e", script]
    local, remote = (
        catalyst(tmp_path, *args, *to) for to in [[], ["--remote", cluster]]
    )
    assert remote[:2] == local[:2]
    assert remote[2].startswith("error: [UNRESOLVED_COLUMN.WITH_SUGGESTION] ")
    assert remote[2].splitlines()[-3:] == local[2].splitlines()[-3:]


def test_plans_are_compared(cluster: str, tmp_path: Path) -> None:
    compare = ["plan", "--compare", cluster, "-e"]
    same = "CREATE TEMP VIEW v AS SELECT * FROM range(5); TABLE v EXCEPT ALL TABLE v"
    status, report, _ = catalyst(tmp_path, *compare, same)
    assert (status, report.count("the same")) == (0, 4), report
    # The manual lists this among the plans that differ.
    status, report, _ = catalyst(
        tmp_path, *compare, "SELECT nanvl(id, 1) FROM range(5)"
    )
    assert (status, "from Spark's (-) to ours (+)" in report) == (1, True), report


def test_each_side_reads_the_others_sketches(cluster: str, tmp_path: Path) -> None:
    def ask(sql: str, *where: str) -> list[str]:
        status, rows, error = catalyst(tmp_path, "sql", "-e", sql, *where)
        assert status == 0, error
        return rows.split()

    sketches = """SELECT hex(hll_sketch_agg(id)), hex(theta_sketch_agg(string(id))),
        hex(tuple_sketch_agg_integer(id / 2, 3)), hex(kll_sketch_agg_double(double(id)))
        FROM range(60)"""
    # The keys from 30 to 59 are counted once only if both sides hash them alike.
    merged = """SELECT hll_sketch_estimate(hll_union(X'{}', hll_sketch_agg(id))),
        theta_sketch_estimate(theta_union(X'{}', theta_sketch_agg(string(id)))),
        tuple_sketch_summary_integer(
          tuple_intersection_integer(X'{}', tuple_sketch_agg_integer(id / 2, 4))),
        kll_sketch_get_quantile_double(X'{}', 0.5D) FROM range(30, 90)"""
    remote = ["--remote", cluster]
    for writer, reader in [([], remote), (remote, [])]:
        answer = ask(merged.format(*ask(sketches, *writer)), *reader)
        assert answer == ["90", "90", "210", "29.0"]
