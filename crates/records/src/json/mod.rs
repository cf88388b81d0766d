//! JSON records.
//!
//! `scanner.rs` cuts text into tokens and `document.rs` nests them. From there, `read.rs` makes typed values,
//! `infer.rs` makes a type, and `compact.rs` makes text again. `write.rs` goes from typed values to text.
//! `members.rs` and `block.rs` read many lines at once.

mod block;
mod compact;
mod document;
mod escapes;
mod infer;
mod members;
mod read;
mod scanner;
mod write;

use catalyst_types::{DataType, Dialect, Result};
pub use document::{Document, Kind, Node};
pub use infer::Shape;
pub use read::JsonReader;
pub use scanner::Grammar;

use self::escapes::Unescaped;
use crate::spelling::Spelling;
use crate::{Mode, Options};

/// Where the text is kept. Spark treats the two a little differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    /// Lines of a file.
    File,
    /// Strings in a column, as `from_json` takes and `to_json` gives.
    Column,
}

/// How values are read from JSON and written to it.
#[derive(Clone, Debug)]
pub struct JsonCodec {
    /// What the reader takes besides standard JSON.
    pub grammar: Grammar,
    medium: Medium,
    spelling: Spelling,
    primitives_as_string: bool,
    prefers_decimal: bool,
    infers_timestamps: bool,
    /// Whether inference leaves out a field that never had a value, rather than making it a string.
    drops_unknown: bool,
    omits_nulls: bool,
    is_pretty: bool,
    sorts_keys: bool,
    unescaped: Unescaped,
}

impl JsonCodec {
    /// Reads Spark's options, and refuses those that are not built.
    pub fn new(options: &Options, dialect: Dialect, medium: Medium) -> Result<JsonCodec> {
        options.refuse(&[("explodeEmbeddedArray", None), ("singleVariantColumn", None)])?;
        let is_on = |key| options.flag(key).map(Option::unwrap_or_default);
        let only_ascii = is_on("writeNonAsciiCharacterAsCodePoint")?;
        Ok(JsonCodec {
            grammar: Grammar::new(options, medium)?,
            medium,
            spelling: Spelling::new(options, dialect, true)?,
            primitives_as_string: is_on("primitivesAsString")?,
            prefers_decimal: is_on("prefersDecimal")?,
            infers_timestamps: is_on("inferTimestamp")?,
            drops_unknown: is_on("dropFieldIfAllNull")?,
            omits_nulls: options.flag("ignoreNullFields")?.unwrap_or(true),
            is_pretty: is_on("pretty")?,
            sorts_keys: is_on("sortKeys")?,
            unescaped: if only_ascii { Unescaped::Ascii } else { Unescaped::All },
        })
    }

    /// The codec for a file that is read in this mode.
    pub fn in_mode(mut self, mode: Mode) -> JsonCodec {
        self.spelling.doubts_years = mode == Mode::Careful;
        self
    }

    /// Fails if a datetime pattern that `data_type` needs cannot be used for reading.
    pub fn check_patterns(&self, data_type: &DataType) -> Result<()> {
        self.spelling.check_readable(data_type)
    }
}
