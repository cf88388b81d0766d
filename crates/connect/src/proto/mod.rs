//! The protocol's messages.

#[allow(clippy::all, dead_code, deprecated)]
mod generated;

use catalyst_session::types::{Error, Result};
pub use generated::google;
pub use generated::spark::connect::*;

/// Protobuf lets any field be missing, even one that a message makes no sense without.
pub fn required<T>(field: &Option<T>) -> Result<&T> {
    field.as_ref().ok_or_else(|| {
        invalid("A part of the message is missing, or is of a kind that Spark 4.3 does not have.")
    })
}

/// A message that breaks the protocol.
pub fn invalid(problem: impl ToString) -> Error {
    Error::new("CONNECT_INVALID_PLAN.CANNOT_PARSE", problem.to_string())
}

impl From<relation::RelType> for Relation {
    fn from(kind: relation::RelType) -> Relation {
        Relation { common: None, rel_type: Some(kind) }
    }
}
