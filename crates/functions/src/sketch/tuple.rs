//! Tuple sketches: theta sketches that keep a number, its *summary*, with each key. A *mode* says how two are combined.

use std::marker::PhantomData;

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Binding, Body, Expr, Function, lit};
use catalyst_types::{DataType, Result, Value, bail};
use datasketches::codec::{self, BytesReader, BytesWriter};
use datasketches::hash::value::raw_bytes;
use datasketches::tuple::{
    CompactTupleSketch, TupleANotB, TupleIntersection, TupleSketch, TupleSketchBuilder, TupleUnion,
    TupleUnionBuilder,
};

use super::{Build, KEY, Merge, building, key_bytes, merging, of_two, size, unreadable};
use crate::describe::*;
use crate::registry::Family;

const INVALID: &str = "TUPLE_INVALID_INPUT_SKETCH_BUFFER";
const MODE: &[fn() -> Expr] = &[|| lit("sum")];
const SIZE_AND_MODE: &[fn() -> Expr] = &[|| lit(12), || lit("sum")];

/// The example that counts the keys of `$call`, where `a` has the keys 0 to 8 and `b` has 1 to 9.
macro_rules! counting {
    ($of:literal, $function:literal, $args:literal) => {
        concat!(
            "tuple_sketch_estimate_",
            $of,
            "(",
            $function,
            $of,
            $args,
            ") FROM (SELECT tuple_sketch_agg_",
            $of,
            "(id, 1) a, tuple_sketch_agg_",
            $of,
            "(id + 1, 1) b FROM range(9))"
        )
    };
}

/// Spark has each function once for each type of summary.
macro_rules! functions {
    ($of:literal, $number:ty, $input:expr, $total:expr, $sum:literal) => {
        &[
            &building::<Union<$number>>(concat!("tuple_sketch_agg_", $of), &[KEY, $input, INT, STRING]).optional_after(2, SIZE_AND_MODE).doc(
                "A tuple sketch of keys and numbers, with 2^n entries. The mode is sum, min, max or alwaysone.",
                concat!("tuple_sketch_estimate_", $of, "(tuple_sketch_agg_", $of, "(id % 4, 1)) FROM range(9)"),
                "4.0",
            ),
            &merging::<Union<$number>>(concat!("tuple_union_agg_", $of), &[BINARY, INT, STRING])
                .optional_after(1, SIZE_AND_MODE)
                .doc("The union of tuple sketches.", counting!($of, "tuple_union_agg_", "(a)"), "9.0"),
            &merging::<Intersection<$number>>(concat!("tuple_intersection_agg_", $of), &[BINARY, STRING])
                .optional_after(1, MODE)
                .doc("The intersection of tuple sketches.", counting!($of, "tuple_intersection_agg_", "(a)"), "9.0"),
            &of_two::<Union<$number>>(concat!("tuple_union_", $of), &[BINARY, BINARY, INT, STRING])
                .optional_after(2, SIZE_AND_MODE)
                .doc("The union of two tuple sketches.", counting!($of, "tuple_union_", "(a, b)"), "10.0"),
            &of_two::<Intersection<$number>>(concat!("tuple_intersection_", $of), &[BINARY, BINARY, STRING])
                .optional_after(2, MODE)
                .doc("The intersection of two tuple sketches.", counting!($of, "tuple_intersection_", "(a, b)"), "8.0"),
            &Function::new(concat!("tuple_difference_", $of), &[BINARY, BINARY], same_as_first, Body::Scalar(difference::<$number>))
                .doc("What is in the first tuple sketch and not in the second.", counting!($of, "tuple_difference_", "(a, b)"), "1.0"),
            &measuring::<$number, true>(concat!("tuple_sketch_estimate_", $of)).doc(
                "About how many distinct keys a tuple sketch has seen.",
                concat!("tuple_sketch_estimate_", $of, "(tuple_sketch_agg_", $of, "('tea', 2))"),
                "1.0",
            ),
            &measuring::<$number, false>(concat!("tuple_sketch_theta_", $of)).doc(
                "The share of all keys that a tuple sketch keeps.",
                concat!("tuple_sketch_theta_", $of, "(tuple_sketch_agg_", $of, "('tea', 2))"),
                "1.0",
            ),
            &Function::new(concat!("tuple_sketch_summary_", $of), &[BINARY, STRING], |_| Ok($total), Body::Scalar(total::<$number>))
                .optional_after(1, MODE)
                .doc(
                    "The numbers that a tuple sketch keeps, combined by a mode.",
                    concat!("tuple_sketch_summary_", $of, "(tuple_sketch_agg_", $of, "(id % 4, 2)) FROM range(9)"),
                    $sum,
                ),
        ]
    };
}

