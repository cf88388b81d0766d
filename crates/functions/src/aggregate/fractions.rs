//! The argument that says which percentiles are wanted: a fraction from 0 to 1, or an array of them.

use catalyst_expressions::{Expr, Input};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use crate::coerce::read_as;
use crate::describe::*;

pub(super) const FRACTIONS: Input = Input::OneOf(&[DOUBLE, Input::Array]);

pub(super) struct Fractions {
    pub wanted: Vec<f64>,
    is_array: bool,
}

impl Fractions {
    /// Reads and checks the argument.
    pub fn of(arg: &Expr) -> Result<Fractions> {
        let (values, is_array) = match constant("percentage", arg)? {
            Value::Null => bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "`percentage` must not be NULL."),
            Value::Array(values) => (values, true),
            value => ([value].into(), false),
        };
        let fraction = |value: &Value| match *value {
            Value::Double(fraction @ 0.0..=1.0) => Ok(fraction),
            Value::Double(other) => {
                bail!(
                    "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                    "`percentage` must be from 0 to 1, but is {other}."
                )
            }
            _ => bail!("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "Each `percentage` must be a number."),
        };
        if matches!(arg.data_type(), DataType::Array(array) if array.element != DataType::Double) {
            fraction(&Value::Null)?;
        }
        Ok(Fractions { wanted: values.iter().map(fraction).collect::<Result<_>>()?, is_array })
    }

    /// The type of the result, given that of one percentile.
    pub fn result_type(&self, percentile: DataType) -> DataType {
        if self.is_array { DataType::array(percentile, false) } else { percentile }
    }

    /// The result, given each percentile. With no fractions, it is NULL.
    pub fn result(&self, mut percentiles: impl Iterator<Item = Value>) -> Option<Value> {
        if self.is_array && !self.wanted.is_empty() {
            return Some(Value::Array(percentiles.collect()));
        }
        percentiles.next()
    }
}

/// The casts of a percentile's arguments: the value, the fractions if it has them, and then integers or flags.
pub(super) fn percentile_casts(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let is_readable = |from: &DataType| from.is_numeric() || *from == DataType::Null;
    let cast = |(index, arg): (usize, &Expr)| match (index, arg.data_type()) {
        (0, _) => read_as(&DataType::Double, |_| false, arg, dialect),
        (1, DataType::Array(array)) if is_readable(&array.element) => {
            arg.cast_if_needed(&DataType::array(DataType::Double, true), dialect)
        }
        (1, _) => read_as(&DataType::Double, DataType::is_numeric, arg, dialect),
        (_, DataType::Null) => arg.cast_if_needed(&DataType::Int, dialect),
        _ => arg.clone(),
    };
    args.iter().enumerate().map(cast).collect()
}
