"""PySpark on catalyst-rs, with no JVM.

PySpark takes a second to import, and pytest loads this package in every run. So it is
imported only by the functions that need it.
"""

from catalyst_sql._server import start
from catalyst_sql._snapshot import plan_snapshot

__all__ = ["plan_snapshot", "start"]