pub(super) const OF_DOUBLES: Family = functions!("double", f64, DOUBLE, DataType::Double, "18.0");
pub(super) const OF_INTEGERS: Family = functions!("integer", i32, INT, DataType::Long, "18");

/// In the order that the binary format numbers them.
#[derive(Clone, Copy)]
enum Mode {
    Sum,
    Min,
    Max,
    AlwaysOne,
}

impl Mode {
    fn named(name: &str) -> Result<Mode> {
        Ok(match name.to_lowercase().as_str() {
            "sum" => Mode::Sum,
            "min" => Mode::Min,
            "max" => Mode::Max,
            "alwaysone" => Mode::AlwaysOne,
            _ => {
                bail!("TUPLE_INVALID_SKETCH_MODE", "A mode is sum, min, max or alwaysone, and not '{name}'.")
            }
        })
    }

    /// What no numbers come to.
    fn start(self) -> f64 {
        [0.0, f64::INFINITY, f64::NEG_INFINITY, 1.0][self as usize]
    }

    fn combine(self, a: f64, b: f64) -> f64 {
        [a + b, a.min(b), a.max(b), 1.0][self as usize]
    }
}

/// What a summary is stored as. It is worked on as a double, which holds any `INT`.
trait Number: codec::Value + Copy + Into<f64> + Send + Sync + 'static {
    fn from_double(number: f64) -> Self;
    /// The result of `tuple_sketch_summary`.
    fn total(number: f64) -> Value;
}

impl Number for f64 {
    fn from_double(number: f64) -> f64 {
        number
    }

    fn total(number: f64) -> Value {
        number.into()
    }
}

impl Number for i32 {
    /// A sum wraps round, as in Spark.
    fn from_double(number: f64) -> i32 {
        if number.is_finite() { number as i64 as i32 } else { number as i32 }
    }

    fn total(number: f64) -> Value {
        (number as i64).into()
    }
}

/// A number, and the byte for its mode that Java stores after it.
#[derive(Clone)]
struct Summary<N>(N, u8);

impl<N: Number> codec::Value for Summary<N> {
    fn encode(&self, writer: &mut BytesWriter) {
        self.0.encode(writer);
        writer.write_u8(self.1);
    }

    fn decode(reader: &mut BytesReader) -> Result<Self, datasketches::error::Error> {
        Ok(Summary(N::decode(reader)?, reader.read_u8()?))
    }
}

type Start<N> = Box<dyn Fn() -> Summary<N> + Send + Sync>;
type Update<N> = Box<dyn Fn(&mut Summary<N>, f64) + Send + Sync>;
type Combine<N> = Box<dyn Fn(&mut Summary<N>, &Summary<N>) + Send + Sync>;

fn update<N: Number>(mode: Mode) -> Update<N> {
    Box::new(move |summary, number| summary.0 = N::from_double(mode.combine(summary.0.into(), number)))
}

fn combine<N: Number>(mode: Mode) -> Combine<N> {
    let update = update(mode);
    Box::new(move |summary, other| update(summary, other.0.into()))
}

fn read<N: Number>(sketch: &[u8]) -> Result<CompactTupleSketch<Summary<N>>> {
    CompactTupleSketch::deserialize(sketch).map_err(unreadable(INVALID))
}

fn written<N: Number>(sketch: CompactTupleSketch<Summary<N>>) -> Value {
    sketch.serialize()[..].into()
}

