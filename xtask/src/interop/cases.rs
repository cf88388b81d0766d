//! Which rows are written in which formats.

/// Hive's types do not include these.
const NOT_IN_HIVE: &str = "clock months span";
/// Nor can its text hold a line break or a separator, unless those are escaped.
const NOT_IN_HIVE_TEXT: &str = "clock months span marks";
const NESTED: &str = "list lookup numbered record deep grid";
/// As `spark-sql` has it. Spark would otherwise write `[74 65 61]`, which it does not read back.
const BINARY_AS_TEXT: &[&str] = &["spark.sql.binaryOutputStyle=UTF-8"];

const ESCAPED: &str = r"ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('field.delim' = ',', 'escape.delim' = '\\', 'serialization.escape.crlf' = 'true')";
const OPEN_CSV: &str = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";

/// How files are written and read.
#[derive(Clone)]
pub enum Storage {
    /// A data source, with its options, each after a comma.
    Source(&'static str, String),
    /// A Hive table's clauses.
    Hive(&'static str),
}

/// Which of the view's columns are written.
#[derive(Clone, Copy)]
pub enum Columns {
    AllBut(&'static str),
    Only(&'static str),
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub storage: Storage,
    /// One of `tests/formats/samples.sql`.
    pub view: &'static str,
    pub columns: Columns,
    /// Whether the reader is left to find the columns.
    pub is_inferred: bool,
    /// What both writers are told.
    pub settings: Vec<String>,
    /// What only Spark's is, to make it write as older programs did.
    pub spark_settings: &'static [&'static str],
}

impl Case {
    fn source(name: &str, source: &'static str, options: &str) -> Case {
        Case {
            storage: Storage::Source(source, options.into()),
            is_inferred: ["parquet", "orc", "avro"].contains(&source),
            ..Case::hive(name, "").without("")
        }
    }

    fn hive(name: &str, clauses: &'static str) -> Case {
        Case {
            name: name.into(),
            storage: Storage::Hive(clauses),
            view: "",
            columns: Columns::AllBut(NOT_IN_HIVE),
            is_inferred: false,
            settings: Vec::new(),
            spark_settings: &[],
        }
    }

    fn without(self, names: &'static str) -> Case {
        Case { columns: Columns::AllBut(names), ..self }
    }

    fn only(self, names: &'static str) -> Case {
        Case { columns: Columns::Only(names), ..self }
    }

    fn inferred(self) -> Case {
        Case { is_inferred: true, ..self }
    }

    fn in_spark(self, spark_settings: &'static [&'static str]) -> Case {
        Case { spark_settings, ..self }
    }

    fn of(self, view: &'static str) -> Case {
        Case { name: format!("{}_{view}", self.name), view, ..self }
    }

    /// Whether its files are small, and read the same on any machine. Hive's Avro has times before 1900 in a zone that
    /// it does not name.
    pub fn is_fixture(&self) -> bool {
        self.view != "many" && self.name != "hive_avro_distant"
    }

    /// The format, if another library than Spark's is to read it too. Python's dates do not reach far enough for all.
    pub fn second_reader(&self) -> Option<&str> {
        let format = self.name.split('_').find(|word| ["parquet", "orc", "avro"].contains(word));
        format.filter(|_| self.view != "distant")
    }
}

pub fn all() -> Vec<Case> {
    let in_each = |case: Case| ["edges", "many", "distant"].map(|view| case.clone().of(view));
    let cases = formats().into_iter().flat_map(in_each).chain(variations().map(|case| case.of("edges")));
    // Spark takes the Julian dates of Hive's Parquet files for Gregorian ones, so it has no rows to go by.
    let cases = cases.filter(|case| case.name != "hive_parquet_distant");
    cases.chain(codecs().into_iter().map(|case| case.of("repeats"))).collect()
}

fn formats() -> [Case; 12] {
    [
        Case::source("parquet", "parquet", ""),
        Case::source("orc", "orc", ""),
        Case::source("avro", "avro", "").without("numbered"),
        Case::source("json", "json", "").without("numbered"),
        Case::source("csv", "csv", ", header 'true', multiLine 'true'")
            .without(NESTED)
            .in_spark(BINARY_AS_TEXT),
        Case::hive("hive_text", "STORED AS TEXTFILE").without(NOT_IN_HIVE_TEXT),
        Case::hive("hive_sequence", "STORED AS SEQUENCEFILE").without(NOT_IN_HIVE_TEXT),
        Case::hive("hive_avro", "STORED AS AVRO").without("clock months span numbered"),
        // Spark would otherwise use its own writers, and not Hive's.
        Case::hive("hive_parquet", "STORED AS PARQUET")
            .without("clock months span list lookup numbered deep grid")
            .in_spark(&["spark.sql.hive.convertMetastoreParquet=false"]),
        Case::hive("hive_orc", "STORED AS ORC").in_spark(&["spark.sql.hive.convertMetastoreOrc=false"]),
        Case::source("parquet_of_spark_2", "parquet", "").in_spark(&[
            "spark.sql.parquet.writeLegacyFormat=true",
            "spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY",
            "spark.sql.parquet.int96RebaseModeInWrite=LEGACY",
        ]),
        Case::source("parquet_version_2", "parquet", "").in_spark(&[
            "parquet.writer.version=PARQUET_2_0",
            "spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
        ]),
    ]
}

fn variations() -> [Case; 8] {
    let spelled = ", sep ';', escape '\"', quoteAll 'true', nullValue 'NA', encoding 'UTF-16', multiLine 'true', \
                   dateFormat 'dd.MM.yyyy', timestampFormat 'dd.MM.yyyy HH:mm:ss.SSSSSS'";
    [
        Case::hive("hive_escaped", ESCAPED),
        Case::hive("hive_open_csv", OPEN_CSV).only("words"),
        Case::hive("converted_parquet", "STORED AS PARQUET"),
        Case::hive("converted_orc", "STORED AS ORC"),
        Case::source("csv_spelled", "csv", spelled).without(NESTED).in_spark(BINARY_AS_TEXT),
        Case::source("csv_inferred", "csv", ", header 'true', inferSchema 'true'")
            .only("id flag small large twofold price words day moment")
            .inferred(),
        Case::source("json_inferred", "json", "").inferred(),
        Case::source("text", "text", "").only("words").inferred(),
    ]
}

fn codecs() -> Vec<Case> {
    let mut cases = Vec::new();
    for (source, codecs) in [
        // For zstd in text, Spark needs Hadoop's native library.
        ("csv", "gzip bzip2 deflate snappy lz4"),
        ("json", "gzip"),
        ("parquet", "gzip zstd lz4 lz4_raw"),
        ("orc", "zlib snappy lz4"),
        ("avro", "deflate bzip2 zstandard"),
    ] {
        let case =
            |codec| Case::source(&format!("{source}_{codec}"), source, &format!(", compression '{codec}'"));
        cases.extend(codecs.split(' ').map(case));
    }
    for (name, clauses, codec, unit) in [
        ("hive_text_gzip", "STORED AS TEXTFILE", "Gzip", "BLOCK"),
        ("hive_text_snappy", "STORED AS TEXTFILE", "Snappy", "BLOCK"),
        ("hive_sequence_deflate", "STORED AS SEQUENCEFILE", "Default", "RECORD"),
        ("hive_sequence_gzip", "STORED AS SEQUENCEFILE", "Gzip", "BLOCK"),
        ("hive_sequence_bzip2", "STORED AS SEQUENCEFILE", "BZip2", "BLOCK"),
        ("hive_sequence_snappy", "STORED AS SEQUENCEFILE", "Snappy", "BLOCK"),
    ] {
        let settings = vec![
            "hive.exec.compress.output=true".into(),
            format!(
                "mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.{codec}Codec"
            ),
            format!("mapreduce.output.fileoutputformat.compress.type={unit}"),
        ];
        cases.push(Case { settings, ..Case::hive(name, clauses) });
    }
    cases
}
