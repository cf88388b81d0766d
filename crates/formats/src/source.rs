//! Finds the format that `USING name` means.

use std::sync::Arc;

use catalyst_records::Options;
use catalyst_types::settings::is_for_file_systems;
use catalyst_types::{Error, Result, SqlConf, bail};

use crate::{FileFormat, avro::Avro, csv::Csv, json::Json, orc::Orc, parquet::Parquet, text::Text};

/// Options of every file source that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 12] = [
    ("archivePathFilter", None),
    ("basePath", None),
    ("ignoreCorruptFiles", Some("false")),
    ("ignoredPathSegmentRegex", None),
    ("ignoreInvalidPartitionPaths", Some("false")),
    ("ignoreMissingFiles", Some("false")),
    ("maxRecordsPerFile", Some("0")),
    ("modifiedAfter", None),
    ("modifiedBefore", None),
    ("pathGlobFilter", None),
    ("paths", None),
    ("recursiveFileLookup", Some("false")),
];

/// The data source called `name`. Letter case does not matter in the name or in the keys of `options`. As in
/// Spark, options that the source has never heard of are ignored.
pub fn data_source(
    name: &str,
    options: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    conf: &SqlConf,
) -> Result<Arc<dyn FileFormat>> {
    let (options, lower) = (Options::new(options), name.to_lowercase());
    let short =
        ["org.apache.spark.sql.execution.datasources.", "org.apache.spark.sql.", "com.databricks.spark."]
            .iter()
            .find_map(|package| lower.strip_prefix(package)?.split('.').next());
    let format: Arc<dyn FileFormat> = match short.unwrap_or(&lower) {
        "parquet" => Arc::new(Parquet::new(&options, conf)?),
        "orc" => Arc::new(Orc::new(&options, conf)?),
        "avro" => Arc::new(Avro::new(&options, conf)?),
        "csv" => Arc::new(Csv::new(&options, conf)?),
        "json" => Arc::new(Json::new(&options, conf)?),
        "text" => Arc::new(Text::new(&options, conf)?),
        "xml" | "jdbc" | "binaryfile" | "hive" | "image" | "libsvm" | "noop" => {
            return Err(Error::not_implemented(format!("the {name} data source")));
        }
        _ => bail!(
            "DATA_SOURCE_NOT_FOUND",
            "There is no data source called {name}. Try parquet, orc, avro, csv, json or text."
        ),
    };
    options.refuse(&UNBUILT)?;
    // Spark hands these to the file system, so ignoring one could send data to another server.
    if let Some(key) = options.keys().filter(|key| is_for_file_systems(key)).min() {
        return Err(Error::not_implemented(format!("{key} as an option (give it with SET or --conf)")));
    }
    Ok(format)
}
