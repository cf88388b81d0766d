"""What DataFrames give. With --remote, the same tests run on another server, such as Spark."""

import datetime as dt
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd  # type: ignore[import-untyped]
import pytest
from pyspark import errors
from pyspark.sql import DataFrame, Row, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.testing import assertDataFrameEqual


def rows(df: DataFrame) -> list[tuple[Any, ...]]:
    return sorted(map(tuple, df.collect()), key=repr)


@pytest.fixture
def staff(spark: SparkSession) -> DataFrame:
    people = [(1, "Ada", None), (2, "Bo", 1), (3, "Cy", 1), (3, "Cy", 1)]
    return spark.createDataFrame(people, "id int, name string, boss int")


def test_except_all_counts_copies(staff: DataFrame) -> None:
    cy = staff.where("id = 3").limit(1)
    assert staff.exceptAll(cy).count() == 3
    assert staff.intersectAll(staff.union(cy)).count() == 4
    left = staff.dropDuplicates(["id"]).exceptAll(cy)
    assert rows(left) == [(1, "Ada", None), (2, "Bo", 1)]
    assert left.count() == 2


def test_each_side_of_a_self_join_keeps_its_columns(
    spark: SparkSession, staff: DataFrame
) -> None:
    staff.createOrReplaceTempView("staff")
    for df in [
        staff,
        spark.table("staff"),
        spark.sql("WITH s AS (TABLE staff) TABLE s"),
    ]:
        bosses = df.where(df.boss.isNull())
        pairs = df.join(bosses, df.boss == bosses.id)
        assert [row[1::3] for row in rows(pairs)] == [
            ("Bo", "Ada"),
            ("Cy", "Ada"),
            ("Cy", "Ada"),
        ]
        assert rows(pairs.select(bosses.name)) == [("Ada",)] * 3
        a, b = df.alias("a"), df.alias("b")
        assert rows(a.join(b, a.id == b.boss, "anti").select(a.id)) == [
            (2,),
            (3,),
            (3,),
        ]
        assert df.join(df, "id").count() == 6
        with pytest.raises(errors.AnalysisException, match="AMBIGUOUS_COLUMN_REF"):
            df.join(df, df.id == df.boss).collect()


def test_a_column_is_found_through_other_steps(
    spark: SparkSession, staff: DataFrame
) -> None:
    ids = spark.range(3, 5)
    outer = staff.join(ids, "id", "outer")
    assert rows(outer.where(ids.id.isNull()).select(staff.id)) == [(1,), (2,)]
    assert rows(staff.select("name").where(staff.id == 2)) == [("Bo",)]
    one = staff.alias("s").dropDuplicates(["id"]).where(staff.name == "Cy")
    assert rows(one.select("s.name", staff["*"])) == [("Cy", 3, "Cy", 1)]
    for stale in [staff.select("name"), staff.withColumn("id", F.lit(0))]:
        with pytest.raises(errors.AnalysisException, match="DATAFRAME_COLUMN"):
            stale.select(staff.id).collect()


def test_subqueries_see_the_query_around_them(staff: DataFrame) -> None:
    reports = staff.alias("r").where(F.col("r.boss") == F.col("s.id").outer())
    assert rows(staff.alias("s").where(reports.exists()).select("name")) == [("Ada",)]
    counted = staff.alias("s").select("id", reports.select(F.count("*")).scalar())
    assert rows(counted) == [(1, 3), (2, 0), (3, 0), (3, 0)]


def test_values_come_back_as_they_were_sent(spark: SparkSession) -> None:
    moment = dt.datetime(2024, 2, 29, 1, 2, 3, 4)
    row = Row(
        text="é\0", money=Decimal("1.50"), day=moment.date(), at=moment, raw=b"\xff",
        span=dt.timedelta(1, 2), nested=[Row(m={"k": [1, None]}), None],
    )  # fmt: skip
    df = spark.createDataFrame([row])
    assert df.collect() == [row]
    assert spark.createDataFrame(df.toArrow()).collect() == [row]
    frame = pd.DataFrame({"n": [1, 2], "x": [0.5, None], "s": ["a", None]})
    assert frame.equals(spark.createDataFrame(frame).toPandas())
    assert pd.DataFrame(df.limit(0).toPandas()).shape == (0, 7)
    types = df.select(F.lit(Decimal("1.25")), F.lit(Decimal("123456789012.5"))).dtypes
    assert [name for _, name in types] == ["decimal(10,2)", "decimal(13,1)"]


