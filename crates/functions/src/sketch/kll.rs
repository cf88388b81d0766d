//! KLL sketches, which give the quantiles of many numbers.

use std::fmt::Debug;
use std::marker::PhantomData;

use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Binding, Body, Expr, Function, Input};
use catalyst_types::{DataType, Error, Result, Value, bail};
use datasketches::codec;
use datasketches::common::NonNanFloat;
use datasketches::common::SearchCriteria::Inclusive;
use datasketches::kll::KllSketch;

use super::{Build, Merge, building, merging, of_two, size, unreadable};
use crate::describe::*;
use crate::registry::Family;

const INVALID: &str = "KLL_INVALID_INPUT_SKETCH_BUFFER";
const USUAL_SIZE: u16 = 200;
const FLOAT: Input = Input::Exact(DataType::Float);

/// An example, in which `s` is a sketch of the numbers from 0 to 8.
macro_rules! example {
    ($of:literal, $($call:literal),+) => {
        concat!($($call,)+ " FROM (SELECT kll_sketch_agg_", $of, "(CAST(id AS ", $of, ")) s FROM range(9))")
    };
}

/// Spark has each function once for each type of number.
macro_rules! functions {
    ($of:literal, $item:ty, $input:expr, $median:literal) => {
        &[
            &building::<Quantiles<$item>>(concat!("kll_sketch_agg_", $of), &[$input, INT])
                .optional_after(1, &[])
                .doc(
                    "A KLL sketch of the numbers. A larger k, from 8 to 65535, is more exact.",
                    example!($of, "kll_sketch_get_n_", $of, "(s)"),
                    "9",
                ),
            &merging::<Quantiles<$item>>(concat!("kll_merge_agg_", $of), &[BINARY, INT])
                .optional_after(1, &[])
                .doc(
                    "KLL sketches merged into one.",
                    example!($of, "kll_sketch_get_n_", $of, "(kll_merge_agg_", $of, "(s))"),
                    "9",
                ),
            &of_two::<Quantiles<$item>>(concat!("kll_sketch_merge_", $of), &[BINARY, BINARY]).doc(
                "Two KLL sketches merged into one.",
                example!($of, "kll_sketch_get_n_", $of, "(kll_sketch_merge_", $of, "(s, s))"),
                "18",
            ),
            &Function::new(
                concat!("kll_sketch_get_n_", $of),
                &[BINARY],
                |_| Ok(DataType::Long),
                Body::Scalar(count::<$item>),
            )
            .doc(
                "How many numbers a KLL sketch has seen.",
                example!($of, "kll_sketch_get_n_", $of, "(s)"),
                "9",
            ),
            &Function::new(
                concat!("kll_sketch_get_quantile_", $of),
                &[BINARY, Input::OneOf(&[DOUBLE, Input::Array])],
                |args| one_for_each(&args[1], <$item>::TYPE),
                Body::Scalar(|call| asking::<$item>(call, &DataType::Double, quantile)),
            )
            .doc(
                "The number at a rank from 0 to 1, or at each of an array.",
                example!($of, "kll_sketch_get_quantile_", $of, "(s, 0.5)"),
                $median,
            ),
            &Function::new(
                concat!("kll_sketch_get_rank_", $of),
                &[BINARY, Input::OneOf(&[$input, Input::Array])],
                |args| one_for_each(&args[1], DataType::Double),
                Body::Scalar(|call| asking::<$item>(call, &<$item>::TYPE, rank)),
            )
            .doc(
                "The share that is at most a number, or each of an array.",
                example!($of, "kll_sketch_get_rank_", $of, "(s, 8)"),
                "1.0",
            ),
            &Function::new(
                concat!("kll_sketch_to_string_", $of),
                &[BINARY],
                |_| Ok(DataType::String),
                Body::Scalar(describe::<$item>),
            )
            .doc(
                "A description of a KLL sketch, for a person to read.",
                example!($of, "left(kll_sketch_to_string_", $of, "(s), 23)"),
                "KLL sketch of 9 numbers",
            ),
        ]
    };
}

pub(super) const OF_BIGINTS: Family = functions!("bigint", i64, LONG, "4");
pub(super) const OF_FLOATS: Family = functions!("float", NonNanFloat<f32>, FLOAT, "4.0");
pub(super) const OF_DOUBLES: Family = functions!("double", NonNanFloat<f64>, DOUBLE, "4.0");

trait Item: codec::Value + Clone + Debug + Ord + Send + Sync + 'static {
    const TYPE: DataType;

    /// `None` for NaN, which has no rank.
    fn of(value: &Value) -> Option<Self>;
    fn value(self) -> Value;
}

