//! The one error type, which carries Spark's name for what went wrong.

use std::fmt::{self, Display};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A range of bytes in a statement's text.
///
/// Where a node was written is not part of what it means, so all spans compare equal. That lets plans that
/// hold spans derive their equality.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last byte. A span that ends where it starts points nowhere.
    pub end: usize,
}

impl PartialEq for Span {
    fn eq(&self, _: &Span) -> bool {
        true
    }
}

impl std::hash::Hash for Span {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

/// A failure, named by its *condition*, such as `DIVIDE_BY_ZERO` or `DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE`.
///
/// Conditions are Spark's wherever Spark has a public name for the failure.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("[{}] {}", .0.condition, .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq)]
struct Details {
    condition: &'static str,
    message: String,
    span: Option<Span>,
}

impl Error {
    /// An error with no position.
    #[cold]
    pub fn new(condition: &'static str, message: impl Into<String>) -> Error {
        Error(Box::new(Details { condition, message: message.into(), span: None }))
    }

    /// Valid Spark SQL that needs a `feature` that is not built.
    pub fn not_implemented(feature: impl Display) -> Error {
        Error::new("NOT_IMPLEMENTED", format!("Not implemented: {feature}."))
    }

    /// A bug in the engine.
    pub fn internal(message: impl Into<String>) -> Error {
        Error::new("INTERNAL_ERROR", message)
    }

    /// Points the error at `span`, unless it already points somewhere.
    pub fn at(mut self, span: Span) -> Error {
        self.0.span = self.0.span.or((span.end > span.start).then_some(span));
        self
    }

    /// Forgets the position, because it refers to other text than the statement being run.
    pub fn without_span(mut self) -> Error {
        self.0.span = None;
        self
    }

    /// Says what was being done when this error struck. The condition stays the cause's.
    pub fn context(mut self, doing: impl Display) -> Error {
        self.0.message = format!("{doing}: {}", self.0.message);
        self
    }

    /// The full condition, with its subclass if it has one.
    pub fn condition(&self) -> &'static str {
        self.0.condition
    }

    /// The explanation, without the condition.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The part of the statement that caused the error, if known.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl From<arrow_schema::ArrowError> for Error {
    /// Arrow's kernels fail only when given arrays that do not fit together, which analysis rules out.
    fn from(error: arrow_schema::ArrowError) -> Error {
        Error::internal(error.to_string())
    }
}

/// Returns early with an [`Error`]: `bail!("CONDITION", "message with {arguments}")`.
#[macro_export]
macro_rules! bail {
    ($condition:literal, $($message:tt)+) => {
        return Err($crate::Error::new($condition, format!($($message)+)))
    };
}
