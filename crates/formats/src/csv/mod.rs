//! The CSV source.
//!
//! `records.rs` finds the records of a file, `head.rs` reads its header, and `doubts.rs` looks for signs that the
//! options are wrong. What is inside a record is the business of `catalyst_records`.

mod doubts;
mod head;
mod infer;
mod read;
mod records;
mod write;

use std::sync::Arc;

use catalyst_records::csv::CsvCodec;
use catalyst_records::{Mode, Options, Policy};
use catalyst_storage::{DataFile, Staging};
use catalyst_types::{Result, Schema, SqlConf};

pub(crate) use self::records::Landmarks;
use crate::column_types::{check_columns, check_types};
use crate::lines::Layout;
use crate::split::SplitKind;
use crate::{Batches, FileFormat, FileWriter, Split};

#[derive(Clone, Debug)]
pub(crate) struct Csv {
    layout: Layout,
    codec: CsvCodec,
    policy: Policy,
    has_header: bool,
    /// Whether the user named the separator, which then is not doubted.
    separator_chosen: bool,
    /// The same, for the spaces after it, and for quotes inside quotes.
    trimming_chosen: bool,
    inner_quotes_chosen: bool,
    /// Whether a quoted field may hold line breaks. Unlike in Spark, it may unless the user says not.
    multi_line: bool,
    /// Whether declared columns are taken by position whatever the header says, if the user said.
    enforce_schema: Option<bool>,
    infers_types: bool,
    /// What the names of files end in, with the dot.
    extension: String,
}

impl Csv {
    pub fn new(options: &Options, conf: &SqlConf) -> Result<Csv> {
        let is_letters = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let extension =
            options.parsed("extension", "letters", |text| is_letters(text).then(|| format!(".{text}")))?;
        let policy = Policy::new(options, Mode::Careful)?;
        Ok(Csv {
            layout: Layout::of_source(options, conf)?,
            codec: CsvCodec::new(options, conf.dialect())?.in_mode(policy.mode),
            policy,
            has_header: options.flag("header")?.unwrap_or(false),
            separator_chosen: options.get("sep").or(options.get("delimiter")).is_some(),
            trimming_chosen: options.get("ignoreLeadingWhiteSpace").is_some(),
            inner_quotes_chosen: options.get("unescapedQuoteHandling").is_some(),
            extension: extension.unwrap_or(".csv".into()),
            multi_line: options.flag("multiLine")?.unwrap_or(true),
            enforce_schema: options.flag("enforceSchema")?,
            infers_types: options.flag("inferSchema")?.unwrap_or(false),
        })
    }
}

impl FileFormat for Csv {
    fn check_schema(&self, schema: &Schema) -> Result<()> {
        check_columns("CSV", schema, CsvCodec::can_read)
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
        check_types("CSV", schema, CsvCodec::can_read)?;
        Csv { policy: self.policy.for_table(schema)?, ..self.clone() }.into_batches(split, schema, projection)
    }

    fn writer(&self, staging: &Staging, part: usize, schema: &Schema) -> Result<Box<dyn FileWriter>> {
        self.check_schema(schema)?;
        self.start_file(staging, part, schema)
    }
}