macro_rules! item {
    ($item:ty, $variant:ident, $wrap:expr, $unwrap:expr) => {
        impl Item for $item {
            const TYPE: DataType = DataType::$variant;

            fn of(value: &Value) -> Option<Self> {
                if let Value::$variant(number) = value { $wrap(*number) } else { None }
            }

            fn value(self) -> Value {
                Value::$variant($unwrap(self))
            }
        }
    };
}

item!(i64, Long, Some, i64::from);
item!(NonNanFloat<f32>, Float, |number| Self::new(number).ok(), Self::into_inner);
item!(NonNanFloat<f64>, Double, |number| Self::new(number).ok(), Self::into_inner);

/// Its choices are seeded, so that the same rows in the same order give the same sketch.
fn read<T: Item>(sketch: &[u8]) -> Result<KllSketch<T>> {
    Ok(KllSketch::deserialize(sketch).map_err(unreadable(INVALID))?.with_random_seed(0))
}

fn count<T: Item>(call: &Binding) -> Bound {
    call.kernel::<Bytes, _>(|sketch| read::<T>(sketch).map(|sketch| sketch.total_weight() as i64))
}

fn describe<T: Item>(call: &Binding) -> Bound {
    call.kernel::<Bytes, _>(|sketch| -> Result<Value> {
        let sketch = read::<T>(sketch)?;
        let range = sketch
            .min_item()
            .zip(sketch.max_item())
            .map(|(least, most)| format!(" from {least:?} to {most:?}"));
        let seen = sketch.total_weight();
        let kept = sketch.num_retained();
        let k = sketch.k();
        Ok(format!(
            "KLL sketch of {seen} numbers{}, which keeps {kept}, with k = {k}",
            range.unwrap_or_default()
        )
        .into())
    })
}

fn one_for_each(questions: &Expr, answer: DataType) -> Result<DataType> {
    constant("rank or quantile", questions)?;
    Ok(if questions.data_type().is_nested() { DataType::array(answer, false) } else { answer })
}

/// Asks each sketch about the second argument, which is one value of the type `of` or an array of them.
fn asking<T: Item>(
    call: &Binding,
    of: &DataType,
    ask: fn(&KllSketch<T>, &Value) -> Result<Option<Value>>,
) -> Bound {
    let of = if call.input(1).is_nested() { DataType::array(of.clone(), true) } else { of.clone() };
    // A bad question is an error only for a row that asks it.
    let questions = call.args[1].cast(of, call.dialect).eval(&[]);
    call.kernel::<Bytes, _>(move |sketch| {
        let sketch = read(sketch)?;
        let answer = |question| {
            ask(&sketch, question)?
                .ok_or_else(|| Error::new(INVALID, "An empty sketch, NULL and NaN have no ranks."))
        };
        match questions.as_ref().map_err(Error::clone)? {
            Value::Array(several) => several.iter().map(answer).collect::<Result<_>>().map(Value::Array),
            one => answer(one),
        }
    })
}

fn quantile<T: Item>(sketch: &KllSketch<T>, rank: &Value) -> Result<Option<Value>> {
    match rank {
        Value::Double(rank @ 0.0..=1.0) => {
            Ok(sketch.quantile(*rank, Inclusive).map_err(unreadable(INVALID))?.map(T::value))
        }
        _ => bail!("KLL_SKETCH_INVALID_QUANTILE_RANGE", "A rank is from 0 to 1."),
    }
}

fn rank<T: Item>(sketch: &KllSketch<T>, number: &Value) -> Result<Option<Value>> {
    Ok(T::of(number).and_then(|number| sketch.rank(&number, Inclusive)).map(Value::from))
}

/// With no size of its own, it takes that of the first sketch.
struct Quantiles<T>(Option<u16>, PhantomData<T>);

impl<T: Item> Quantiles<T> {
    fn empty(&self) -> Result<KllSketch<T>> {
        Ok(KllSketch::new(self.0.unwrap_or(USUAL_SIZE)).map_err(unreadable(INVALID))?.with_random_seed(0))
    }
}

impl<T: Item> Merge for Quantiles<T> {
    type State = KllSketch<T>;

    fn new(options: &[Value]) -> Result<Self> {
        Ok(Quantiles(options.first().map(|k| size(k, 8..=65535)).transpose()?, PhantomData))
    }

    fn start(&self) -> Result<KllSketch<T>> {
        self.empty()
    }

    fn absorb(&self, own: &mut KllSketch<T>, sketch: &[u8]) -> Result<()> {
        read(sketch)
            .map(|other| if own.is_empty() && self.0.is_none() { *own = other } else { own.merge(&other) })
    }

    fn finish(&self, own: &KllSketch<T>) -> Value {
        own.serialize()[..].into()
    }
}

impl<T: Item> Build for Quantiles<T> {
    fn add(&self, own: &mut KllSketch<T>, number: &Value, _: &Value) -> Result<()> {
        T::of(number).into_iter().for_each(|number| own.update(number));
        Ok(())
    }
}
