//! Functions of strings and binary values. Positions and lengths in a string count characters.

mod bases;
pub(crate) mod basic;
mod characters;
mod charset;
mod choice;
mod codes;
pub(crate) mod concat;
mod format;
mod java_regex;
pub(crate) mod like;
pub(crate) mod like_several;
mod mask;

mod needle;
mod output;
mod pad;
mod parts;
mod position;
pub(crate) mod regexp;
mod regexp_replace;
mod replace;
pub(crate) mod search;
mod sentences;
mod similarity;
pub(crate) mod substring;
#[cfg(test)]
mod testing;
mod to_binary;
mod trim;
mod utf8;

use catalyst_expressions::{Body, Expr, Function};
use catalyst_types::{DataType, Dialect, Error, Result};
pub(crate) use java_regex::JavaRegex;
pub(crate) use output::write_rows;

use crate::coerce::as_string;
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    bases::FUNCTIONS,
    basic::FUNCTIONS,
    charset::FUNCTIONS,
    choice::FUNCTIONS,
    codes::FUNCTIONS,
    concat::FUNCTIONS,
    format::FUNCTIONS,
    like::FUNCTIONS,
    mask::FUNCTIONS,
    pad::FUNCTIONS,
    parts::FUNCTIONS,
    position::FUNCTIONS,
    regexp::FUNCTIONS,
    regexp_replace::FUNCTIONS,
    replace::FUNCTIONS,
    search::FUNCTIONS,
    sentences::FUNCTIONS,
    similarity::FUNCTIONS,
    substring::FUNCTIONS,
    to_binary::FUNCTIONS,
    trim::FUNCTIONS,
    utf8::FUNCTIONS,
];

fn is_binary(arg: &Expr) -> bool {
    *arg.data_type() == DataType::Binary
}

fn as_strings(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    args.iter().map(|arg| as_string(arg, dialect)).collect()
}

/// Casts each argument to a string, unless all are binary.
fn strings_unless_all_binary(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    if args.iter().all(is_binary) { args.to_vec() } else { as_strings(args, dialect) }
}

/// What a call stands for if its format names no conversion. It fails its type check, and `check` says why.
const fn with_bad_format(name: &'static str, check: fn(&[Expr]) -> Result<DataType>) -> Function {
    Function::new(
        name,
        &[],
        check,
        Body::Scalar(|_| Err(Error::internal("A call with a bad format was run."))),
    )
}
