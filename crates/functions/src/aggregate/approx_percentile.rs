//! `approx_percentile`: a percentile from a summary of the values. `quantile_summary.rs` has the method.

use arrow_array::ArrayRef;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, lit};
use catalyst_types::{Field, Result, Value, bail};

use super::axis::{Axis, MEASURABLE};
use super::fold::Fold;
use super::fractions::{FRACTIONS, Fractions, percentile_casts};
use super::quantile_summary::{QuantileSummary, Sample, percentiles};
use super::records;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&APPROX_PERCENTILE, &APPROX_PERCENTILE.synonym("percentile_approx")];

static APPROX_PERCENTILE: Function = Function::new(
    "approx_percentile",
    &[MEASURABLE, FRACTIONS, Input::Integral],
    |args| Approximation::of(args).map(|it| it.fractions.result_type(it.axis.0)),
    Body::Aggregate(|call| Approximation::of(call.args)?.accumulator(call)),
)
.optional_after(2, &[|| lit(10_000)])
.coerced_by(percentile_casts)

.shown_as(with_buffer_offsets)
.doc(
    "A value whose rank is near a fraction of the rows. With an accuracy of n, it is off by at most 1/n of them.",
    "approx_percentile(id, array(0.1, 0.9)) FROM range(1, 51)",
    "[5,45]",
);

struct Approximation {
    fractions: Fractions,
    error: f64,
    axis: Axis,
}

impl Approximation {
    fn of(args: &[Expr]) -> Result<Approximation> {
        let fractions = Fractions::of(&args[1])?;
        let error = match constant("accuracy", &args[2])?.as_integer().map(i32::try_from) {
            Some(Ok(accuracy @ 1..)) => 1.0 / f64::from(accuracy),
            Some(_) => {
                bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "`accuracy` must be from 1 to {}.", i32::MAX)
            }
            None => bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "`accuracy` must not be NULL."),
        };
        Ok(Approximation { fractions, error, axis: Axis(args[0].data_type().clone()) })
    }
}

impl Fold for Approximation {
    type Input = f64;
    type State = QuantileSummary;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        records::fields()
    }

    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        vec![self.axis.positions(&args[0])]
    }

    #[inline]
    fn add(&self, summary: &mut QuantileSummary, value: f64) -> Result<()> {
        summary.add(value, self.error);
        Ok(())
    }

    fn save(&self, summary: &QuantileSummary) -> Self::Buffer {
        records::pack(summary.samples(self.error).iter().map(|it| [it.value.to_bits(), it.step, it.slack]))
    }

    fn merge(&self, summary: &mut QuantileSummary, other: Self::Buffer) -> Result<()> {
        let sample = |[value, step, slack]: [u64; 3]| Sample { value: f64::from_bits(value), step, slack };
        summary.merge(records::unpack(&other).map(sample).collect(), self.error);
        Ok(())
    }

    fn finish(&self, summary: &QuantileSummary) -> Result<Option<Value>> {
        let samples = summary.samples(self.error);
        if samples.is_empty() {
            return Ok(None);
        }
        let positions = self.fractions.wanted.iter().copied().map(percentiles(&samples, self.error));
        Ok(self.fractions.result(positions.map(|position| self.axis.value_at(position))))
    }
}