/// The function that gives a sketch's estimate, or else its theta.
const fn measuring<N: Number, const COUNTS: bool>(name: &'static str) -> Function {
    let body = Body::Scalar(|call| {
        call.kernel::<Bytes, _>(|sketch| {
            read::<N>(sketch).map(|sketch| if COUNTS { sketch.estimate() } else { sketch.theta() })
        })
    });
    Function::new(name, &[BINARY], |_| Ok(DataType::Double), body)
}

fn difference<N: Number>(call: &Binding) -> Bound {
    call.kernel::<(Bytes, Bytes), _>(|(first, second)| -> Result<Value> {
        TupleANotB::new()
            .compute(&read::<N>(first)?, &read::<N>(second)?, true)
            .map(written)
            .map_err(unreadable(INVALID))
    })
}

fn total<N: Number>(call: &Binding) -> Bound {
    call.kernel::<(Bytes, Text), _>(|(sketch, mode)| -> Result<Value> {
        let (sketch, mode) = (read::<N>(sketch)?, Mode::named(mode)?);
        Ok(N::total(match mode {
            Mode::AlwaysOne => sketch.num_retained() as f64,
            _ => {
                sketch.iter().fold(mode.start(), |total, entry| mode.combine(total, entry.summary().0.into()))
            }
        }))
    })
}

struct Union<N> {
    lg_entries: u8,
    mode: Mode,
    summary: PhantomData<N>,
}

impl<N: Number> Union<N> {
    fn empty(&self) -> Result<TupleUnion<Summary<N>, Combine<N>>> {
        TupleUnionBuilder::default()
            .lg_k(self.lg_entries)
            .build_with(combine(self.mode))
            .map_err(unreadable(INVALID))
    }
}

impl<N: Number> Merge for Union<N> {
    /// The rows that it has seen itself, and the sketches.
    type State = (TupleSketch<Summary<N>, Start<N>, Update<N>>, TupleUnion<Summary<N>, Combine<N>>);

    fn new(options: &[Value]) -> Result<Self> {
        let lg_entries = size(&options[0], 4..=26)?;
        let mode = Mode::named(options[1].as_str().unwrap_or_default())?;
        Ok(Union { lg_entries, mode, summary: PhantomData })
    }

    fn start(&self) -> Result<Self::State> {
        let mode = self.mode;
        let start: Start<N> = Box::new(move || Summary(N::from_double(mode.start()), mode as u8));
        Ok((
            TupleSketchBuilder::default()
                .lg_k(self.lg_entries)
                .build_with(start, update(mode))
                .map_err(unreadable(INVALID))?,
            self.empty()?,
        ))
    }

    fn absorb(&self, (_, union): &mut Self::State, sketch: &[u8]) -> Result<()> {
        union.update(&read(sketch)?).map_err(unreadable(INVALID))
    }

    fn finish(&self, (own, others): &Self::State) -> Value {
        let both = self.empty().ok().and_then(|mut both| {
            both.update(own).and(both.update(&others.to_sketch(false))).ok().map(|()| both)
        });
        both.map(|both| written(both.to_sketch(true))).into()
    }
}

impl<N: Number> Build for Union<N> {
    const INPUTS: usize = 2;

    fn add(&self, (own, _): &mut Self::State, key: &Value, number: &Value) -> Result<()> {
        let number = if let Value::Double(number) = number {
            *number
        } else {
            number.as_integer().unwrap_or_default() as f64
        };
        key_bytes(key).into_iter().for_each(|key| own.update(raw_bytes::from_vec(key), number));
        Ok(())
    }
}

struct Intersection<N>(Mode, PhantomData<N>);

impl<N: Number> Merge for Intersection<N> {
    type State = TupleIntersection<Summary<N>, Combine<N>>;

    fn new(options: &[Value]) -> Result<Self> {
        Ok(Intersection(Mode::named(options[0].as_str().unwrap_or_default())?, PhantomData))
    }

    fn start(&self) -> Result<Self::State> {
        Ok(TupleIntersection::new(combine(self.0)))
    }

    fn absorb(&self, common: &mut Self::State, sketch: &[u8]) -> Result<()> {
        common.update(&read(sketch)?).map_err(unreadable(INVALID))
    }

    fn finish(&self, common: &Self::State) -> Value {
        common.to_sketch(true).map(written).into()
    }
}
