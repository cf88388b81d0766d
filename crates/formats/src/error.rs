//! The errors that all formats share.

use std::fmt::Display;

use catalyst_storage::DataFile;
use catalyst_types::Error;

pub(crate) fn read_error(file: &DataFile, cause: impl Display) -> Error {
    Error::new("FAILED_READ_FILE.NO_HINT", format!("Could not read {}: {cause}", file.location))
}

pub(crate) fn write_error(cause: impl Display) -> Error {
    Error::new("TASK_WRITE_FAILED", format!("Could not write rows: {cause}"))
}

pub(crate) fn cannot_infer(format: &str, cause: &str) -> Error {
    Error::new("UNABLE_TO_INFER_SCHEMA", format!("The columns of the {format} data are unknown: {cause}."))
}
