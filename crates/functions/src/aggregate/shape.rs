//! Skewness and kurtosis, from the third and fourth powers of the distances to the mean.
//!
//! When a row moves the mean, each sum of powers is corrected from the sums of the lower ones, so one pass is
//! enough.

use catalyst_expressions::Function;

use super::statistic::{Summary, statistic, summarize};
use super::variance::Moments;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SKEWNESS, &KURTOSIS];

static SKEWNESS: Function = statistic("skewness", &[DOUBLE], |call| {
    summarize(call, |Cubes { lower: Moments { count, squares, .. }, cubes }| {
        (*squares != 0.0).then(|| count.sqrt() * cubes / (squares * squares * squares).sqrt())
    })
})
.doc("How lopsided the values are.", "skewness(x) FROM VALUES (2), (4), (6) t(x)", "0.0");

static KURTOSIS: Function = statistic("kurtosis", &[DOUBLE], |call| {
    summarize(call, |Fourths { lower, fourths }| {
        let Moments { count, squares, .. } = lower.lower;
        (squares != 0.0).then(|| count * fourths / (squares * squares) - 3.0)
    })
})
.doc(
    "How much heavier the values' tails are than a normal distribution's.",
    "kurtosis(x) FROM VALUES (2), (4), (6) t(x)",
    "-1.5",
);

#[derive(Clone, Copy, Default)]
struct Cubes {
    lower: Moments,
    cubes: f64,
}

impl Summary<4> for Cubes {
    type Input = f64;
    const NAMES: [&'static str; 4] = ["n", "avg", "m2", "m3"];

    fn add(&mut self, value: f64) {
        let (distance, shift) = self.lower.step(value, 1.0);
        self.lower.add(value);
        self.cubes =
            self.cubes - 3.0 * shift * self.lower.squares + distance * (distance * distance - shift * shift);
    }

    fn merge(&mut self, other: Cubes) {
        let (a, b) = (self.lower, other.lower);
        let (distance, shift) = a.step(b.mean, b.count);
        self.cubes = self.cubes
            + other.cubes
            + shift * shift * distance * a.count * b.count * (a.count - b.count)
            + 3.0 * shift * (a.count * b.squares - b.count * a.squares);
        self.lower.merge(b);
    }

    fn save(&self) -> [f64; 4] {
        [self.lower.count, self.lower.mean, self.lower.squares, self.cubes]
    }

    fn load([lower @ .., cubes]: [f64; 4]) -> Cubes {
        Cubes { lower: Moments::load(lower), cubes }
    }
}

#[derive(Default)]
struct Fourths {
    lower: Cubes,
    fourths: f64,
}

impl Summary<5> for Fourths {
    type Input = f64;
    const NAMES: [&'static str; 5] = ["n", "avg", "m2", "m3", "m4"];

    fn add(&mut self, value: f64) {
        let (distance, shift) = self.lower.lower.step(value, 1.0);
        self.lower.add(value);
        self.fourths =
            self.fourths - 4.0 * shift * self.lower.cubes - 6.0 * (shift * shift) * self.lower.lower.squares
                + distance * (distance.powi(3) - shift.powi(3));
    }

    fn merge(&mut self, other: Fourths) {
        let (a, b) = (self.lower.lower, other.lower.lower);
        let ((distance, shift), m, n) = (a.step(b.mean, b.count), a.count, b.count);
        self.fourths = self.fourths
            + other.fourths
            + shift.powi(3) * distance * m * n * (m * m - m * n + n * n)
            + 6.0 * shift * shift * (m * m * b.squares + n * n * a.squares)
            + 4.0 * shift * (m * other.lower.cubes - n * self.lower.cubes);
        self.lower.merge(other.lower);
    }

    fn save(&self) -> [f64; 5] {
        let [count, mean, squares, cubes] = self.lower.save();
        [count, mean, squares, cubes, self.fourths]
    }

    fn load([lower @ .., fourths]: [f64; 5]) -> Fourths {
        Fourths { lower: Cubes::load(lower), fourths }
    }
}
