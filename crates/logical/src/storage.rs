//! How a table's files are stored.

use catalyst_types::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::Properties;

/// Where files are, and which classes Hive would read and write them with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    /// A path as it was written: nothing in it is escaped.
    pub location: Option<String>,
    /// The class that turns a row into a record, and back.
    pub serde: Option<String>,
    /// The class that splits a file into records.
    pub input_format: Option<String>,
    /// The class that writes records to a file.
    pub output_format: Option<String>,
    /// A serde's properties, or a data source's options.
    #[serde(rename = "storage_properties")]
    pub properties: Properties,
}

impl Storage {
    /// Whether `USING provider` asks for a Hive serde, rather than a data source.
    pub fn is_hive_provider(provider: &str) -> bool {
        provider.eq_ignore_ascii_case("hive")
    }

    /// Whether a data source stores each column apart, and names them all in a footer.
    pub fn is_columnar_provider(provider: &str) -> bool {
        matches!(provider, "parquet" | "orc")
    }

    /// The data source whose files are the same as this serde's, and which reads and writes them in its place.
    pub fn stand_in(&self) -> Option<&'static str> {
        let serde = self.serde.as_deref()?;
        [(HiveFormat::PARQUET, "parquet"), (HiveFormat::ORC, "orc")]
            .into_iter()
            .find_map(|(format, source)| (format.serde == serde).then_some(source))
    }

    /// Takes from `format` each class that is not set.
    pub fn or_format(mut self, format: HiveFormat) -> Storage {
        self.serde.get_or_insert_with(|| format.serde.into());
        self.input_format.get_or_insert_with(|| format.input_format.into());
        self.output_format.get_or_insert_with(|| format.output_format.into());
        self
    }
}

/// The classes that `STORED AS name` stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HiveFormat {
    /// Turns a row into a record, and back.
    pub serde: &'static str,
    /// Splits a file into records.
    pub input_format: &'static str,
    /// Writes records to a file.
    pub output_format: &'static str,
}

impl HiveFormat {
    /// The default. Its serde is LazySimpleSerDe.
    pub const TEXT: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
        input_format: "org.apache.hadoop.mapred.TextInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    };
    /// `STORED AS PARQUET`.
    pub const PARQUET: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
        input_format: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
    };
    /// `STORED AS ORC`.
    pub const ORC: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
        input_format: "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
    };
    /// `STORED AS AVRO`.
    pub const AVRO: HiveFormat = HiveFormat {
        serde: "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
        input_format: "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
        output_format: "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
    };
    /// `STORED AS SEQUENCEFILE`.
    pub const SEQUENCE: HiveFormat = HiveFormat {
        input_format: "org.apache.hadoop.mapred.SequenceFileInputFormat",
        output_format: "org.apache.hadoop.mapred.SequenceFileOutputFormat",
        ..HiveFormat::TEXT
    };

    /// Looks up the name after `STORED AS`. `None` if Hive has no such format.
    pub fn named(name: &str) -> Option<Result<HiveFormat>> {
        Some(Ok(match name.to_ascii_lowercase().as_str() {
            "textfile" => HiveFormat::TEXT,
            "parquet" => HiveFormat::PARQUET,
            "orc" => HiveFormat::ORC,
            "avro" => HiveFormat::AVRO,
            "sequencefile" => HiveFormat::SEQUENCE,
            "rcfile" => {
                return Some(Err(Error::not_implemented("the Hive file format RCFILE")));
            }
            _ => return None,
        }))
    }
}
