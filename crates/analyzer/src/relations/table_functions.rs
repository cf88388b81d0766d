//! The functions that stand in a `FROM` clause.

use catalyst_catalog::Functions;
use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_logical::{Plan, PlanKind, Range};
use catalyst_types::text::quote_parts;
use catalyst_types::{DataType, Dialect, Error, Result, bail};

use crate::Analyzer;
use crate::coercion::coerce_call;
use crate::reshaping::{generate, is_generator};

/// The plan of a call, whose arguments are resolved.
pub(crate) fn resolve_table_function(name: &[Name], args: &[Expr], analyzer: &Analyzer) -> Result<Plan> {
    let dialect = analyzer.dialect;
    match Functions::bare_name(name) {
        Some(name) if name.eq_ignore_ascii_case("range") => range(args, dialect),
        Some(name) if let Some(function) = analyzer.catalog.functions().lookup(name) => {
            let call = coerce_call(
                function.call(function.signature.complete(function.name, args.to_vec())?, dialect),
                dialect,
            )?;
            if !is_generator(&call) {
                bail!("NOT_A_TABLE_FUNCTION", "`{name}` gives one value, not rows.");
            }
            generate(&call, &[], false, None, &PlanKind::OneRowRelation.into())
        }
        Some(name) if catalyst_functions::is_known_to_spark(name) => {
            Err(Error::not_implemented(format!("the table function `{name}`")))
        }
        _ => bail!("UNRESOLVABLE_TABLE_VALUED_FUNCTION", "There is no table function {}.", quote_parts(name)),
    }
}

/// `range(end)`, or `range(start, end[, step[, splits]])`.
fn range(args: &[Expr], dialect: Dialect) -> Result<Plan> {
    let numbers = args.iter().map(|arg| whole_number(arg, dialect).map_err(|error| error.at(arg.span())));
    let (start, end, step, splits) = match numbers.collect::<Result<Vec<_>>>()?[..] {
        [end] => (0, end, 1, None),
        [start, end] => (start, end, 1, None),
        [start, end, step] => (start, end, step, None),
        [start, end, step, splits] => (start, end, step, Some(splits)),
        _ => bail!(
            "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
            "`range` takes 1 to 4 arguments, but was given {}.",
            args.len()
        ),
    };
    if step == 0 || splits.is_some_and(|splits| !(1..=i32::MAX.into()).contains(&splits)) {
        bail!(
            "FAILED_FUNCTION_CALL",
            "`range` needs a step other than zero, and a positive number of partitions."
        );
    }
    let output = Attribute::new("id", DataType::Long, false);
    Ok(PlanKind::Range(Range { start, end, step, splits: splits.map(|splits| splits as usize), output })
        .into())
}

fn whole_number(arg: &Expr, dialect: Dialect) -> Result<i64> {
    if !arg.is_foldable() {
        bail!("NON_FOLDABLE_ARGUMENT", "The arguments of `range` must be constants.");
    }
    let is_number = arg.data_type().is_numeric() || *arg.data_type() == DataType::String;
    let value = if is_number { arg.cast(DataType::Long, dialect).eval(&[])?.as_integer() } else { None };
    value.ok_or_else(|| {
        Error::new("UNEXPECTED_INPUT_TYPE", format!("`range` takes numbers, not \"{}\".", arg.column_name()))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn range_takes_constant_numbers() {
        assert_eq!(operators("FROM range(1 + 1, '9', 3) SELECT id")[1], "Range (2, 9, step=3)");
        assert_eq!(refusal("SELECT * FROM range(0, 9, 0)"), "FAILED_FUNCTION_CALL");
        assert_eq!(columns("SELECT * FROM posexplode(array(1.5))"), "pos: int, col: decimal(2,1)");
    }
}
