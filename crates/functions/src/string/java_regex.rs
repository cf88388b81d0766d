//! Java's regular expressions, in the syntax of the `regex` crate.

use catalyst_types::{Error, Result};
use regex::Regex;

pub(super) fn compile(_: &str) -> Result<Regex> {
    Err(Error::not_implemented("regular expressions"))
}
