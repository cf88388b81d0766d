//! The CSV source.
//!
//! `syntax.rs` cuts a record into fields, and `records.rs` finds the records of a file. `head.rs` looks at
//! the first of them for signs that the options are wrong.

mod head;
mod infer;
mod read;
mod records;
mod syntax;
mod write;

use std::sync::Arc;

use catalyst_storage::{DataFile, Staging};
use catalyst_types::{DataType, Result, Schema, SqlConf};

pub(crate) use self::records::RecordStarts;
use self::syntax::Syntax;
use self::write::CsvWriter;
use crate::format::{SplitKind, check_columns, check_types};
use crate::lines::{Layout, Policy, Spelling};
use crate::options::Options;
use crate::{Batches, FileFormat, FileWriter, Split};

/// Options that are not built, each with the value that asks for nothing.
const UNBUILT: [(&str, Option<&str>); 5] = [
    ("charToEscapeQuoteEscaping", None),
    ("extension", Some("csv")),
    ("prefersDecimal", Some("false")),
    ("singleVariantColumn", None),
    ("unescapedQuoteHandling", Some("STOP_AT_DELIMITER")),
];

#[derive(Clone, Debug)]
pub(crate) struct Csv {
    layout: Layout,
    syntax: Syntax,
    spelling: Spelling,
    policy: Policy,
    has_header: bool,
    /// Whether the user named the separator, which then is not doubted.
    separator_chosen: bool,
    /// Whether a quoted field may hold line breaks. Unlike in Spark, it may unless the user says not.
    multi_line: bool,
    /// Whether declared columns are taken by position whatever the header says, if the user said.
    enforce_schema: Option<bool>,
    infers_types: bool,
    prefers_date: bool,
    null_value: String,
    empty_value: Option<String>,
    quotes_all: bool,
    /// Whether a value is quoted just because it holds a quote.
    escapes_quotes: bool,
    /// Whether white space is dropped before and after each value that is written.
    trims_output: [bool; 2],
}

impl Csv {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Csv> {
        options.refuse(&UNBUILT)?;
        let trims = [options.flag("ignoreLeadingWhiteSpace")?, options.flag("ignoreTrailingWhiteSpace")?];
        Ok(Csv {
            layout: Layout::of_source(options, conf)?,
            syntax: Syntax::new(options, trims.map(|trims| trims.unwrap_or(false)))?,
            spelling: Spelling::new(options, conf, false)?,
            policy: Policy::new(options)?,
            has_header: options.flag("header")?.unwrap_or(false),
            separator_chosen: options.get("sep").or(options.get("delimiter")).is_some(),
            multi_line: options.flag("multiLine")?.unwrap_or(true),
            enforce_schema: options.flag("enforceSchema")?,
            infers_types: options.flag("inferSchema")?.unwrap_or(false),
            prefers_date: options.flag("preferDate")?.unwrap_or(true),
            null_value: options.get("nullValue").unwrap_or("").into(),
            empty_value: options.get("emptyValue").map(String::from),
            quotes_all: options.flag("quoteAll")?.unwrap_or(false),
            escapes_quotes: options.flag("escapeQuotes")?.unwrap_or(true),
            trims_output: trims.map(|trims| trims.unwrap_or(true)),
        })
    }
}

fn is_supported(data_type: &DataType) -> bool {
    !data_type.is_nested() && *data_type != DataType::Null
}

impl FileFormat for Csv {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("CSV", schema, is_supported)
    }

    fn infer_schema(&self, files: &[DataFile]) -> Result<Schema> {
        self.infer(files)
    }

    fn splits(&self, file: &DataFile) -> Result<Vec<Split>> {
        let kind = SplitKind::Records(Arc::default());
        Ok(self
            .layout
            .splits(file, true)
            .into_iter()
            .map(|split| Split { kind: kind.clone(), ..split })
            .collect())
    }

    fn read(&self, split: &Split, schema: &Schema, projection: &[usize]) -> Result<Batches> {
        check_types("CSV", schema, is_supported)?;
        Csv { policy: self.policy.for_table(schema)?, ..self.clone() }.into_batches(split, schema, projection)
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        let mut writer = CsvWriter::new(self.clone(), schema.clone());
        let header = writer.header()?;
        self.layout.writer(staging, part, ".csv", &header, move |batch, out| writer.write(batch, out))
    }
}
