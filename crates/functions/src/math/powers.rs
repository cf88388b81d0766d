//! Powers, roots and logarithms. Spark takes these from fdlibm, from which the `libm` crate descends.

use std::f64::consts;

use catalyst_expressions::{Body, Function, Nulls};

use super::of_double::{number, of_double, of_two_doubles};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &E,
    &POWER,
    &POWER.synonym("pow").shown_as(|call| call.plain()),
    &HYPOT,
    &SQRT,
    &CBRT,
    &EXP,
    &EXPM1,
    &LN,
    &LOG2,
    &LOG10,
    &LOG1P,
    &LOG,
];

static E: Function = number("e", |call| call.kernel::<(), _>(|()| consts::E)).doc(
    "The base of natural logarithms.",
    "round(e(), 4)",
    "2.7183",
);

static POWER: Function = of_two_doubles("power", |call| {
    // C makes 1 of these powers, where Java leaves them undefined.
    let is_undefined = |base: f64, exponent: f64| base.abs() == 1.0 && !exponent.is_finite();
    call.kernel::<(f64, f64), _>(move |(a, b)| if is_undefined(a, b) { f64::NAN } else { libm::pow(a, b) })
})
.doc("A number raised to a power.", "power(2, 10)", "1024.0");

static HYPOT: Function =
    of_two_doubles("hypot", |call| call.kernel::<(f64, f64), _>(|(x, y)| libm::hypot(x, y))).doc(
        "The distance of the point (x, y) from the origin.",
        "hypot(5, 12)",
        "13.0",
    );

static SQRT: Function = of_double("sqrt", |call| call.kernel::<f64, _>(f64::sqrt)).doc(
    "The square root, or NaN for a negative number.",
    "sqrt(6.25)",
    "2.5",
);

static CBRT: Function =
    of_double("cbrt", |call| call.kernel::<f64, _>(libm::cbrt)).doc("The cube root.", "cbrt(-64)", "-4.0");

static EXP: Function = of_double("exp", |call| call.kernel::<f64, _>(libm::exp)).doc(
    "`e()` raised to a power.",
    "round(exp(2), 3)",
    "7.389",
);

static EXPM1: Function = of_double("expm1", |call| call.kernel::<f64, _>(libm::expm1)).doc(
    "`exp(x) - 1`, without losing the digits of a tiny x.",
    "expm1(1e-20)",
    "1.0E-20",
);

static LN: Function = of_double("ln", |call| call.kernel::<f64, _>(|x| above(0.0, x).map(libm::log)))
    .shown_as(|call| call.plain())
    .doc("The natural logarithm, or NULL unless the number is positive.", "ln(e())", "1.0");

static LOG2: Function =
    of_double("log2", |call| call.kernel::<f64, _>(|x| above(0.0, x).map(|x| libm::log(x) / consts::LN_2)))
        .doc("The logarithm to base 2, or NULL unless the number is positive.", "log2(1024)", "10.0");

static LOG10: Function = of_double("log10", |call| call.kernel::<f64, _>(|x| above(0.0, x).map(f64::log10)))
    .doc("The logarithm to base 10, or NULL unless the number is positive.", "log10(0.001)", "-3.0");

static LOG1P: Function =
    of_double("log1p", |call| call.kernel::<f64, _>(|x| above(-1.0, x).map(libm::log1p))).doc(
        "`ln(1 + x)`, without losing the digits of a tiny x.",
        "log1p(1e-20)",
        "1.0E-20",
    );

static LOG: Function = Function::new(
    "log",
    &[DOUBLE, DOUBLE],
    decided_later,
    Body::Syntax(|mut args, dialect| {
        if args.len() == 1 {
            args.insert(0, E.call(Vec::new(), dialect));
        }
        LOG_TO_BASE.call(args, dialect)
    }),
)
.optional_after(1, &[])
.doc(
    "The logarithm of the second number to the base of the first. With one number, it is `ln`.",
    "log(4, 64)",
    "3.0",
);

static LOG_TO_BASE: Function = of_two_doubles("log", |call| {
    call.kernel::<(f64, f64), _>(|(base, x)| Some(libm::log(above(0.0, x)?) / libm::log(above(0.0, base)?)))
})
.with_nulls(Nulls::PropagateOrProduce);

/// `x`, unless it is outside a logarithm's domain. NaN passes, and so stays NaN.
#[inline]
fn above(limit: f64, x: f64) -> Option<f64> {
    if x <= limit { None } else { Some(x) }
}
