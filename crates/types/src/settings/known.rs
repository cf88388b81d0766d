//! The settings that take effect.

use std::marker::PhantomData;

use super::Setting;
use super::values::*;
use crate::TimeZone;
use crate::text::BinaryStyle;

/// A [`Setting`] of any type.
pub(super) struct Known {
    pub key: &'static str,
    pub default: fn() -> String,
    pub accepts: fn(&str) -> bool,
    pub expected: &'static str,
}

macro_rules! settings {
    ($($(#[$doc:meta])+ $name:ident: $value:ty = $key:literal, $default:expr;)+) => {
        $(
            $(#[$doc])+
            pub const $name: Setting<$value> = Setting { key: $key, default: || $default.to_string(), value: PhantomData };
        )+

        pub(super) static KNOWN: &[Known] = &[$(Known {
            key: $key,
            default: $name.default,
            accepts: |text| <$value as SettingValue>::parse(text).is_some(),
            expected: <$value as SettingValue>::EXPECTED,
        }),+];
    };
}

settings! {
    /// Whether overflow, division by zero and bad casts are errors.
    ANSI_ENABLED: bool = "spark.sql.ansi.enabled", "true";
    /// The zone that timestamps are read and shown in.
    SESSION_TIME_ZONE: TimeZone = "spark.sql.session.timeZone", TimeZone::system();
    /// Where tables are kept. It is fixed when the session starts.
    WAREHOUSE_DIR: String = "spark.sql.warehouse.dir", "spark-warehouse";
    /// How much memory a query may hold before it spills to disk.
    MEMORY_LIMIT: MemoryLimit = "catalyst.memory.limit", "auto";
    /// Where a query spills, if not to the system's temporary directory. Of a list, the first is used.
    LOCAL_DIR: String = "spark.local.dir", "";
    /// The format of a table that is created without `USING`.
    DEFAULT_DATA_SOURCE: String = "spark.sql.sources.default", "parquet";
    /// Which casts an `INSERT` adds by itself.
    STORE_ASSIGNMENT_POLICY: StorePolicy = "spark.sql.storeAssignmentPolicy", "ANSI";
    /// Which partitions an `INSERT OVERWRITE` replaces.
    PARTITION_OVERWRITE_MODE: PartitionOverwriteMode = "spark.sql.sources.partitionOverwriteMode", "STATIC";
    /// Whether the partition columns that are found in a directory's names get types other than `STRING`.
    PARTITION_TYPE_INFERENCE: bool = "spark.sql.sources.partitionColumnTypeInference.enabled", "true";
    /// Whether an insert into a Hive table must give a value to its first partition column.
    HIVE_DYNAMIC_PARTITION_MODE: HiveDynamicPartitionMode = "hive.exec.dynamic.partition.mode", "strict";
    /// Whether a view can say `WITH SCHEMA`. If not, every view is bound to its types.
    VIEW_SCHEMA_BINDING: bool = "spark.sql.legacy.viewSchemaBindingMode", "true";
    /// Whether a view that does not say otherwise casts to its types, rather than being bound to them.
    VIEW_SCHEMA_COMPENSATION: bool = "spark.sql.legacy.viewSchemaCompensation", "true";

    /// Whether `"text"` is a name rather than a string, in ANSI mode.
    DOUBLE_QUOTED_IDENTIFIERS: bool = "spark.sql.ansi.doubleQuotedIdentifiers", "false";
    /// Whether a string literal is taken as it is written, with its backslashes.
    ESCAPED_STRING_LITERALS: bool = "spark.sql.parser.escapedStringLiterals", "false";
    /// Whether `'a''b'` is two strings that are joined, rather than one with a quote in it.
    CONSECUTIVE_STRING_LITERALS: bool = "spark.sql.legacy.consecutiveStringLiterals.enabled", "false";
    /// Whether `!` can stand for `NOT` in the middle of a predicate, as in `a ! IN (1)`.
    BANG_EQUALS_NOT: bool = "spark.sql.legacy.bangEqualsNot", "false";
    /// Whether `INTERSECT` binds no tighter than `UNION` and `EXCEPT`.
    LEGACY_SETOPS_PRECEDENCE: bool = "spark.sql.legacy.setopsPrecedence.enabled", "false";
    /// Whether `${name}` in a statement is replaced before parsing.
    VARIABLE_SUBSTITUTE: bool = "spark.sql.variable.substitute", "true";
    /// Whether a number in `GROUP BY` is a position in the select list.
    GROUP_BY_ORDINAL: bool = "spark.sql.groupByOrdinal", "true";
    /// Whether a number in `ORDER BY` is a position in the select list.
    ORDER_BY_ORDINAL: bool = "spark.sql.orderByOrdinal", "true";
    /// Whether a position in `ORDER BY` is counted before other keys have added their columns to the select list.
    ORDINALS_FIRST_IN_SORT: bool = "spark.sql.prioritizeOrdinalResolutionInSort.enabled", "true";
    /// Whether `HAVING` with no `GROUP BY` is a `WHERE`.
    LEGACY_HAVING_AS_WHERE: bool = "spark.sql.legacy.parser.havingWithoutGroupByAsWhere", "false";
    /// Whether `GROUP BY` can name an alias from the select list.
    GROUP_BY_ALIASES: bool = "spark.sql.groupByAliases", "true";
    /// Whether a name in backticks in a select list is a regular expression for the names of columns.
    QUOTED_REGEX_COLUMN_NAMES: bool = "spark.sql.parser.quotedRegexColumnNames", "false";
    /// Which definition a name means if nested `WITH` clauses both define it.
    CTE_PRECEDENCE: CtePrecedence = "spark.sql.legacy.ctePrecedencePolicy", "CORRECTED";

    /// Optimizer rules to skip, separated by commas.
    OPTIMIZER_EXCLUDED_RULES: String = "spark.sql.optimizer.excludedRules", "";
    /// How many passes the optimizer's batches may take.
    OPTIMIZER_MAX_ITERATIONS: usize = "spark.sql.optimizer.maxIterations", "100";
    /// Whether `from_json` leaves out the fields that nothing reads.
    JSON_EXPRESSION_OPTIMIZATION: bool = "spark.sql.optimizer.enableJsonExpressionOptimization", "true";
    /// Whether a correlated `EXISTS` or `IN` loses the row that an aggregate gives for no input, as it once did.
    LEGACY_EXISTS_COUNT_BUG: bool =
        "spark.sql.optimizer.decorrelateExistsSubqueryLegacyIncorrectCountHandling.enabled", "false";
    /// Whether a correlated scalar subquery counts 0 for no rows even with a `GROUP BY`, as it once did.
    LEGACY_SCALAR_COUNT_BUG: bool =
        "spark.sql.optimizer.decorrelateSubqueryLegacyIncorrectCountHandling.enabled", "false";
    /// Whether `NULL IN (subquery)` is NULL even if the subquery has no rows. If unset, it is outside ANSI mode.
    LEGACY_NULL_IN_EMPTY_LIST: Option<bool> = "spark.sql.legacy.nullInEmptyListBehavior", "<undefined>";
    /// Whether a correlated scalar subquery that may have several rows is run and checked, rather than refused.
    SCALAR_SUBQUERY_USE_SINGLE_JOIN: bool = "spark.sql.optimizer.scalarSubqueryUseSingleJoin", "true";
    /// Whether each group of a correlated scalar subquery repeats the outer row, as it once did.
    LEGACY_SCALAR_SUBQUERY_GROUPS: bool =
        "spark.sql.legacy.scalarSubqueryAllowGroupByNonEqualityCorrelatedPredicate", "false";
    /// Whether a join may pair all rows with all without being written `CROSS JOIN`.
    CROSS_JOINS_ENABLED: bool = "spark.sql.crossJoin.enabled", "true";
    /// Whether `NOT IN` has a hash join of its own.
    NULL_AWARE_ANTI_JOIN: bool = "spark.sql.optimizeNullAwareAntiJoin", "true";
    /// The estimated size up to which a side of a join is broadcast.
    AUTO_BROADCAST_JOIN_THRESHOLD: Bytes = "spark.sql.autoBroadcastJoinThreshold", "10485760b";
    /// How many partitions a planned shuffle has.
    SHUFFLE_PARTITIONS: usize = "spark.sql.shuffle.partitions", "200";
    /// How many partitions `range()` and inline tables have.
    LEAF_NODE_PARALLELISM: usize =
        "spark.sql.leafNodeDefaultParallelism", std::thread::available_parallelism().map_or(1, usize::from);
    /// Whether stages are compiled to vector kernels. If not, every expression runs in the interpreter.
    WHOLE_STAGE_CODEGEN: bool = "spark.sql.codegen.wholeStage", "true";
    /// Whether identical exchanges in a plan are computed once.
    EXCHANGE_REUSE: bool = "spark.sql.exchange.reuse", "true";
    /// How many rounds a recursive CTE may take, or -1 for any number.
    CTE_RECURSION_LEVEL_LIMIT: i32 = "spark.sql.cteRecursionLevelLimit", "100";
    /// The number of rows at which a recursive CTE with no `LIMIT` fails, or -1 for none.
    CTE_RECURSION_ROW_LIMIT: i32 = "spark.sql.cteRecursionRowLimit", "1000000";
    /// Where a scan's details are cut off in a plan.
    MAX_METADATA_STRING_LENGTH: usize = "spark.sql.maxMetadataStringLength", "100";
    /// How many items of a list a plan shows.
    MAX_TO_STRING_FIELDS: usize = "spark.sql.debug.maxToStringFields", "25";

    /// How many bytes of a file one task reads.
    FILES_MAX_PARTITION_BYTES: Bytes = "spark.sql.files.maxPartitionBytes", "134217728b";
    /// Whether a row group is skipped if the bounds in its footer rule out every row. Plans are the same either way.
    PARQUET_FILTER_PUSHDOWN: bool = "spark.sql.parquet.filterPushdown", "true";
    /// How Parquet files are compressed.
    PARQUET_COMPRESSION: String = "spark.sql.parquet.compression.codec", "snappy";
    /// Whether the columns of Parquet files are those of all of them, rather than of the first.
    PARQUET_MERGE_SCHEMA: bool = "spark.sql.parquet.mergeSchema", "false";
    /// The calendar of the Parquet files that Spark did not write.
    PARQUET_REBASE_MODE: RebaseMode = "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED";
    /// The same, for their 96-bit timestamps.
    PARQUET_INT96_REBASE_MODE: RebaseMode = "spark.sql.parquet.int96RebaseModeInRead", "CORRECTED";
    /// How ORC files are compressed.
    ORC_COMPRESSION: String = "spark.sql.orc.compression.codec", "zstd";
    /// Whether the columns of ORC files are those of all of them, rather than of the first.
    ORC_MERGE_SCHEMA: bool = "spark.sql.orc.mergeSchema", "false";
    /// How Avro files are compressed.
    AVRO_COMPRESSION: String = "spark.sql.avro.compression.codec", "snappy";
    /// The calendar of the Avro files that Spark did not write.
    AVRO_REBASE_MODE: RebaseMode = "spark.sql.avro.datetimeRebaseModeInRead", "CORRECTED";
    /// Whether Hive text files are compressed.
    HIVE_COMPRESS_OUTPUT: bool = "hive.exec.compress.output", "false";
    /// The Hadoop codec class that compresses them.
    HADOOP_OUTPUT_CODEC: String =
        "mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress.DefaultCodec";
    /// Whether Hive text may hold values that cannot be read back, as Hive's own writer allows.
    HIVE_LOSSY_TEXT: bool = "catalyst.hive.lossyText", "false";
    /// How binary values are shown in results.
    BINARY_OUTPUT_STYLE: Option<BinaryStyle> = "spark.sql.binaryOutputStyle", "<undefined>";
    /// The plans that a snapshot holds, separated by commas.
    SNAPSHOT_PHASES: String = "catalyst.snapshot.phases", "physical";
    /// Whether `catalyst sql` prints column names above piped rows.
    CLI_PRINT_HEADER: bool = "spark.sql.cli.print.header", "false";
}
