//! CSV records. `syntax.rs` cuts one into fields, this file says what a field means, and `write.rs` makes one.
//! `block.rs` reads many at once.

mod block;
mod syntax;
mod write;

use catalyst_types::{DataType, Dialect, Field, Result, Schema};
pub use syntax::{Fields, Syntax};
pub use write::{CsvWriter, NeedsQuotes};

use crate::spelling::Spelling;
use crate::widening::{whole_number_type, wider_scalar};
use crate::{Builder, Mode, Options, Scalars};

/// How values are read from CSV and written to it.
#[derive(Clone, Debug)]
pub struct CsvCodec {
    /// How a record is split into fields.
    pub syntax: Syntax,
    spelling: Spelling,
    prefers_date: bool,
    null_value: String,
    empty_value: Option<String>,
    quotes_all: bool,
    /// Whether a value is quoted just because it holds a quote.
    escapes_quotes: bool,
    /// Whether white space is dropped before and after each value that is written.
    trims_output: [bool; 2],
}

impl CsvCodec {
    /// Reads Spark's options, and refuses those that are not built.
    pub fn new(options: &Options, dialect: Dialect) -> Result<CsvCodec> {
        let escape = options.get("escape").unwrap_or("\\");
        options.refuse(&[
            ("charToEscapeQuoteEscaping", Some(escape)),
            ("columnPruning", Some("true")),
            ("singleVariantColumn", None),
        ])?;
        let trims = [options.flag("ignoreLeadingWhiteSpace")?, options.flag("ignoreTrailingWhiteSpace")?];
        Ok(CsvCodec {
            syntax: Syntax::new(options, trims.map(|trims| trims.unwrap_or(false)))?,
            spelling: Spelling::new(options, dialect, false)?,
            prefers_date: options.flag("preferDate")?.unwrap_or(true),
            null_value: options.get("nullValue").unwrap_or("").into(),
            empty_value: options.get("emptyValue").map(String::from),
            quotes_all: options.flag("quoteAll")?.unwrap_or(false),
            escapes_quotes: options.flag("escapeQuotes")?.unwrap_or(true),
            trims_output: trims.map(|trims| trims.unwrap_or(true)),
        })
    }

    /// The codec for a file that is read in this mode.
    pub fn in_mode(mut self, mode: Mode) -> CsvCodec {
        self.spelling.doubts_years = mode == Mode::Careful;
        self
    }

    /// Fails if a datetime pattern that `data_type` needs cannot be used for reading.
    pub fn check_patterns(&self, data_type: &DataType) -> Result<()> {
        self.spelling.check_readable(data_type)
    }

    /// Whether a field can be read as this type.
    pub fn can_read(data_type: &DataType) -> bool {
        !data_type.is_nested() && *data_type != DataType::Null
    }

    /// The value of a field, or `None` for NULL.
    #[inline]
    pub fn value<'a>(&'a self, fields: &'a Fields, record: &'a str, index: usize) -> Option<&'a str> {
        let text = match fields.get(record, index)? {
            "" => self.empty_value.as_deref().unwrap_or(""),
            text => text,
        };
        (text != self.null_value).then_some(text)
    }

    /// Adds a [`value`](Self::value). One that does not fit the column becomes NULL, and is given back.
    #[inline]
    pub fn push<'a>(&self, column: &mut Builder, value: Option<&'a str>) -> Option<&'a str> {
        if value.and_then(|text| column.try_push(text, &self.spelling)).is_some() {
            return None;
        }
        column.push_null();
        value
    }

    /// Widens the type of each column, which starts as `VOID`, until the record's field fits it.
    pub fn widen(&self, types: &mut [DataType], fields: &Fields, record: &str) {
        for (index, so_far) in types.iter_mut().enumerate() {
            if let Some(text) = self.value(fields, record, index) {
                self.widen_one(so_far, text);
            }
        }
    }

    /// Widens each of `types` until it holds what the same one of `others` does.
    pub fn merge(types: &mut [DataType], others: Vec<DataType>) {
        types
            .iter_mut()
            .zip(others)
            .for_each(|(so_far, other)| *so_far = wider_scalar(so_far.clone(), other));
    }

    /// The columns that inference found. One that never had a value is a string.
    pub fn schema_of(names: impl IntoIterator<Item = String>, types: Vec<DataType>) -> Schema {
        let field = |(name, data_type)| {
            Field::new(name, if data_type == DataType::Null { DataType::String } else { data_type }, true)
        };
        names.into_iter().zip(types).map(field).collect()
    }

    fn widen_one(&self, so_far: &mut DataType, text: &str) {
        let spelling = &self.spelling;
        let seen = match so_far {
            DataType::String => return,
            _ if text.is_empty() => return,
            _ if text.parse::<i32>().is_ok() => DataType::Int,
            _ if let Some(whole) = whole_number_type(text) => whole,
            _ if let Some(grouped) = spelling.grouped_type(text) => grouped,
            _ if spelling.double(text).is_some() => DataType::Double,
            _ if self.prefers_date && spelling.is_date(text) => DataType::Date,
            _ if let Some(timestamp) = spelling.timestamp_type(text) => timestamp,
            _ if spelling.boolean(text).is_some() => DataType::Boolean,
            _ => DataType::String,
        };
        if seen != *so_far {
            *so_far = wider_scalar(so_far.clone(), seen);
        }
    }
}
