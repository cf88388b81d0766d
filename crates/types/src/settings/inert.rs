//! The settings that are accepted although nothing reads them, because they cannot change a result.

/// Keys under these prefixes mean something to Spark SQL, Hive or Hadoop, so an unknown one is refused.
const RESERVED: &[&str] = &[
    "avro.",
    "catalyst.",
    "fs.",
    "hive.",
    "mapred.",
    "mapreduce.",
    "orc.",
    "parquet.",
    "spark.hive.",
    "spark.redaction.",
    "spark.sql.",
    "spark.ssl.",
    "textinputformat.",
];

/// Keys that start like this only tune a cluster, or an implementation that this engine does not have.
const TUNING: &[&str] = &[
    "hive.auto.convert.",
    "hive.exec.max.",
    "hive.exec.parallel",
    "hive.exec.reducers.",
    "hive.execution.engine",
    "hive.merge.",
    "hive.tez.",
    "hive.vectorized.",
    "mapred.job.",
    "mapreduce.job.",
    "mapreduce.map.",
    "mapreduce.output.fileoutputformat.compress.type",
    "mapreduce.reduce.",
    "spark.sql.adaptive.",
    "spark.sql.analyzer.maxIterations",
    "spark.sql.broadcastTimeout",
    "spark.sql.codegen.",
    "spark.sql.cteRecursionAnchorRowsLimitToConvertToLocalRelation",
    "spark.sql.execution.arrow.",
    "spark.sql.files.minPartitionNum",
    "spark.sql.files.openCostInBytes",
    "spark.sql.inMemoryColumnarStorage.",
    "spark.sql.optimizer.decorrelateExistsIn.enabled",
    "spark.sql.optimizer.optimizeOneRowRelationSubquery",
    "spark.sql.parquet.columnarReaderBatchSize",
    "spark.sql.planChangeLog.",
    "spark.sql.shuffle.",
    "spark.sql.ui.",
];

/// Keys that start like this are read by PySpark, which asks the server for them.
const FOR_CLIENTS: &[&str] = &[
    "spark.sql.connect.",
    "spark.sql.execution.pandas.",
    "spark.sql.execution.pyspark.",
    "spark.sql.pyspark.",
    "spark.sql.repl.",
];

/// Settings of which only one value is built.
const FIXED: &[(&str, &str)] = &[
    ("hive.default.fileformat", "textfile"),
    ("hive.exec.dynamic.partition", "true"),
    ("spark.authenticate", "false"),
    ("spark.io.encryption.enabled", "false"),
    ("spark.sql.ansi.enforceReservedKeywords", "false"),
    ("spark.sql.caseSensitive", "false"),
    ("spark.sql.catalogImplementation", "hive"),
    ("spark.sql.cbo.enabled", "false"),
    ("spark.sql.constraintPropagation.enabled", "true"),
    ("spark.sql.files.ignoreCorruptFiles", "false"),
    ("spark.sql.files.ignoreMissingFiles", "false"),
    ("spark.sql.hive.convertMetastoreOrc", "true"),
    ("spark.sql.hive.convertMetastoreParquet", "true"),
    ("spark.sql.join.preferSortMergeJoin", "true"),
    ("spark.sql.legacy.allowParameterlessCount", "false"),
    ("spark.sql.legacy.charVarcharAsString", "false"),
    ("spark.sql.legacy.scalarSubqueryCountBugBehavior", "false"),
    ("spark.sql.legacy.timeParserPolicy", "corrected"),
    ("spark.sql.optimizer.decorrelateInnerQuery.enabled", "true"),
    ("spark.sql.optimizer.decorrelateJoinPredicate.enabled", "true"),
    ("spark.sql.optimizer.decorrelateLimit.enabled", "true"),
    ("spark.sql.optimizer.decorrelateOffset.enabled", "true"),
    ("spark.sql.optimizer.decorrelateSetOps.enabled", "true"),
    ("spark.sql.preserveCharVarcharTypeInfo", "false"),
    ("spark.sql.readSideCharPadding", "true"),
];

/// Whether setting `key`, which is not one that takes effect, to `value` leaves every result as it was.
pub(super) fn is_inert(key: &str, value: &str) -> bool {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| key.starts_with(prefix));
    match only_value(key) {
        Some(only) => only.eq_ignore_ascii_case(value.trim()),
        // The JVM's zone is the default of the session's.
        None if key.ends_with("JavaOptions") => !value.contains("user.timezone"),
        None => !starts_with_any(RESERVED) || starts_with_any(TUNING) || starts_with_any(FOR_CLIENTS),
    }
}

/// The one value that is built, of a setting that has only one.
pub(super) fn only_value(key: &str) -> Option<&'static str> {
    FIXED.iter().find(|(fixed, _)| *fixed == key).map(|(_, only)| *only)
}

/// The key that an older or longer spelling stands for.
pub(super) fn current_name(key: &str) -> &str {
    match key.strip_prefix("spark.hadoop.").or_else(|| key.strip_prefix("hiveconf:")).unwrap_or(key) {
        "mapred.output.compression.codec" => "mapreduce.output.fileoutputformat.compress.codec",
        "mapred.output.compression.type" => "mapreduce.output.fileoutputformat.compress.type",
        "mapred.reduce.tasks" => "spark.sql.shuffle.partitions",
        "hive.cli.print.header" => "spark.sql.cli.print.header",
        "spark.default.parallelism" => "spark.sql.leafNodeDefaultParallelism",
        "spark.hive.exec.compress.output" => "hive.exec.compress.output",
        current => current,
    }
}
