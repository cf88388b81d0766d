def test_lost_orders(spark, assert_plan):
    orders = spark.createDataFrame([("tea",), ("tea",), ("jam",)], "item string")
    lost = orders.exceptAll(orders.distinct())
    assert lost.collect() == [("tea",)]
    assert_plan(lost)
