//! The least-squares line through some points. Each function takes `y` and then `x`, and leaves out the rows
//! in which either is NULL.

use catalyst_expressions::{Body, Expr, Function, Input};
use catalyst_types::{DataType, Dialect};

use super::covariance::{Correlation, Pairs};
use super::statistic::{Summary, statistic, summarize};
use super::variance::Moments;
use crate::coerce::read_as;
use crate::describe::*;
use crate::registry::Family;
use crate::{AVG, COUNT};

pub(super) const FUNCTIONS: Family = &[&COUNTED, &AVG_X, &AVG_Y, &SXX, &SYY, &SXY, &SLOPE, &INTERCEPT, &R2];

/// Every example is about the line `y = 3x + 1`.
macro_rules! on_a_line {
    ($name:literal) => {
        concat!($name, "(y, x) FROM VALUES (4, 1), (10, 3), (NULL, 5) t(y, x)")
    };
}

static COUNTED: Function = of_numbers("regr_count", |args, dialect| {
    if_accepted(&COUNTED, args, dialect, COUNT.call(args.to_vec(), dialect))
})
.doc("How many points there are.", on_a_line!("regr_count"), "2");

static AVG_X: Function =
    of_numbers("regr_avgx", |args, dialect| if_accepted(&AVG_X, args, dialect, mean(args, 1, dialect))).doc(
        "The mean of the points' x.",
        on_a_line!("regr_avgx"),
        "2.0",
    );

static AVG_Y: Function =
    of_numbers("regr_avgy", |args, dialect| if_accepted(&AVG_Y, args, dialect, mean(args, 0, dialect))).doc(
        "The mean of the points' y.",
        on_a_line!("regr_avgy"),
        "7.0",
    );

static SXX: Function =
    of_doubles("regr_sxx", |args, dialect| if_accepted(&SXX, args, dialect, squares(args, 1, dialect))).doc(
        "The sum of the squared distances of x from its mean.",
        on_a_line!("regr_sxx"),
        "2.0",
    );

static SYY: Function =
    of_doubles("regr_syy", |args, dialect| if_accepted(&SYY, args, dialect, squares(args, 0, dialect))).doc(
        "The sum of the squared distances of y from its mean.",
        on_a_line!("regr_syy"),
        "18.0",
    );

static SXY: Function =
    statistic("regr_sxy", &[DOUBLE, DOUBLE], |call| summarize(call, |pairs: &Pairs| Some(pairs.products)))
        .doc(
            "The sum of the products of the distances of x and y from their means.",
            on_a_line!("regr_sxy"),
            "6.0",
        );

static SLOPE: Function = statistic("regr_slope", &[DOUBLE, DOUBLE], |call| summarize(call, Line::slope)).doc(
    "The line's slope.",
    on_a_line!("regr_slope"),
    "3.0",
);

static INTERCEPT: Function = statistic("regr_intercept", &[DOUBLE, DOUBLE], |call| {
    summarize(call, |line: &Line| Some(line.pairs.means[1] - line.slope()? * line.pairs.means[0]))
})
.doc("The line's y where x is zero.", on_a_line!("regr_intercept"), "1.0");

static R2: Function = statistic("regr_r2", &[DOUBLE, DOUBLE], |call| {
    summarize(call, |points: &Correlation| match points.squares {
        [_, 0.0] => None,
        [0.0, _] => Some(1.0),
        _ => points.coefficient().map(|coefficient| coefficient * coefficient),
    })
})
.doc("The share of the variance of y that the line explains.", on_a_line!("regr_r2"), "1.0");

const fn of_numbers(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[Input::Numeric, Input::Numeric], decided_later, Body::Replaced(build)).coerced_by(
        |args, dialect| args.iter().map(|arg| read_as(&DataType::Double, |_| false, arg, dialect)).collect(),
    )
}

const fn of_doubles(name: &'static str, build: fn(&[Expr], Dialect) -> Expr) -> Function {
    Function::new(name, &[DOUBLE, DOUBLE], decided_later, Body::Replaced(build)).coerced_by(
        |args, dialect| {
            args.iter().map(|arg| read_as(&DataType::Double, DataType::is_numeric, arg, dialect)).collect()
        },
    )
}

fn if_accepted(function: &'static Function, args: &[Expr], dialect: Dialect, replacement: Expr) -> Expr {
    if function.signature.check(args).is_ok() { replacement } else { refused(function, args, dialect) }
}

fn mean(args: &[Expr], side: usize, dialect: Dialect) -> Expr {
    let is_point = args[0].test_not_null().and(&args[1].test_not_null());
    AVG.call(vec![is_point.then_else(&args[side], &Expr::null(args[side].data_type().clone()))], dialect)
}

fn squares(args: &[Expr], side: usize, dialect: Dialect) -> Expr {
    static SQUARES: Function = statistic("regrreplacement", &[DOUBLE], |call| {
        summarize(call, |moments: &Moments| Some(moments.squares))
    });
    let is_gap = args[0].test_null().or(&args[1].test_null());
    SQUARES.call(vec![is_gap.then_else(&Expr::null(DataType::Double), &args[side])], dialect)
}

#[derive(Default)]
struct Line {
    /// Of `x` and then `y`.
    pairs: Pairs,
    x: Moments,
}

impl Line {
    fn slope(&self) -> Option<f64> {
        (self.x.squares != 0.0).then(|| self.pairs.products / self.x.squares)
    }
}

impl Summary<7> for Line {
    type Input = (f64, f64);
    const NAMES: [&'static str; 7] = ["n", "xAvg", "yAvg", "ck", "n", "avg", "m2"];

    #[inline]
    fn add(&mut self, (y, x): (f64, f64)) {
        self.pairs.add((x, y));
        self.x.add(x);
    }

    fn merge(&mut self, other: Line) {
        self.pairs.merge(other.pairs);
        self.x.merge(other.x);
    }

    fn save(&self) -> [f64; 7] {
        let [count, x_mean, y_mean, products] = self.pairs.save();
        [count, x_mean, y_mean, products, self.x.count, self.x.mean, self.x.squares]
    }

    fn load([pairs @ .., count, mean, squares]: [f64; 7]) -> Line {
        Line { pairs: Pairs::load(pairs), x: Moments { count, mean, squares } }
    }
}
