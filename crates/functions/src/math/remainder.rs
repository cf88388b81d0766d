//! `mod` and `pmod`.

use arrow_buffer::i256;
use catalyst_expressions::{
    ArithmeticOp, Binding, Body, Expr, Function, Input, Nulls, with_float_type, with_integer_type,
};
use catalyst_types::{DataType, Decimal, Result, bail};

use super::operators::operands;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MOD, &PMOD];

static MOD: Function = remainder("mod", Body::Scalar(|call| ArithmeticOp::Remainder.kernel(call))).doc(
    "The remainder, with the sign of the dividend.",
    "mod(-7, 3)",
    "-1",
);

static PMOD: Function = remainder("pmod", Body::Scalar(bind_pmod)).doc(
    "The remainder, which is never negative for a positive divisor.",
    "pmod(-7, 3)",
    "2",
);

const fn remainder(name: &'static str, body: Body) -> Function {
    let output =
        |args: &[Expr]| ArithmeticOp::Remainder.result_type(args[0].data_type(), args[1].data_type());
    Function::new(name, &[Input::Any, Input::Any], output, body)
        .coerced_by(|args, dialect| operands(ArithmeticOp::Remainder, args, dialect))
        .with_nulls(Nulls::PropagateOrProduce)
}

fn bind_pmod(call: &Binding) -> Bound {
    let ansi = call.dialect.ansi;
    match (call.input(0), call.input(1), call.output) {
        (DataType::Decimal(left), DataType::Decimal(right), &DataType::Decimal(result)) => {
            let power = |exponent| i256::from_i128(Decimal::power_of_ten(exponent));
            let scale = left.scale.max(right.scale);
            let [up_a, up_b, down] = [left, right, &result].map(|of| power(scale - of.scale));
            call.kernel::<(i128, i128), _>(move |(a, b)| {
                let (a, b) = (i256::from_i128(a) * up_a, i256::from_i128(b) * up_b);
                let Some(rest) = a.checked_rem(b) else { return by_zero(ansi) };
                match result.fit_quotient(if rest.is_negative() { (rest + b) % b } else { rest }, down) {
                    None if ansi => bail!(
                        "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
                        "The result of pmod has too many digits."
                    ),
                    fitted => Ok(fitted),
                }
            })
        }
        (float, ..) if float.is_floating() => {
            with_float_type!(float, T => call.kernel::<(T, T), _>(move |(a, b)| {
                let rest = a % b;
                let positive = if rest < 0.0 { (rest + b) % b } else { rest };
                if b == 0.0 { by_zero(ansi) } else { Ok(Some(positive)) }
            }))
        }
        (whole, ..) => with_integer_type!(whole, T => call.kernel::<(T, T), _>(move |(a, b)| {
            if b == 0 {
                return by_zero(ansi);
            }
            let rest = a.wrapping_rem(b);
            Ok(Some(if rest < 0 && b > 0 { rest + b } else { rest }))
        })),
    }
}

fn by_zero<T>(ansi: bool) -> Result<Option<T>> {
    if ansi {
        bail!(
            "REMAINDER_BY_ZERO",
            "Remainder by zero. To get NULL instead, set spark.sql.ansi.enabled to false."
        );
    }
    Ok(None)
}