def test_parameters_stay_values(spark: SparkSession, staff: DataFrame) -> None:
    text = "'); DROP TABLE t; -- \\ ${env:HOME}"
    assert rows(spark.sql("SELECT :a, :b[1]", {"a": text, "b": [1, 2]})) == [(text, 2)]
    query = spark.sql("SELECT name FROM {df} WHERE id = ?", [2], df=staff)
    assert rows(query) == rows(query.union(query).distinct()) == [("Bo",)]


def test_fields_are_edited_at_any_depth(spark: SparkSession) -> None:
    df = spark.createDataFrame(
        [((1, (2,)),), (None,)], "s struct<a:int, t:struct<b:int>>"
    )
    edited = df.s.withField("t.c", F.lit("x")).dropFields("a", "t.b")
    assert df.select(edited).collect() == [((("x",),),), (None,)]


def test_union_by_name_reaches_into_structs(spark: SparkSession) -> None:
    left = spark.sql("SELECT 1 n, array(named_struct('a', 1, 'b', 2)) s")
    right = spark.sql("SELECT array(named_struct('b', 3, 'c', 4)) s")
    assert rows(left.unionByName(right, allowMissingColumns=True)) == [
        (1, [(1, 2, None)]),
        (None, [(None, 3, 4)]),
    ]


def test_reshaping_windows_and_gaps(spark: SparkSession, staff: DataFrame) -> None:
    wide = staff.groupBy("id").pivot("boss").agg(F.sum("id"))
    assert wide.columns == ["id", "null", "1"]
    assert rows(wide.fillna(0)) == [(1, 1, 0), (2, 0, 2), (3, 0, 6)]
    window = Window.partitionBy("boss").orderBy("id").rowsBetween(-1, 0)
    sums = staff.select(F.sum("id").over(window).alias("n"))
    assertDataFrameEqual(sums, [Row(n=n) for n in [1, 2, 5, 6]])
    assert spark.range(7, 9).zipWithIndex().collect() == [(7, 0), (8, 1)]
    first, second = spark.range(200).randomSplit([1.0, 3.0], 7)
    assert rows(first.union(second)) == rows(spark.range(200))
    drawn = spark.range(5).selectExpr("rand()").cache()
    assert rows(drawn) == rows(drawn)


def test_save_modes(spark: SparkSession, staff: DataFrame, tmp_path: Path) -> None:
    path = str(tmp_path / "staff")
    staff.write.partitionBy("name").parquet(path)
    with pytest.raises(errors.AnalysisException, match="PATH_ALREADY_EXISTS"):
        staff.write.parquet(path)
    staff.write.partitionBy("name").parquet(path, mode="append")
    staff.write.parquet(path, mode="ignore")
    assert spark.read.parquet(path).where("name = 'Cy'").count() == 4

    staff.write.saveAsTable("saved")
    staff.select("boss", "name", "id").write.saveAsTable("saved", mode="append")
    assert rows(spark.table("saved")) == rows(staff.union(staff))
    spark.range(2).write.saveAsTable("saved", mode="overwrite")
    assert [column.name for column in spark.catalog.listColumns("saved")] == ["id"]
    stored = [table for table in spark.catalog.listTables() if not table.isTemporary]
    assert [(table.name, table.tableType) for table in stored] == [("saved", "MANAGED")]
    spark.sql("DROP TABLE saved")
    assert not spark.catalog.tableExists("saved")


@pytest.mark.parametrize(
    ("sql", "kind", "condition"),
    [
        ("SELECT FROM WHERE )", errors.ParseException, "PARSE_SYNTAX_ERROR"),
        ("TABLE nowhere", errors.AnalysisException, "TABLE_OR_VIEW_NOT_FOUND"),
        ("SELECT 1 / id FROM range(1)", errors.ArithmeticException, "DIVIDE_BY_ZERO"),
        ("SELECT int('x')", errors.NumberFormatException, "CAST_INVALID_INPUT"),
        ("SELECT date('x')", errors.DateTimeException, "CAST_INVALID_INPUT"),
        ("SELECT boolean('x')", errors.SparkRuntimeException, "CAST_INVALID_INPUT"),
        ("SELECT array(1)[5]", errors.ArrayIndexOutOfBoundsException, "INVALID_ARRAY_INDEX"),
        ("SELECT raise_error('é')", errors.SparkRuntimeException, "USER_RAISED_EXCEPTION"),
    ],
)  # fmt: skip
def test_errors_have_their_classes(
    spark: SparkSession, sql: str, kind: type[errors.PySparkException], condition: str
) -> None:
    with pytest.raises(kind) as raised:
        spark.sql(sql).collect()
    assert raised.value.getCondition() == condition
