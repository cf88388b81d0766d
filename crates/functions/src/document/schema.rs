//! The schema argument of `from_json` and `from_csv`, and the sample that `schema_of_json` and `schema_of_csv`
//! work one out from.
//!
//! A schema is written as DDL or in Spark's JSON form. The parser stands on this crate, so the functions know
//! only the second, and the analyzer's rule `ResolveSchemaArguments` respells the first.

use catalyst_expressions::{Expr, lit};
use catalyst_types::{DataType, Error, Result, bail};

use super::options::pairs;
use crate::describe::constant;

/// The argument that stands for `data_type`.
pub fn schema_argument(data_type: &DataType) -> Expr {
    lit(data_type.to_json().to_string().as_str())
}

/// The type that a schema argument stands for, if it is a constant in Spark's JSON form.
pub fn declared_schema(arg: &Expr) -> Result<DataType> {
    let value = if arg.is_foldable() { Some(arg.eval(&[])?) } else { None };
    let json = value.and_then(|value| serde_json::from_str(value.as_str()?).ok());
    json.as_ref().and_then(DataType::from_json).ok_or_else(|| {
        let message =
            format!("A schema must be a constant string such as 'a INT', not \"{}\".", arg.column_name());
        Error::new("INVALID_SCHEMA.NON_STRING_LITERAL", message)
    })
}

/// Checks a sample and its options. The schema that is inferred from them is given as DDL.
pub(super) fn inferred_type(args: &[Expr]) -> Result<DataType> {
    pairs(args.get(1))?;
    if constant("sample", &args[0])?.is_null() {
        bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "A schema cannot be inferred from NULL.");
    }
    Ok(DataType::String)
}
