//! `histogram_numeric`: an approximate histogram, made in one pass.
//!
//! Each value starts as a bin of its own. Whenever there are too many, the two closest become one at their
//! weighted mean. So the result depends on the order of the rows, and on how they are partitioned. As in
//! Spark, two partitions that have seen the same value may each keep a bin for it.

use arrow_array::ArrayRef;
use catalyst_expressions::{Binding, Body, Expr, Function};
use catalyst_types::{DataType, Field, Result, Value, bail};

use super::axis::{Axis, MEASURABLE};
use super::fold::Fold;
use super::records;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&HISTOGRAM_NUMERIC];

static HISTOGRAM_NUMERIC: Function = Function::new(
    "histogram_numeric",
    &[MEASURABLE, INT],
    bins_type,
    Body::Aggregate(|call| {
        Histogram { most: most_bins(call.args)?, axis: Axis(call.input(0).clone()) }.accumulator(call)
    }),
)
.shown_as(with_buffer_offsets)
.doc(
    "At most n bins, each with its centre `x` and its height `y`.",
    "histogram_numeric(n, 2) FROM VALUES (2), (4), (20) t(n)",
    r#"[{"x":3,"y":2.0},{"x":20,"y":1.0}]"#,
);

fn most_bins(args: &[Expr]) -> Result<usize> {
    match constant("nb", &args[1])? {
        Value::Int(bins @ 2..) => Ok(bins as usize),
        Value::Null => bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "The number of bins must not be NULL."),
        _ => bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "A histogram needs at least two bins."),
    }
}

fn bins_type(args: &[Expr]) -> Result<DataType> {
    most_bins(args)?;
    let bin = [Field::new("x", args[0].data_type().clone(), true), Field::new("y", DataType::Double, true)];
    Ok(DataType::array(DataType::Struct(bin.into()), true))
}

struct Histogram {
    most: usize,
    axis: Axis,
}

#[derive(Clone, Copy)]
struct Bin {
    centre: f64,
    height: f64,
}

#[derive(Default)]
struct Bins {
    /// In order of their centres.
    bins: Vec<Bin>,
    ties: TieBreaker,
}

impl Bins {
    fn shrink_to(&mut self, most: usize) {
        while self.bins.len() > most {
            let mut closest = 0;
            let mut least = self.bins[1].centre - self.bins[0].centre;
            let mut tied = 1.0;
            for (position, pair) in self.bins.windows(2).enumerate().skip(1) {
                let gap = pair[1].centre - pair[0].centre;
                if gap < least {
                    (closest, least, tied) = (position, gap, 1.0);
                } else if gap == least {
                    tied += 1.0;
                    closest = if self.ties.next() <= 1.0 / tied { position } else { closest };
                }
            }
            let (upper, lower) = (self.bins.remove(closest + 1), &mut self.bins[closest]);
            let height = lower.height + upper.height;
            let centre = lower.centre * (lower.height / height) + upper.centre / height * upper.height;
            *lower = Bin { centre, height };
        }
    }
}

/// Always joining the first of several equally close pairs would skew the bins, so one is drawn at random.
/// This is the sequence of `java.util.Random` from the seed that Spark uses, so that the draws agree.
struct TieBreaker(u64);

const MULTIPLIER: u64 = 0x5_DEEC_E66D;

impl Default for TieBreaker {
    fn default() -> TieBreaker {
        TieBreaker(31183 ^ MULTIPLIER)
    }
}

impl TieBreaker {
    /// A number from 0 up to 1.
    fn next(&mut self) -> f64 {
        let [high, low] = [26, 27].map(|bits| {
            self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) % (1 << 48);
            self.0 >> (48 - bits)
        });
        (high << 27 | low) as f64 / (1u64 << 53) as f64
    }
}

impl Fold for Histogram {
    type Input = f64;
    type State = Bins;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        records::fields()
    }

    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        vec![self.axis.positions(&args[0])]
    }

    fn add(&self, state: &mut Bins, centre: f64) -> Result<()> {
        let at = state.bins.partition_point(|bin| bin.centre < centre);
        match state.bins.get_mut(at).filter(|bin| bin.centre == centre) {
            Some(bin) => bin.height += 1.0,
            None => state.bins.insert(at, Bin { centre, height: 1.0 }),
        }
        state.shrink_to(self.most);
        Ok(())
    }

    fn save(&self, state: &Bins) -> Self::Buffer {
        records::pack(state.bins.iter().map(|bin| [bin.centre, bin.height].map(f64::to_bits)))
    }

    fn merge(&self, state: &mut Bins, other: Self::Buffer) -> Result<()> {
        let bins = records::unpack(&other).map(|bin| bin.map(f64::from_bits));
        state.bins.extend(bins.map(|[centre, height]| Bin { centre, height }));
        state.bins.sort_by(|a, b| a.centre.total_cmp(&b.centre));
        state.shrink_to(self.most);
        Ok(())
    }

    fn finish(&self, state: &Bins) -> Result<Option<Value>> {
        let bins = state
            .bins
            .iter()
            .map(|bin| Value::Struct([self.axis.value_at(bin.centre), bin.height.into()].into()));
        Ok((!state.bins.is_empty()).then(|| Value::Array(bins.collect())))
    }
}
