"""Runs the examples in the installed PySpark's docstrings against a private server.

A docstring passes if all of its examples do, under PySpark's own doctest options.
"""

import argparse
import doctest
import importlib
import os
import sys
import tempfile
import warnings

import catalyst_sql

MODULES = ["dataframe", "column", "functions.builtin", "group", "window", "readwriter"]
FLAGS = (
    doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only these, such as fillna")
    parser.add_argument("--require", type=float, default=0, metavar="PERCENT")
    parser.add_argument("--verbose", action="store_true", help="show each failure")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    flags = FLAGS | doctest.REPORT_ONLY_FIRST_FAILURE
    runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
    report = sys.stdout.write if options.verbose else len

    passed, total = 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        with catalyst_sql.start() as spark:
            for name in MODULES:
                module = importlib.import_module(f"pyspark.sql.{name}")
                tests = [
                    test
                    for test in doctest.DocTestFinder().find(
                        module, extraglobs={"spark": spark}
                    )
                    if any(doctest.SKIP not in each.options for each in test.examples)
                    and test.name.split(".")[-1]
                    in (options.names or test.name.split("."))
                ]
                failed = [
                    test.name for test in tests if runner.run(test, out=report)[0]
                ]
                print(f"{name}: {len(tests) - len(failed)} of {len(tests)}. Failed:")
                print(" ", *(name.split(".")[-1] for name in failed))
                passed, total = passed + len(tests) - len(failed), total + len(tests)

    percent = 100 * passed / max(total, 1)
    print(f"{passed} of {total} docstrings pass: {percent:.1f}%")
    return int(percent < options.require)


if __name__ == "__main__":
    sys.exit(main())
