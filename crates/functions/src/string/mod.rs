//! Functions of strings and binary values. Positions and lengths in a string count characters.

pub(crate) mod basic;
mod codes;
pub(crate) mod concat;
mod java_regex;
pub(crate) mod like;
mod pad;
pub(crate) mod regexp;
pub(crate) mod search;
pub(crate) mod substring;
mod trim;

use catalyst_expressions::Expr;
use catalyst_types::{DataType, Dialect, Result, bail};

use crate::coerce::as_string;
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    basic::FUNCTIONS,
    codes::FUNCTIONS,
    concat::FUNCTIONS,
    like::FUNCTIONS,
    pad::FUNCTIONS,
    regexp::FUNCTIONS,
    search::FUNCTIONS,
    substring::FUNCTIONS,
    trim::FUNCTIONS,
];

/// Casts each argument to a string, unless all are binary.
fn strings_unless_all_binary(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let all_binary = args.iter().all(|arg| *arg.data_type() == DataType::Binary);
    args.iter().map(|arg| if all_binary { arg.clone() } else { as_string(arg, dialect) }).collect()
}

/// Refuses a result that is too long for one value, before any memory is spent on it.
fn check_length(bytes: usize) -> Result<()> {
    if bytes > i32::MAX as usize {
        bail!("ARITHMETIC_OVERFLOW", "The result would take {bytes} bytes, but a value holds at most 2 GB.");
    }
    Ok(())
}
