//! Variance and standard deviation.
//!
//! The state is a count, a mean, and the sum of squared distances from that mean (Welford's method). Summing
//! the squares themselves would cancel away most digits when the values are large and close together.

use catalyst_expressions::Function;

use super::statistic::{Summary, statistic, summarize};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &VAR_SAMP,
    &VAR_SAMP.synonym("variance"),
    &VAR_POP,
    &STDDEV_SAMP,
    &STDDEV_SAMP.synonym("stddev"),
    &STDDEV_SAMP.synonym("std"),
    &STDDEV_POP,
];

static VAR_SAMP: Function =
    statistic("var_samp", &[DOUBLE], |call| summarize(call, |moments: &Moments| moments.variance(1.0))).doc(
        "The variance of a sample. It takes two values.",
        "var_samp(5)",
        "NULL",
    );

static VAR_POP: Function =
    statistic("var_pop", &[DOUBLE], |call| summarize(call, |moments: &Moments| moments.variance(0.0))).doc(
        "The variance of a whole population.",
        "var_pop(5)",
        "0.0",
    );

static STDDEV_SAMP: Function = statistic("stddev_samp", &[DOUBLE], |call| {
    summarize(call, |moments: &Moments| moments.variance(1.0).map(f64::sqrt))
})
.doc("The standard deviation of a sample. It takes two values.", "stddev_samp(5)", "NULL");

static STDDEV_POP: Function = statistic("stddev_pop", &[DOUBLE], |call| {
    summarize(call, |moments: &Moments| moments.variance(0.0).map(f64::sqrt))
})
.doc("The standard deviation of a whole population.", "stddev_pop(5)", "0.0");

#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub count: f64,
    pub mean: f64,
    pub squares: f64,
}

impl Moments {
    /// How far `rows` more rows around `mean` are from this mean, and how far each of them would move it.
    #[inline]
    pub fn step(&self, mean: f64, rows: f64) -> (f64, f64) {
        let distance = mean - self.mean;
        (distance, distance / (self.count + rows))
    }

    /// A sample `spends` one of its values on estimating the mean.
    fn variance(&self, spends: f64) -> Option<f64> {
        (self.count > spends).then(|| self.squares / (self.count - spends))
    }
}

impl Summary<3> for Moments {
    type Input = f64;
    const NAMES: [&'static str; 3] = ["n", "avg", "m2"];

    #[inline]
    fn add(&mut self, value: f64) {
        let (distance, shift) = self.step(value, 1.0);
        self.count += 1.0;
        self.mean += shift;
        self.squares += distance * (distance - shift);
    }

    fn merge(&mut self, other: Moments) {
        let (distance, shift) = self.step(other.mean, other.count);
        self.squares = self.squares + other.squares + distance * shift * self.count * other.count;
        self.mean += shift * other.count;
        self.count += other.count;
    }

    fn save(&self) -> [f64; 3] {
        [self.count, self.mean, self.squares]
    }

    fn load([count, mean, squares]: [f64; 3]) -> Moments {
        Moments { count, mean, squares }
    }
}
