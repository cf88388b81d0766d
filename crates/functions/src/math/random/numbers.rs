//! Random numbers: `rand`, `randn` and `uniform`.

use catalyst_expressions::ArithmeticOp::{Add, Multiply, Subtract};
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Shown, widening};
use catalyst_types::{DataType, Dialect, Result, bail};

use super::xorshift::XorShift;
use super::{check_seed, fresh_seed, nondeterministic, partition_seed, sequence};
use crate::describe::*;
use crate::registry::Family;

pub(in crate::math) const FUNCTIONS: Family = &[&RAND, &RAND.synonym("random"), &RANDN, &UNIFORM];

/// A function whose seed may be left out. Plans then show the one that was drawn, but a column's name does not.
macro_rules! drawing {
    ($name:literal, $method:ident) => {{
        static SEEDED: Function = seeded($name, |call| {
            let mut generator = XorShift::new(partition_seed(call, 0));
            sequence(call, move || generator.$method())
        });
        static UNSEEDED: Function = SEEDED.shown_as(without_seed);
        let body = Body::Syntax(|args, dialect| {
            if args.is_empty() {
                UNSEEDED.call(vec![fresh_seed()], dialect)
            } else {
                SEEDED.call(args, dialect)
            }
        });
        Function::new($name, &[Input::Any], decided_later, body).optional_after(0, &[])
    }};
}

static RAND: Function = drawing!("rand", fraction).doc(
    "A random number from 0 up to 1. A seed makes the numbers the same on every run.",
    "floor(rand())",
    "0",
);

static RANDN: Function = drawing!("randn", normal).doc(
    "A random number from the standard normal distribution, with an optional seed.",
    "round(stddev(n)) FROM (SELECT randn(7) AS n FROM range(999))",
    "1.0",
);

static UNIFORM: Function = Function::new(
    "uniform",
    &[Input::Any, Input::Any, Input::Any],
    uniform_type,
    Body::Replaced(scaled_rand),
)
.optional_after(2, &[])
.shown_as(|call| with_settings(format!("{}, Some({})", call.args.len() < 3, call.dialect.zone), call))
.doc(
    "A random number between two constants, and of their type, with an optional seed.",
    "uniform(5, 6)",
    "5",
);

const fn seeded(name: &'static str, bind: fn(&Binding) -> Bound) -> Function {
    nondeterministic(Function::new(name, &[Input::Any], drawn_type, Body::Scalar(bind)))
        .with_nulls(NEVER_NULL)
}

fn drawn_type(args: &[Expr]) -> Result<DataType> {
    if !args[0].is_foldable() {
        bail!(
            "SEED_EXPRESSION_IS_UNFOLDABLE",
            "A seed must be a constant, but is \"{}\".",
            args[0].column_name()
        );
    }
    check_seed(args, 0).map(|()| DataType::Double)
}

fn without_seed(call: &Shown) -> String {
    if call.form == Form::Plan { call.plain() } else { format!("{}()", call.name) }
}

fn uniform_type(args: &[Expr]) -> Result<DataType> {
    for (index, name) in ["min", "max"].into_iter().enumerate() {
        Input::OneOf(&[Input::Numeric, NULL]).check(index, &args[index])?;
        constant(name, &args[index])?;
    }
    if args.len() > 2 {
        check_seed(args, 2)?;
    }
    Ok(match (args[0].data_type(), args[1].data_type()) {
        (DataType::Null | DataType::Double, _) | (_, DataType::Null | DataType::Double) => DataType::Double,
        (DataType::Float, _) | (_, DataType::Float) => DataType::Float,
        (decimal @ DataType::Decimal(_), whole) | (whole, decimal @ DataType::Decimal(_))
            if whole.is_integral() =>
        {
            decimal.clone()
        }
        (DataType::Decimal(min), DataType::Decimal(max)) => {
            DataType::Decimal(if min.wider(*max) == *min { *min } else { *max })
        }
        (min, max) => widening::wider(min, max, true).unwrap_or(DataType::Double),
    })
}

/// `min + (max - min) * rand(seed)`.
fn scaled_rand(args: &[Expr], dialect: Dialect) -> Expr {
    let Ok(to) = uniform_type(args) else { return refused(&UNIFORM, args, dialect) };
    let [min, max] = [0, 1].map(|index| args[index].cast_if_needed(&DataType::Double, dialect));
    let offset = max.arithmetic(Subtract, &min, dialect.ansi).arithmetic(
        Multiply,
        &RAND.call(args[2..].to_vec(), dialect),
        dialect.ansi,
    );
    min.arithmetic(Add, &offset, dialect.ansi).cast_if_needed(&to, dialect)
}
