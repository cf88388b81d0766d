//! Functions of regular expressions.

use catalyst_expressions::kernel::Text;
use catalyst_expressions::{Body, Function};
use catalyst_types::DataType;

use super::java_regex;
use super::pattern_cache::Pattern;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&RLIKE, &RLIKE.synonym("regexp"), &RLIKE.synonym("regexp_like")];

/// `text RLIKE pattern`.
pub static RLIKE: Function = Function::new(
    "rlike",
    &[STRING, STRING],
    |_| Ok(DataType::Boolean),
    Body::Scalar(|call| {
        let pattern = Pattern::new(call, java_regex::compile);
        call.kernel::<(Text, Text), _>(move |(text, written)| {
            pattern.with(written, |regex| Ok(regex.is_match(text)))
        })
    }),
)
.shown_as(in_capitals)
.doc("Whether a regular expression matches anywhere in a string.", "rlike('room 101', '[0-9]+$')", "true");
