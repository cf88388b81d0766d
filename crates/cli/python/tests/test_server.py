"""What is particular to this server, and to the package around it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import catalyst_sql
import pytest
from catalyst_sql._server import binary
from pyspark import errors
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.connect.session import SparkSession as ConnectSession

ENDLESS = 10**15


@pytest.fixture
def plain(spark: Any) -> Any:
    """Another session on the same server, which reattaches as PySpark does by default."""
    session = spark.newSession()
    session.client.enable_reattachable_execute()
    return session


def test_what_is_not_built_says_so(spark: SparkSession) -> None:
    for use in [
        lambda: spark.range(1).select(F.udf(str)("id")).collect(),
        lambda: spark.readStream.format("rate").load().collect(),
        lambda: spark.conf.set("spark.sql.caseSensitive", True),
    ]:
        with pytest.raises(errors.UnsupportedOperationException, match="NOT_IMPLEM"):
            use()  # type: ignore[no-untyped-call]


def test_code_under_test_finds_the_session(spark: SparkSession) -> None:
    assert SparkSession.builder.appName("job").getOrCreate() is spark


def test_a_long_message_still_arrives(spark: SparkSession) -> None:
    with pytest.raises(errors.SparkRuntimeException, match="ééé"):
        spark.sql("SELECT raise_error(repeat('é', 99999))").collect()


def test_a_failed_overwrite_keeps_the_table(spark: SparkSession) -> None:
    spark.range(3).write.saveAsTable("kept")
    kept = spark.table("kept")
    with pytest.raises(errors.ArithmeticException):
        kept.selectExpr("1 / id AS x").write.saveAsTable("kept", mode="overwrite")
    kept.where("id > 0").write.saveAsTable("kept", mode="overwrite")
    assert kept.count() == 2
    spark.sql("DROP TABLE kept")


def test_a_query_can_be_interrupted(plain: ConnectSession) -> None:
    with ThreadPoolExecutor() as pool:
        query = pool.submit(plain.range(ENDLESS).where("id % 7 = 9").count)
        while not plain.interruptAll() and not query.done():
            pass
        assert "OPERATION_CANCELED" in str(query.exception())
    assert plain.range(3).count() == 3


def test_rows_stream_over_a_connection_that_keeps_breaking(plain: Any) -> None:
    stub, reattached = plain.client._stub, []

    def cut_short(call: Any) -> Any:
        def one_response(request: Any, **options: Any) -> Any:
            reattached.append(request)
            responses = call(request, **options)
            yield next(responses)
            responses.cancel()

        return one_response

    stub.ExecutePlan = cut_short(stub.ExecutePlan)
    stub.ReattachExecute = cut_short(stub.ReattachExecute)
    assert plain.range(20_000).toArrow()["id"].to_pylist() == list(range(20_000))
    assert len(reattached) > 3
    assert next(plain.range(ENDLESS).toLocalIterator()).id == 0


def test_a_long_chain_of_steps_works(spark: SparkSession) -> None:
    df = spark.range(1)
    for _ in range(200):
        df = df.withColumn("id", df.id + 1)
    assert df.collect() == [(200,)]


def test_the_private_server_admits_no_other_client(spark: Any) -> None:
    stranger = ConnectSession(f"sc://{spark.client._builder.endpoint}")
    with pytest.raises(errors.PySparkException, match="token is missing or wrong"):
        stranger.range(1).collect()


def test_the_private_server_ends_with_its_process(tmp_path: Path) -> None:
    # The server shares standard error, so this returns only once it has ended too.
    program = tmp_path / "program.py"
    program.write_text("import catalyst_sql, os; catalyst_sql.start(); os._exit(7)")
    ended = subprocess.run(
        [sys.executable, program], cwd=tmp_path, capture_output=True, check=False
    )
    assert ended.returncode == 7


def test_tls_with_a_token(tmp_path: Path) -> None:
    def run(command: str, **env: str) -> subprocess.CompletedProcess[str]:
        words = [binary() if word == "catalyst" else word for word in command.split()]
        return subprocess.run(
            words,
            cwd=tmp_path,
            env=os.environ | env,
            capture_output=True,
            check=False,
            text=True,
        )

    run(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        " -addext basicConstraints=critical,CA:FALSE"
    ).check_returncode()
    serve = "serve --port 0 --until-stdin-closes --tls-certificate own.pem --tls-key key.pem"
    with subprocess.Popen(
        [binary(), *serve.split()],
        cwd=tmp_path,
        env=os.environ | {"SPARK_CONNECT_AUTHENTICATE_TOKEN": "sesame"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        assert server.stdout
        query = f"catalyst sql -e VALUES(1) --remote {server.stdout.readline().strip()}"
        assert run(f"{query};token=sesame", SSL_CERT_FILE="own.pem").stdout == "1\n"
        assert "token is missing" in run(query, SSL_CERT_FILE="own.pem").stderr
        assert run(f"{query};token=sesame").returncode == 1


def test_a_snapshot_is_that_of_the_command(spark: SparkSession, tmp_path: Path) -> None:
    query = "SELECT id % 2 AS odd, max(id) + rand() AS most FROM range(9) GROUP BY 1"
    (tmp_path / "query.sql").write_text(query)
    subprocess.run([binary(), "snapshot", "update", tmp_path], check=True)
    planned = catalyst_sql.plan_snapshot(spark.sql(query))
    assert planned == (tmp_path / "query.plan").read_text()


def test_assert_plan_tells_of_a_change(pytester: pytest.Pytester) -> None:
    test = """
        import os

        def test_it(spark, assert_plan, tmp_path):
            spark.range(9).write.parquet(str(tmp_path / "ids"))
            assert_plan(spark.read.parquet(str(tmp_path / "ids")).where(os.environ["W"]))
    """
    pytester.makepyfile(test_plans=test)
    for condition, options, expected in [
        ("id > 1", ["--update-plans"], "*1 passed*"),
        ("id > 1", [], "*1 passed*"),
        ("id > 2", [], "*+*Filter*> 2*"),
    ]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("W", condition)
            pytester.runpytest_subprocess(*options).stdout.fnmatch_lines([expected])
