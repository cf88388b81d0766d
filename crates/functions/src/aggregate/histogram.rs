//! `histogram_numeric`: an approximate histogram, made in one pass.
//!
//! Each value starts as a bin of its own. Whenever there are too many, the two closest become one at their
//! weighted mean. So the result depends on the order of the rows, and on how they are split among tasks.

use catalyst_expressions::kernel::Native;
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::{DataType, Field, Result, Value, bail, text};

use super::fold::Fold;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&HISTOGRAM_NUMERIC];

static HISTOGRAM_NUMERIC: Function = Function::new(
    "histogram_numeric",
    &[Input::OneOf(&[Input::Numeric, DATE, ANY_TIMESTAMP, Input::Interval]), INT],
    bins_type,
    Body::Aggregate(|call| {
        Histogram { most: most_bins(call.args)?, of: call.input(0).clone() }.accumulator(call)
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.shown_as(|call| with_settings("0, 0", call))
.doc(
    "At most n bins, each with its centre `x` and its height `y`.",
    "histogram_numeric(n, 2) FROM VALUES (2), (4), (20) t(n)",
    r#"[{"x":3,"y":2.0},{"x":20,"y":1.0}]"#,
);

fn most_bins(args: &[Expr]) -> Result<usize> {
    match constant("nb", &args[1])? {
        Value::Int(bins @ 2..) => Ok(bins as usize),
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
    of: DataType,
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
            let (mut closest, mut least, mut tied) = (0, self.bins[1].centre - self.bins[0].centre, 1.0);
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

impl Histogram {
    /// A bin's centre, in the type of the input.
    fn typed(&self, centre: f64) -> Value {
        match &self.of {
            DataType::Byte => Value::Byte(centre as i8),
            DataType::Short => Value::Short(centre as i16),
            DataType::Int | DataType::Date | DataType::YearMonthInterval(_) => {
                (centre as i32).into_value(&self.of)
            }
            DataType::Float => Value::Float(centre as f32),
            DataType::Double => Value::Double(centre),
            DataType::Decimal(to) => {
                let unscaled = to.parse(&text::render(|out| text::write_double(out, centre))).flatten();
                unscaled.map(|unscaled| unscaled.into_value(&self.of)).into()
            }
            _ => (centre as i64).into_value(&self.of),
        }
    }
}

impl Fold for Histogram {
    type Input = Value;
    type State = Bins;
    /// Each bin's centre and then its height.
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        vec![Field::new("buf", DataType::array(DataType::Double, false), true)]
    }

    fn add(&self, state: &mut Bins, value: Value) -> Result<()> {
        let centre = position(&value);
        let at = state.bins.partition_point(|bin| bin.centre < centre);
        match state.bins.get_mut(at).filter(|bin| bin.centre == centre) {
            Some(bin) => bin.height += 1.0,
            None => state.bins.insert(at, Bin { centre, height: 1.0 }),
        }
        state.shrink_to(self.most);
        Ok(())
    }

    fn save(&self, state: &Bins) -> Self::Buffer {
        let numbers = state.bins.iter().flat_map(|bin| [bin.centre, bin.height]);
        (Some(Value::Array(numbers.map(Value::Double).collect())),)
    }

    fn merge(&self, state: &mut Bins, (other,): Self::Buffer) -> Result<()> {
        let bins = other.iter().flat_map(|numbers| crate::collection::element::items(numbers).chunks(2));
        state.bins.extend(bins.map(|bin| Bin { centre: position(&bin[0]), height: position(&bin[1]) }));
        state.bins.sort_by(|a, b| a.centre.total_cmp(&b.centre));
        // Two tasks may have seen the same value.
        state.bins.dedup_by(|next, kept| {
            (next.centre == kept.centre).then(|| kept.height += next.height).is_some()
        });
        state.shrink_to(self.most);
        Ok(())
    }

    fn finish(&self, state: &Bins) -> Result<Option<Value>> {
        let bins =
            state.bins.iter().map(|bin| Value::Struct([self.typed(bin.centre), bin.height.into()].into()));
        Ok((!state.bins.is_empty()).then(|| Value::Array(bins.collect())))
    }
}

/// Where a value lies on the histogram's axis.
fn position(value: &Value) -> f64 {
    match *value {
        Value::Float(number) => number.into(),
        Value::Double(number) => number,
        Value::Decimal(number) => number.to_f64(),
        Value::Date(count) | Value::YearMonthInterval(count) => count.into(),
        Value::Timestamp(micros) | Value::TimestampNtz(micros) | Value::DayTimeInterval(micros) => {
            micros as f64
        }
        _ => value.as_integer().unwrap_or_default() as f64,
    }
}
