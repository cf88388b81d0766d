"""Reads Spark's files and this engine's with libraries that are neither's.

`cargo xtask interop` runs this in the directory that has `spark/` and `ours/`. The
argument is a JSON list of cases, each a name and a format or null. `differences.json`
gets, for each, what is wrong or null.
"""

import json
import sys
from datetime import datetime
from pathlib import Path

# These are installed only for this check, so the type checker may not find them.
import fastavro  # type: ignore[import-not-found, unused-ignore]
import pyarrow  # type: ignore[import-not-found, import-untyped, unused-ignore]
from pyarrow import orc, parquet


def rows_of(file: Path, format_name: str) -> list[object]:
    if format_name == "avro":
        with file.open("rb") as stream:
            return list(fastavro.reader(stream))
    reader = parquet.ParquetFile if format_name == "parquet" else orc.ORCFile
    return list(reader(file).read().to_pylist())


def spell(value: object) -> str:
    """An INT96 timestamp is in UTC as the others are, but does not say so."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat()
    return repr(value)


def lines_in(directory: Path, format_name: str) -> list[str]:
    files = sorted(directory.glob("part-*"))
    rows = [row for file in files for row in rows_of(file, format_name)]
    return [json.dumps(row, default=spell) for row in rows]


def difference(case: str, format_name: str) -> str | None:
    library = "fastavro" if format_name == "avro" else "pyarrow"
    try:
        expected = lines_in(Path("spark", case), format_name)
        found = lines_in(Path("ours", case), format_name)
    except (pyarrow.ArrowException, OSError, ValueError, EOFError) as error:
        return f"{library} fails: {error}"
    if not found or len(found) != len(expected):
        return f"{library} reads {len(found)} rows of ours, {len(expected)} of Spark's"
    for ours, sparks in zip(found, expected, strict=True):
        if ours != sparks:
            return f"{library} reads {ours}, not {sparks}"
    return None


def main() -> None:
    cases = json.loads(sys.argv[1])
    found = [kind and difference(case, kind) for case, kind in cases]
    Path("differences.json").write_text(json.dumps(found), encoding="utf-8")


if __name__ == "__main__":
    main()
