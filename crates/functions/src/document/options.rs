//! The last argument of a JSON or CSV function: a constant map of options.

use catalyst_expressions::Expr;
use catalyst_records::{Mode, Options, Policy};
use catalyst_types::{DataType, Error, Result, Value, bail};

/// The keys and values in the order that they were written. An option whose value is NULL is not set.
pub(super) fn pairs(arg: Option<&Expr>) -> Result<Vec<(String, String)>> {
    let Some(arg) = arg else { return Ok(Vec::new()) };
    let (DataType::Map(map), true) = (arg.data_type(), arg.is_foldable()) else {
        let found = arg.column_name();
        bail!(
            "INVALID_OPTIONS.NON_MAP_FUNCTION",
            "The options must be a map() of constants, not \"{found}\"."
        );
    };
    if map.key != DataType::String || map.value != DataType::String {
        let found = arg.data_type().sql();
        bail!(
            "INVALID_OPTIONS.NON_STRING_TYPE",
            "The options must map strings to strings, but are \"{found}\"."
        );
    }
    let Value::Map(entries) = arg.eval(&[])? else { return Ok(Vec::new()) };
    Ok(entries
        .iter()
        .filter_map(|(key, value)| Some((key.as_str()?.into(), value.as_str()?.into())))
        .collect())
}

pub(super) fn options(arg: Option<&Expr>) -> Result<Options> {
    pairs(arg).map(Options::new)
}

/// What `function` does with malformed text, when it reads values of `data_type`.
pub(super) fn policy(function: &str, options: &Options, data_type: &DataType) -> Result<Policy> {
    let policy = Policy::new(options, Mode::Permissive)?;
    if policy.mode == Mode::DropMalformed {
        bail!(
            "PARSE_MODE_UNSUPPORTED",
            "`{function}` cannot drop a row. Its mode is PERMISSIVE or FAILFAST."
        );
    }
    if let DataType::Struct(fields) = data_type { policy.for_table(fields) } else { Ok(policy) }
}

/// The error for `text` that cannot be read.
pub(super) fn malformed(text: &str, remedy: &str) -> Error {
    let message = format!("The record {} is malformed. {remedy}", catalyst_records::excerpt(text));
    Error::new("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", message)
}
