//! A decimal as a plain `BIGINT`, and back. The optimizer uses these to add up short decimals as integers.

use catalyst_expressions::{Body, Expr, Function, Input, Nulls, lit};
use catalyst_types::{DataType, DecimalType, Dialect, Result, bail};

use crate::describe::*;

/// The digits of a decimal of at most 18 digits, without the point.
pub static UNSCALED_VALUE: Function = Function::new(
    "unscaledvalue",
    &[Input::Decimal],
    |_| Ok(DataType::Long),
    Body::Scalar(|call| call.kernel::<i128, _>(|unscaled| unscaled as i64)),
)
.shown_as(|call| named_in_plans("UnscaledValue", call));

static MAKE_DECIMAL: Function = Function::new(
    "makedecimal",
    &[LONG, INT, INT],
    |args| decimal_type(args).map(DataType::Decimal),
    Body::Scalar(|call| {
        let (to, ansi) = (decimal_type(call.args)?, call.dialect.ansi);
        call.kernel::<i64, _>(move |unscaled| match to.check(unscaled.into()) {
            None if ansi => {
                let name = DataType::Decimal(to).sql();
                bail!("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "The sum does not fit {name}.")
            }
            fitted => Ok(fitted),
        })
    }),
)
.with_nulls(Nulls::Handle(|args, dialect| args[0].is_nullable() || !dialect.ansi))
.shown_as(|call| format!("MakeDecimal({})", call.args.join(",")));

fn decimal_type(args: &[Expr]) -> Result<DecimalType> {
    let number = |arg: &Expr| constant("precision", arg).map(|value| value.as_integer().unwrap_or(0) as u32);
    DecimalType::new(number(&args[1])?, number(&args[2])?)
}

/// The decimal of type `to` whose digits are those of `unscaled`, a `BIGINT`.
pub fn make_decimal(unscaled: Expr, to: DecimalType, dialect: Dialect) -> Expr {
    MAKE_DECIMAL.call(vec![unscaled, lit(i32::from(to.precision)), lit(i32::from(to.scale))], dialect)
}
