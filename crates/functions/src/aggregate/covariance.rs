//! How two columns vary together. Rows in which either is NULL are left out.
//!
//! As for the variance, the sums are of distances from running means.

use catalyst_expressions::Function;

use super::statistic::{Summary, statistic, summarize};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&COVAR_POP, &COVAR_SAMP, &CORR];

static COVAR_POP: Function = statistic("covar_pop", &[DOUBLE, DOUBLE], |call| {
    summarize(call, |pairs: &Pairs| Some(pairs.products / pairs.count))
})
.doc("The covariance of a whole population.", "covar_pop(x, y) FROM VALUES (1, 2), (3, 8) t(x, y)", "3.0");

static COVAR_SAMP: Function = statistic("covar_samp", &[DOUBLE, DOUBLE], |call| {
    summarize(call, |pairs: &Pairs| (pairs.count > 1.0).then(|| pairs.products / (pairs.count - 1.0)))
})
.doc("The covariance of a sample.", "covar_samp(x, y) FROM VALUES (1, 2), (3, 8) t(x, y)", "6.0");

static CORR: Function =
    statistic("corr", &[DOUBLE, DOUBLE], |call| summarize(call, Correlation::coefficient)).doc(
        "Pearson's correlation, from -1 to 1. It is NULL if either column is constant.",
        "corr(x, y) FROM VALUES (1, 8), (3, 2) t(x, y)",
        "-1.0",
    );

#[derive(Clone, Copy, Default)]
pub(super) struct Pairs {
    pub count: f64,
    pub means: [f64; 2],
    /// The sum of each row's two distances from the means, multiplied.
    pub products: f64,
}

impl Pairs {
    fn distances(&self, to: [f64; 2]) -> [f64; 2] {
        [to[0] - self.means[0], to[1] - self.means[1]]
    }
}

impl Summary<4> for Pairs {
    type Input = (f64, f64);
    const NAMES: [&'static str; 4] = ["n", "xAvg", "yAvg", "ck"];

    #[inline]
    fn add(&mut self, (x, y): (f64, f64)) {
        let distances = self.distances([x, y]);
        self.count += 1.0;
        self.means = [0, 1].map(|side| self.means[side] + distances[side] / self.count);
        self.products += distances[0] * (y - self.means[1]);
    }

    fn merge(&mut self, other: Pairs) {
        let distances = self.distances(other.means);
        let count = self.count + other.count;
        self.products =
            self.products + other.products + distances[0] * (distances[1] / count) * self.count * other.count;
        self.means = [0, 1].map(|side| self.means[side] + distances[side] / count * other.count);
        self.count = count;
    }

    fn save(&self) -> [f64; 4] {
        [self.count, self.means[0], self.means[1], self.products]
    }

    fn load([count, means @ .., products]: [f64; 4]) -> Pairs {
        Pairs { count, means, products }
    }
}

#[derive(Default)]
pub(super) struct Correlation {
    pairs: Pairs,
    /// For each column, the sum of the squared distances from its mean.
    pub squares: [f64; 2],
}

impl Correlation {
    pub fn coefficient(&self) -> Option<f64> {
        let spread = (self.squares[0] * self.squares[1]).sqrt();
        (spread != 0.0).then(|| self.pairs.products / spread)
    }
}

impl Summary<6> for Correlation {
    type Input = (f64, f64);
    const NAMES: [&'static str; 6] = ["n", "xAvg", "yAvg", "ck", "xMk", "yMk"];

    #[inline]
    fn add(&mut self, (x, y): (f64, f64)) {
        let before = self.pairs.distances([x, y]);
        self.pairs.add((x, y));
        let after = self.pairs.distances([x, y]);
        self.squares = [0, 1].map(|side| self.squares[side] + before[side] * after[side]);
    }

    fn merge(&mut self, other: Correlation) {
        let (a, b) = (self.pairs, other.pairs);
        let between = a.distances(b.means).map(|gap| gap * (gap / (a.count + b.count)) * a.count * b.count);
        self.squares = [0, 1].map(|side| self.squares[side] + other.squares[side] + between[side]);
        self.pairs.merge(b);
    }

    fn save(&self) -> [f64; 6] {
        let [count, x_mean, y_mean, products] = self.pairs.save();
        [count, x_mean, y_mean, products, self.squares[0], self.squares[1]]
    }

    fn load([pairs @ .., x_squares, y_squares]: [f64; 6]) -> Correlation {
        Correlation { pairs: Pairs::load(pairs), squares: [x_squares, y_squares] }
    }
}
