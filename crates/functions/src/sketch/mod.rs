//! Sketches: small summaries of many values, which can be stored and merged. They are those of Apache DataSketches, in
//! its binary formats, as Spark's are.
//!
//! Each kind says how to take in a value or another sketch. The aggregates and the functions of two sketches follow.

mod hll;
mod kll;
mod theta;
mod tuple;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::Bytes;
use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, Input};
use catalyst_types::{DataType, Error, Field, Result, Value, bail};

use crate::Fold;
use crate::describe::*;
use crate::normalize::plain_float;
use crate::registry::Family;

pub(crate) const FAMILIES: &[Family] = &[
    hll::FUNCTIONS,
    theta::FUNCTIONS,
    tuple::OF_DOUBLES,
    tuple::OF_INTEGERS,
    kll::OF_BIGINTS,
    kll::OF_FLOATS,
    kll::OF_DOUBLES,
];

/// A way to put sketches together, with the options of one call.
trait Merge: Send + Sync + Sized + 'static {
    /// A sketch that is being built.
    type State: Send + Sync;

    fn new(options: &[Value]) -> Result<Self>;
    fn start(&self) -> Result<Self::State>;
    fn absorb(&self, state: &mut Self::State, sketch: &[u8]) -> Result<()>;
    /// NULL if it is undefined, as the intersection of no sketches is.
    fn finish(&self, state: &Self::State) -> Value;
}

/// A [`Merge`] that can also take in rows.
trait Build: Merge {
    /// How many arguments come before the options.
    const INPUTS: usize = 1;

    /// `last` is the last of those, which may be `first` again.
    fn add(&self, state: &mut Self::State, first: &Value, last: &Value) -> Result<()>;
}

/// The aggregate that sketches a group's values.
const fn building<B: Build>(name: &'static str, inputs: &'static [Input]) -> Function {
    let body = Body::Aggregate(|call| Sketching::<B>::create(call, B::INPUTS, B::add));
    Function::new(name, inputs, |args| checked::<B>(&args[B::INPUTS..]), body).shown_as(with_buffer_offsets)
}

/// The aggregate that puts a group's sketches together.
const fn merging<M: Merge>(name: &'static str, inputs: &'static [Input]) -> Function {
    let body = Body::Aggregate(|call| {
        Sketching::<M>::create(call, 1, |kind, state, sketch, _| {
            kind.absorb(state, sketch.as_bytes().unwrap_or_default())
        })
    });
    Function::new(name, inputs, |args| checked::<M>(&args[1..]), body).shown_as(with_buffer_offsets)
}

/// The function that puts two sketches together.
const fn of_two<M: Merge>(name: &'static str, inputs: &'static [Input]) -> Function {
    let body = Body::Scalar(|call| {
        let kind: M = with_options(&call.args[2..])?;
        call.kernel::<(Bytes, Bytes), _>(move |(first, second)| {
            let mut state = kind.start()?;
            [first, second]
                .into_iter()
                .try_for_each(|sketch| kind.absorb(&mut state, sketch))
                .map(|()| kind.finish(&state))
        })
    });
    Function::new(name, inputs, |args| checked::<M>(&args[2..]), body)
}

fn with_options<M: Merge>(options: &[Expr]) -> Result<M> {
    M::new(&options.iter().map(|option| constant("option", option)).collect::<Result<Vec<_>>>()?)
}

fn checked<M: Merge>(options: &[Expr]) -> Result<DataType> {
    with_options::<M>(options).map(|_| DataType::Binary)
}

type Add<M> = fn(&M, &mut <M as Merge>::State, &Value, &Value) -> Result<()>;

struct Sketching<M: Merge> {
    kind: M,
    inputs: usize,
    add: Add<M>,
}

impl<M: Merge> Sketching<M> {
    fn create(call: &Binding, inputs: usize, add: Add<M>) -> Result<Box<dyn Accumulator>> {
        Sketching { kind: with_options(&call.args[inputs..])?, inputs, add }.accumulator(call)
    }

    fn started<'a>(&self, state: &'a mut Option<M::State>) -> Result<&'a mut M::State> {
        match state {
            Some(state) => Ok(state),
            None => Ok(state.insert(self.kind.start()?)),
        }
    }
}

impl<M: Merge> Fold for Sketching<M> {
    type Input = (Value, Value);
    type State = Option<M::State>;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        vec![Field::new("buf", DataType::Binary, true)]
    }

    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        vec![args[0].clone(), args[self.inputs - 1].clone()]
    }

    fn add(&self, state: &mut Self::State, (first, last): (Value, Value)) -> Result<()> {
        (self.add)(&self.kind, self.started(state)?, &first, &last)
    }

    fn save(&self, state: &Self::State) -> Self::Buffer {
        (state.as_ref().map(|state| self.kind.finish(state)),)
    }

    fn merge(&self, state: &mut Self::State, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| {
            self.kind.absorb(self.started(state)?, other.as_bytes().unwrap_or_default())
        })
    }

    fn finish(&self, state: &Self::State) -> Result<Option<Value>> {
        Ok(Some(match state {
            Some(state) => self.kind.finish(state),
            None => self.kind.finish(&self.kind.start()?),
        }))
    }
}

/// What a sketch of distinct keys takes.
const KEY: Input = Input::OneOf(&[INT, LONG, Input::Exact(DataType::Float), DOUBLE, STRING, BINARY]);

/// The bytes that Spark hashes for a key. It passes over an empty one.
fn key_bytes(key: &Value) -> Option<Vec<u8>> {
    let of_double = |number: f64| plain_float(number).to_le_bytes().to_vec();
    let hashed = match key {
        Value::Float(number) => of_double((*number).into()),
        Value::Double(number) => of_double(*number),
        _ if let Some(number) = key.as_integer() => number.to_le_bytes().to_vec(),
        _ => key.as_bytes()?.to_vec(),
    };
    (!hashed.is_empty()).then_some(hashed)
}

/// An option that says how large a sketch may grow.
fn size<T: TryFrom<i64>>(option: &Value, range: std::ops::RangeInclusive<i64>) -> Result<T> {
    match option.as_integer().filter(|size| range.contains(size)).and_then(|size| size.try_into().ok()) {
        Some(size) => Ok(size),
        None => bail!(
            "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
            "The size of this sketch is from {} to {}.",
            range.start(),
            range.end()
        ),
    }
}

/// For `map_err`: the bytes are no sketch of the kind that `condition` names.
fn unreadable(condition: &'static str) -> impl Fn(datasketches::error::Error) -> Error {
    move |error| Error::new(condition, format!("This is not a sketch of the right kind: {error}"))
}
