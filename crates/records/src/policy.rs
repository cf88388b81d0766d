//! What becomes of malformed records.

use catalyst_types::{DataType, Result, Schema, bail};

use crate::Options;

/// The `mode` option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// None was given for a file. Spark would be permissive, but nobody asked to lose values, so that is an
    /// error.
    Careful,
    /// What cannot be read is NULL.
    Permissive,
    /// The record is skipped.
    DropMalformed,
    /// The record is an error.
    FailFast,
}

/// What to do with malformed records.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Whether such a record is kept, dropped or an error.
    pub mode: Mode,
    /// The name of the column that receives their text, if the table has it.
    pub corrupt_name: String,
    /// Its position, once the table is known.
    pub corrupt_column: Option<usize>,
}

impl Policy {
    /// Reads the options `mode` and `columnNameOfCorruptRecord`.
    pub fn new(options: &Options, default: Mode) -> Result<Policy> {
        let mode = options.parsed("mode", "PERMISSIVE, DROPMALFORMED or FAILFAST", |name| {
            match name.to_uppercase().as_str() {
                "PERMISSIVE" => Some(Mode::Permissive),
                "DROPMALFORMED" => Some(Mode::DropMalformed),
                "FAILFAST" => Some(Mode::FailFast),
                _ => None,
            }
        })?;
        let corrupt_name = options.get("columnNameOfCorruptRecord").unwrap_or("_corrupt_record").into();
        Ok(Policy { mode: mode.unwrap_or(default), corrupt_name, corrupt_column: None })
    }

    /// The policy for one table. Declaring a column for malformed records is a way of asking to keep them.
    pub fn for_table(&self, schema: &Schema) -> Result<Policy> {
        let corrupt_column = schema.iter().position(|field| *field.name == self.corrupt_name);
        if corrupt_column.is_some_and(|index| schema[index].data_type != DataType::String) {
            bail!("INVALID_CORRUPT_RECORD_TYPE", "The column {} must be a STRING.", self.corrupt_name);
        }
        let keeps = self.mode == Mode::Careful && corrupt_column.is_some();
        Ok(Policy { mode: if keeps { Mode::Permissive } else { self.mode }, corrupt_column, ..self.clone() })
    }
}

/// The start of a value, quoted for a message.
pub fn excerpt(text: &str) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(60));
    format!("{start:?}{}", if rest.is_empty() { "" } else { "..." })
}
