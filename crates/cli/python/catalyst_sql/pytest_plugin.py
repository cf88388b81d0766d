"""The fixtures `spark` and `assert_plan`. Installing the package is enough to get them."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pytest

from catalyst_sql import plan_snapshot, start

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("catalyst").addoption(
        "--update-plans",
        action="store_true",
        help="write each plan that assert_plan finds missing or out of date",
    )


@pytest.fixture(scope="session")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    """One session for the whole run, with an empty warehouse of its own."""
    with start(warehouse=tmp_path_factory.mktemp("spark-warehouse")) as session:
        yield session


@pytest.fixture
def assert_plan(request: pytest.FixtureRequest, tmp_path: Path) -> AssertPlan:
    """Fails unless a DataFrame's plan is the one in plans/MODULE/TEST.plan."""
    test = request.node.nodeid.partition("::")[2].replace("::", ".")
    directory = request.path.parent / "plans" / request.path.stem
    return AssertPlan(
        directory, test, tmp_path, request.config.getoption("--update-plans")
    )


@dataclass
class AssertPlan:
    """What the fixture `assert_plan` gives."""

    directory: Path
    test: str
    tmp_path: Path
    updates: bool
    checked: set[Path] = field(default_factory=set)

    def __call__(self, df: DataFrame, name: str = "") -> None:
        """`name` tells the plans of one test apart."""
        __tracebackhide__ = True
        stem = quote(f"{self.test}.{name}" if name else self.test, safe="[]")
        path = self.directory / f"{stem}.plan"
        if path in self.checked:
            pytest.fail("Give each plan of one test a name: assert_plan(df, 'name').")
        self.checked.add(path)

        # A snapshot shows a path from the working directory if it can.
        planned = plan_snapshot(df)
        for shown in [str(self.tmp_path), f"./{os.path.relpath(self.tmp_path)}"]:
            planned = planned.replace(shown, "tmp_path")
        kept = path.read_text("utf-8-sig") if path.exists() else ""
        if kept.splitlines() == planned.splitlines():
            return
        if self.updates:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(planned, "utf-8")
            return
        lines = difflib.unified_diff(
            kept.splitlines(), planned.splitlines(), str(path), "planned", lineterm=""
        )
        problem = "has changed" if kept else "is missing"
        advice = "To accept it, run pytest --update-plans."
        pytest.fail("\n".join([f"The plan {problem}. {advice}", *lines]))
