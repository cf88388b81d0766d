"""The plan of a DataFrame, as `catalyst snapshot` writes it."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def plan_snapshot(df: DataFrame) -> str:
    """The plan as text that changes only when the plan does.

    The setting ``catalyst.snapshot.phases`` says which plans it has.
    """
    from pyspark.sql.connect import proto
    from pyspark.sql.connect.client import SparkConnectClient
    from pyspark.sql.connect.dataframe import DataFrame as ConnectDataFrame
    from pyspark.sql.connect.plan import LogicalPlan

    query = cast(ConnectDataFrame, df)

    class Snapshot(LogicalPlan):
        def plan(self, session: SparkConnectClient) -> proto.Relation:
            relation = proto.Relation()
            relation.extension.type_url = "type.googleapis.com/catalyst.PlanSnapshot"
            relation.extension.value = query._plan.plan(session).SerializeToString()
            return relation

    return str(ConnectDataFrame(Snapshot(None), query.sparkSession).collect()[0][0])
