//! Aggregates that keep a few running doubles and work out one double from them.

use catalyst_expressions::kernel::Arguments;
use catalyst_expressions::{Accumulator, Binding, Body, Function, Input};
use catalyst_types::{DataType, Field, Result};

use super::fold::Fold;

/// What is kept of a group's rows: `N` doubles, of which the first counts the rows.
pub(super) trait Summary<const N: usize>: Default + Send + Sync + 'static {
    type Input: Arguments;
    const NAMES: [&'static str; N];

    fn add(&mut self, input: <Self::Input as Arguments>::Values<'_>);
    /// Both summaries have seen rows.
    fn merge(&mut self, other: Self);
    fn save(&self) -> [f64; N];
    fn load(saved: [f64; N]) -> Self;
}

/// An aggregate that takes doubles, and gives a double or NULL.
pub(super) const fn statistic(
    name: &'static str,
    inputs: &'static [Input],
    bind: fn(&Binding) -> Result<Box<dyn Accumulator>>,
) -> Function {
    Function::new(name, inputs, |_| Ok(DataType::Double), Body::Aggregate(bind))
}

/// An accumulator that gives NULL for a group with no rows, and else what `finish` makes of its summary.
pub(super) fn summarize<S: Summary<N>, const N: usize>(
    call: &Binding,
    finish: fn(&S) -> Option<f64>,
) -> Result<Box<dyn Accumulator>> {
    Statistic { finish }.accumulator(call)
}

struct Statistic<S, const N: usize> {
    finish: fn(&S) -> Option<f64>,
}

impl<S: Summary<N>, const N: usize> Fold for Statistic<S, N> {
    type Input = S::Input;
    type State = S;
    type Buffer = [f64; N];
    type Output = f64;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        S::NAMES.map(|name| Field::new(name, DataType::Double, false)).into()
    }

    #[inline]
    fn add(&self, summary: &mut S, input: <S::Input as Arguments>::Values<'_>) -> Result<()> {
        summary.add(input);
        Ok(())
    }

    fn save(&self, summary: &S) -> [f64; N] {
        summary.save()
    }

    fn merge(&self, summary: &mut S, other: [f64; N]) -> Result<()> {
        if summary.save()[0] == 0.0 {
            *summary = S::load(other);
        } else if other[0] > 0.0 {
            summary.merge(S::load(other));
        }
        Ok(())
    }

    fn finish(&self, summary: &S) -> Result<Option<f64>> {
        Ok((self.finish)(summary).filter(|_| summary.save()[0] > 0.0))
    }
}
