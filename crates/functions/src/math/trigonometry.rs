//! Circular and hyperbolic functions, and their inverses.
//!
//! Libraries differ in the last digit. Java computes `sin`, `cos` and `tan` about as exactly as the system's
//! library does. For the others it uses fdlibm, from which the `libm` crate descends. Each function here is taken
//! from whichever of the two agrees with Spark more often.

use std::f64::consts;

use catalyst_expressions::Function;

use super::of_double::{number, of_double, of_two_doubles};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &PI, &SIN, &COS, &TAN, &COT, &SEC, &CSC, &ASIN, &ACOS, &ATAN, &SINH, &COSH, &TANH, &ASINH, &ACOSH,
    &ATANH, &DEGREES, &RADIANS, &ATAN2,
];

static PI: Function = number("pi", |call| call.kernel::<(), _>(|()| consts::PI)).doc(
    "Half a turn, in radians.",
    "round(pi(), 4)",
    "3.1416",
);

static SIN: Function = of_double("sin", |call| call.kernel::<f64, _>(f64::sin)).doc(
    "The sine of an angle in radians.",
    "sin(pi() / 2)",
    "1.0",
);

static COS: Function = of_double("cos", |call| call.kernel::<f64, _>(f64::cos)).doc(
    "The cosine of an angle in radians.",
    "cos(pi())",
    "-1.0",
);

static TAN: Function = of_double("tan", |call| call.kernel::<f64, _>(f64::tan)).doc(
    "The tangent of an angle in radians.",
    "round(tan(pi() / 4), 6)",
    "1.0",
);

static COT: Function = of_double("cot", |call| call.kernel::<f64, _>(|x| 1.0 / x.tan())).doc(
    "One over the tangent.",
    "round(cot(pi() / 4), 6)",
    "1.0",
);

static SEC: Function = of_double("sec", |call| call.kernel::<f64, _>(|x| 1.0 / x.cos())).doc(
    "One over the cosine.",
    "sec(pi())",
    "-1.0",
);

static CSC: Function = of_double("csc", |call| call.kernel::<f64, _>(|x| 1.0 / x.sin())).doc(
    "One over the sine.",
    "csc(pi() / 2)",
    "1.0",
);

static ASIN: Function = of_double("asin", |call| call.kernel::<f64, _>(libm::asin)).doc(
    "The angle with this sine, or NaN if there is none.",
    "degrees(asin(1))",
    "90.0",
);

static ACOS: Function = of_double("acos", |call| call.kernel::<f64, _>(libm::acos)).doc(
    "The angle with this cosine, or NaN if there is none.",
    "degrees(acos(-1))",
    "180.0",
);

static ATAN: Function = of_double("atan", |call| call.kernel::<f64, _>(libm::atan)).doc(
    "The angle with this tangent.",
    "degrees(atan(1))",
    "45.0",
);

static SINH: Function = of_double("sinh", |call| call.kernel::<f64, _>(libm::sinh)).doc(
    "The hyperbolic sine.",
    "round(sinh(ln(2)), 6)",
    "0.75",
);

static COSH: Function = of_double("cosh", |call| call.kernel::<f64, _>(libm::cosh)).doc(
    "The hyperbolic cosine.",
    "round(cosh(ln(2)), 6)",
    "1.25",
);

static TANH: Function = of_double("tanh", |call| call.kernel::<f64, _>(f64::tanh)).doc(
    "The hyperbolic tangent.",
    "round(tanh(ln(2)), 6)",
    "0.6",
);

static ASINH: Function = of_double("asinh", |call| call.kernel::<f64, _>(libm::asinh)).doc(
    "The inverse of `sinh`.",
    "round(asinh(0.75), 3)",
    "0.693",
);

static ACOSH: Function =
    of_double("acosh", |call| call.kernel::<f64, _>(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }))
        .doc("The inverse of `cosh`, or NaN below 1.", "round(acosh(1.25), 3)", "0.693");

static ATANH: Function =
    of_double("atanh", |call| call.kernel::<f64, _>(|x| 0.5 * (libm::log1p(x) - libm::log1p(-x)))).doc(
        "The inverse of `tanh`, or NaN beyond -1 and 1.",
        "round(atanh(0.6), 3)",
        "0.693",
    );

static DEGREES: Function = of_double("degrees", |call| call.kernel::<f64, _>(f64::to_degrees)).doc(
    "An angle in radians, as degrees.",
    "degrees(pi() / 2)",
    "90.0",
);

static RADIANS: Function = of_double("radians", |call| call.kernel::<f64, _>(f64::to_radians)).doc(
    "An angle in degrees, as radians.",
    "radians(360) / pi()",
    "2.0",
);

/// Adding zero turns -0.0 into 0.0, which SQL calls equal to it and which must so give the same angle.
static ATAN2: Function =
    of_two_doubles("atan2", |call| call.kernel::<(f64, f64), _>(|(y, x)| libm::atan2(y + 0.0, x + 0.0))).doc(
        "The angle of the point (x, y), which is given as y and then x.",
        "degrees(atan2(1, -1))",
        "135.0",
    );
