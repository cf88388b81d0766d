//! `min` and `max`, and `bool_and` and `bool_or`, which are the same for booleans.

use std::cmp::Ordering;
use std::marker::PhantomData;

use catalyst_expressions::kernel::{Arguments, Text};
use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, Input, with_integer_type};
use catalyst_types::{DataType, Dialect, Field, Result, Value, compare_doubles};

use super::fold::{Cell, Fold};
use crate::coerce::read_as;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &MIN,
    &MAX,
    &BOOL_AND,
    &BOOL_AND.synonym("every"),
    &BOOL_OR,
    &BOOL_OR.synonym("any"),
    &BOOL_OR.synonym("some"),
];

/// `min(x)`.
pub static MIN: Function = Function::new(
    "min",
    &[Input::Orderable],
    same_as_first,
    Body::Aggregate(|call| bind(call, Ordering::Less)),
)
.doc("The least value that is not NULL.", "min('pear')", "pear");

/// `max(x)`.
pub static MAX: Function = Function::new(
    "max",
    &[Input::Orderable],
    same_as_first,
    Body::Aggregate(|call| bind(call, Ordering::Greater)),
)
.doc("The greatest value that is not NULL.", "max(array(2, 5))", "[2,5]");

static BOOL_AND: Function = Function::new(
    "bool_and",
    &[BOOLEAN],
    decided_later,
    Body::Replaced(|args, dialect| BOOLEAN_MIN.call(args.to_vec(), dialect)),
)
.coerced_by(as_condition)
.doc("Whether every value that is not NULL is true.", "bool_and(1 < 2)", "true");

static BOOL_OR: Function = Function::new(
    "bool_or",
    &[BOOLEAN],
    decided_later,
    Body::Replaced(|args, dialect| BOOLEAN_MAX.call(args.to_vec(), dialect)),
)
.coerced_by(as_condition)
.doc("Whether some value is true.", "bool_or(1 > 2)", "false");

static BOOLEAN_MIN: Function = of_booleans(MIN);
static BOOLEAN_MAX: Function = of_booleans(MAX);

/// A bare NULL is read as a boolean, and in ANSI mode so is a string.
pub(super) fn as_condition(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    if *args[0].data_type() == DataType::String && !dialect.ansi {
        return args.to_vec();
    }
    vec![read_as(&DataType::Boolean, |_| false, &args[0], dialect)]
}

const fn of_booleans(function: Function) -> Function {
    let mut narrowed = function;
    narrowed.signature.inputs = &[BOOLEAN];
    narrowed
}

fn bind(call: &Binding, wanted: Ordering) -> Result<Box<dyn Accumulator>> {
    fn of<T: Ranked>(call: &Binding, wanted: Ordering) -> Result<Box<dyn Accumulator>> {
        match wanted {
            Ordering::Greater => Extreme::<T, true>(PhantomData).accumulator(call),
            _ => Extreme::<T, false>(PhantomData).accumulator(call),
        }
    }
    match call.output {
        DataType::Boolean => of::<bool>(call, wanted),
        DataType::Float => of::<f32>(call, wanted),
        DataType::Double => of::<f64>(call, wanted),
        DataType::Decimal(_) => of::<i128>(call, wanted),
        DataType::String => of::<Text>(call, wanted),
        fixed if fixed.is_integral() || fixed.is_datetime() || fixed.is_interval() => {
            with_integer_type!(fixed, T => of::<T>(call, wanted))
        }
        _ => of::<Value>(call, wanted),
    }
}

/// An input that can be compared with the best one so far, without first being copied.
trait Ranked: Arguments {
    type Kept: Cell;

    fn compare(value: &Self::Values<'_>, best: &Self::Kept) -> Ordering;
    fn keep(value: Self::Values<'_>) -> Self::Kept;
    fn view(kept: &Self::Kept) -> Self::Values<'_>;
}

macro_rules! ranked {
    ($($native:ty),+ => $compare:expr) => {$(
        impl Ranked for $native {
            type Kept = $native;

            #[inline]
            fn compare(value: &$native, best: &$native) -> Ordering {
                $compare(value, best)
            }

            fn keep(value: $native) -> $native {
                value
            }

            fn view(kept: &$native) -> $native {
                kept.to_owned()
            }
        }
    )+};
}

ranked!(bool, i8, i16, i32, i64, i128 => Ord::cmp);
ranked!(f32 => |a: &f32, b: &f32| compare_doubles((*a).into(), (*b).into()));
ranked!(f64 => |a: &f64, b: &f64| compare_doubles(*a, *b));
ranked!(Value => Value::compare);

impl Ranked for Text {
    type Kept = Value;

    fn compare(value: &&str, best: &Value) -> Ordering {
        Some(*value).cmp(&best.as_str())
    }

    fn keep(value: &str) -> Value {
        value.into()
    }

    fn view(kept: &Value) -> &str {
        kept.as_str().unwrap_or_default()
    }
}

/// Which way it compares is a constant, so that the loop has one comparison in it.
struct Extreme<T, const IS_MAX: bool>(PhantomData<fn(T)>);

impl<T: Ranked, const IS_MAX: bool> Fold for Extreme<T, IS_MAX> {
    type Input = T;
    type State = Option<T::Kept>;
    type Buffer = (Option<T::Kept>,);
    type Output = T::Kept;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new(if IS_MAX { "max" } else { "min" }, call.output.clone(), true)]
    }

    #[inline]
    fn add(&self, best: &mut Self::State, value: T::Values<'_>) -> Result<()> {
        let wanted = if IS_MAX { Ordering::Greater } else { Ordering::Less };
        if best.as_ref().is_none_or(|best| T::compare(&value, best) == wanted) {
            *best = Some(T::keep(value));
        }
        Ok(())
    }

    fn save(&self, best: &Self::State) -> Self::Buffer {
        (best.clone(),)
    }

    fn merge(&self, best: &mut Self::State, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.add(best, T::view(&other)))
    }

    fn finish(&self, best: &Self::State) -> Result<Self::State> {
        Ok(best.clone())
    }
}
