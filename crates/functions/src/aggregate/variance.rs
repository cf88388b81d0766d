//! Variance and standard deviation.
//!
//! The state is a count, a mean, and the sum of squared distances from that mean (Welford's method). Summing
//! the squares themselves would cancel away most digits when the values are large and close together.

use catalyst_expressions::{Accumulator, Binding, Body, Function, Nulls};
use catalyst_types::{DataType, Field, Result};

use super::fold::Fold;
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
    spread("var_samp", |call| Spread { is_sample: true, is_root: false }.accumulator(call)).doc(
        "The variance of a sample. It takes two values.",
        "var_samp(5)",
        "NULL",
    );

static VAR_POP: Function =
    spread("var_pop", |call| Spread { is_sample: false, is_root: false }.accumulator(call)).doc(
        "The variance of a whole population.",
        "var_pop(5)",
        "0.0",
    );

static STDDEV_SAMP: Function =
    spread("stddev_samp", |call| Spread { is_sample: true, is_root: true }.accumulator(call)).doc(
        "The standard deviation of a sample. It takes two values.",
        "stddev_samp(5)",
        "NULL",
    );

static STDDEV_POP: Function =
    spread("stddev_pop", |call| Spread { is_sample: false, is_root: true }.accumulator(call)).doc(
        "The standard deviation of a whole population.",
        "stddev_pop(5)",
        "0.0",
    );

const fn spread(name: &'static str, bind: fn(&Binding) -> Result<Box<dyn Accumulator>>) -> Function {
    Function::new(name, &[DOUBLE], same_as_first, Body::Aggregate(bind)).with_nulls(Nulls::PropagateOrProduce)
}

struct Spread {
    is_sample: bool,
    is_root: bool,
}

#[derive(Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Fold for Spread {
    type Input = f64;
    type State = Moments;
    type Buffer = (Option<f64>, Option<f64>, Option<f64>);
    type Output = f64;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        ["n", "avg", "m2"].map(|name| Field::new(name, DataType::Double, false)).into()
    }

    #[inline]
    fn add(&self, moments: &mut Moments, value: f64) -> Result<()> {
        moments.count += 1.0;
        let distance = value - moments.mean;
        let shift = distance / moments.count;
        moments.mean += shift;
        moments.squares += distance * (distance - shift);
        Ok(())
    }

    fn save(&self, moments: &Moments) -> Self::Buffer {
        (Some(moments.count), Some(moments.mean), Some(moments.squares))
    }

    fn merge(&self, moments: &mut Moments, other: Self::Buffer) -> Result<()> {
        match other {
            (Some(count), Some(mean), Some(squares)) if moments.count == 0.0 => {
                *moments = Moments { count, mean, squares }
            }
            (Some(count), Some(mean), Some(squares)) if count > 0.0 => {
                let distance = mean - moments.mean;
                let shift = distance / (moments.count + count);
                moments.squares = moments.squares + squares + distance * shift * moments.count * count;
                moments.mean += shift * count;
                moments.count += count;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&self, moments: &Moments) -> Result<Option<f64>> {
        let freedom = moments.count - f64::from(self.is_sample);
        let variance = (freedom > 0.0).then(|| moments.squares / freedom);
        Ok(if self.is_root { variance.map(f64::sqrt) } else { variance })
    }
}
