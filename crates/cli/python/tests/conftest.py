from typing import Any

import pytest
from pyspark.sql import SparkSession

pytest_plugins = ["pytester"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--remote", metavar="URL", help="use this server for `spark`")


@pytest.fixture(scope="session")
def spark(request: pytest.FixtureRequest) -> Any:
    if url := request.config.getoption("--remote"):
        return SparkSession.builder.remote(url).create()
    return request.getfixturevalue("spark")
