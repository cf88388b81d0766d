"""A private server, which lasts as long as its one session."""

from __future__ import annotations

import os
import secrets
import subprocess
from collections.abc import Mapping
from importlib.metadata import files
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def start(
    conf: Mapping[str, str | int | bool] | None = None,
    *,
    warehouse: str | os.PathLike[str] | None = None,
    memory_limit: str | None = None,
) -> SparkSession:
    """Starts a server that admits no other client, and gives a session on it.

    The server ends with `stop()`, or with this process. Its relative paths start from
    the directory that is current now.

    :param conf: Settings, such as ``{"spark.sql.session.timeZone": "UTC"}``.
    :param warehouse: Where tables are kept. The default is ``spark-warehouse``.
    :param memory_limit: How much its queries may hold in all, such as ``"2g"``.
    """
    import pyspark
    from pyspark.sql.connect.client import DefaultChannelBuilder
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    # `assertDataFrameEqual` exits if it finds no Spark, though it needs none.
    os.environ.setdefault("SPARK_HOME", pyspark.__path__[0])
    fixed = {
        "spark.sql.warehouse.dir": warehouse and os.fspath(warehouse),
        "catalyst.memory.limit": memory_limit,
    }
    options = [f"--conf={key}={value}" for key, value in fixed.items() if value]
    token = secrets.token_hex()
    server = subprocess.Popen(
        [binary(), "serve", "--port=0", "--until-stdin-closes", *options],
        # Other users can see a process's arguments, but not its environment.
        env={**os.environ, "SPARK_CONNECT_AUTHENTICATE_TOKEN": token},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Ctrl-C is for the client, which then interrupts its query.
        start_new_session=True,
    )

    def end_server() -> None:
        server.terminate()
        server.communicate()

    try:
        address = server.stdout.readline().strip() if server.stdout else ""
        if not address:
            raise RuntimeError("The server did not start. Standard error says why.")
        # As a plain header, since PySpark's own `token` starts a thread for each call.
        channel = DefaultChannelBuilder(
            f"{address}/;authorization=Bearer%20{token}",
            channelOptions=[("grpc.enable_http_proxy", 0)],
        )
        # `token` would otherwise come from the environment, and turn TLS on.
        channel.set(channel.PARAM_TOKEN, None)
        # This is how the full PySpark knows to build its columns without a JVM.
        os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
        session = ConnectSession.builder.channelBuilder(channel).create()
    except BaseException:
        end_server()
        raise

    def stop() -> None:
        ConnectSession.stop(session)
        if os.environ.get("SPARK_REMOTE") == address:
            del os.environ["SPARK_REMOTE"]
        if server.returncode is None:
            end_server()

    # With any address here, `SparkSession.builder.getOrCreate()` gives the open session.
    os.environ.setdefault("SPARK_REMOTE", address)
    session.stop = stop  # type: ignore[method-assign]
    # Loopback loses no connection, so there is no need to confirm each response.
    session.client.disable_reattachable_execute()
    try:
        for key, value in (conf or {}).items():
            session.conf.set(key, value)
    except BaseException:
        stop()
        raise
    return cast("SparkSession", session)


def binary() -> str:
    """The `catalyst` command of this package, or else the one that CATALYST_BINARY names."""
    if chosen := os.environ.get("CATALYST_BINARY"):
        return chosen
    (path,) = (path for path in files("catalyst-sql") or [] if path.name == "catalyst")
    return str(path.locate())
