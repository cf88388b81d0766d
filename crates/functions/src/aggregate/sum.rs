//! `sum`, and the running totals that `avg` shares with it.

use std::marker::PhantomData;

use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, with_float_type, with_integer_type};
use catalyst_types::{DataType, DecimalType, Dialect, Error, Field, Result};

use super::fold::{Cell, Fold};
use crate::coerce::read_as;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&SUM];

/// `sum(x)`.
pub static SUM: Function = Function::new("sum", &[NUMBER_OR_INTERVAL], total_type, Body::Aggregate(bind_sum))
    .coerced_by(as_numbers)
    .doc("Adds up the values that are not NULL.", "sum(1.25)", "1.25");

pub(super) fn bind_sum(call: &Binding) -> Result<Box<dyn Accumulator>> {
    match call.output {
        DataType::Decimal(total) => DecimalSum { total: *total, ansi: call.dialect.ansi }.accumulator(call),
        DataType::Double => with_float_type!(call.input(0), T => Sum::<T, f64>::new(call).accumulator(call)),
        DataType::YearMonthInterval(_) => Sum::<i32, i32>::new(call).accumulator(call),
        _ => with_integer_type!(call.input(0), T => Sum::<T, i64>::new(call).accumulator(call)),
    }
}

/// A string is read as a double, and a `TIMESTAMP` as its seconds since 1970.
pub(super) fn as_numbers(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    vec![read_as(&DataType::Double, |from| *from == DataType::Timestamp, &args[0], dialect)]
}

pub(super) fn total_type(args: &[Expr]) -> Result<DataType> {
    Ok(match args[0].data_type() {
        DataType::Decimal(of) => DataType::Decimal(DecimalType::bounded(of.precision + 10, of.scale)),
        whole if whole.is_integral() => DataType::Long,
        interval if interval.is_interval() => interval.clone(),
        _ => DataType::Double,
    })
}

/// A type that a total is kept in.
pub(super) trait Summable: Cell + Copy + Default {
    /// The sum, and whether it wrapped round.
    fn plus(self, other: Self) -> (Self, bool);
}

impl Summable for i32 {
    fn plus(self, other: i32) -> (i32, bool) {
        self.overflowing_add(other)
    }
}

impl Summable for i64 {
    #[inline]
    fn plus(self, other: i64) -> (i64, bool) {
        self.overflowing_add(other)
    }
}

impl Summable for f64 {
    #[inline]
    fn plus(self, other: f64) -> (f64, bool) {
        (self + other, false)
    }
}

/// Adds as `+` does for a type: intervals never wrap round, and integers only outside ANSI mode.
pub(super) struct Adder {
    overflow: Option<&'static str>,
}

impl Adder {
    pub fn new(call: &Binding) -> Adder {
        let of_integers = call.dialect.ansi.then_some("ARITHMETIC_OVERFLOW");
        let is_interval = call.output.is_interval();
        Adder { overflow: if is_interval { Some("INTERVAL_ARITHMETIC_OVERFLOW") } else { of_integers } }
    }

    #[inline]
    pub fn add<T: Summable>(&self, total: T, value: T) -> Result<T> {
        match (total.plus(value), self.overflow) {
            ((_, true), Some(condition)) => Err(Error::new(condition, "The sum does not fit its type.")),
            ((sum, _), _) => Ok(sum),
        }
    }
}

/// Sums values of type `I` into a `T`.
struct Sum<I, T>(Adder, PhantomData<(I, T)>);

/// An `Option<T>` without the padding: 9 bytes a group, where that would take 16.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Total<T> {
    sum: T,
    has_rows: bool,
}

impl<I, T: Summable> Sum<I, T> {
    fn new(call: &Binding) -> Self {
        Sum(Adder::new(call), PhantomData)
    }

    #[inline]
    fn increase(&self, total: &mut Total<T>, value: T) -> Result<()> {
        *total = Total { sum: self.0.add(total.sum, value)?, has_rows: true };
        Ok(())
    }
}

impl<I: Cell + Into<T>, T: Summable> Fold for Sum<I, T> {
    type Input = I;
    type State = Total<T>;
    type Buffer = (Option<T>,);
    type Output = T;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new("sum", call.output.clone(), true)]
    }

    #[inline]
    fn add(&self, total: &mut Total<T>, value: I::Values<'_>) -> Result<()> {
        self.increase(total, value.into())
    }

    fn save(&self, total: &Total<T>) -> Self::Buffer {
        (total.has_rows.then_some(total.sum),)
    }

    #[inline]
    fn merge(&self, total: &mut Total<T>, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.increase(total, other))
    }

    fn finish(&self, total: &Total<T>) -> Result<Option<T>> {
        Ok(self.save(total).0)
    }
}

/// A sum of decimals. It may pass its type's precision on the way, so long as it is back in range at the end.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct DecimalTotal {
    unscaled: i128,
    overflowed: bool,
    pub rows: i64,
}

impl DecimalTotal {
    /// Adds the sum of some rows, which is `None` if it has overflowed.
    #[inline]
    pub fn increase(&mut self, sum: Option<i128>, rows: i64) -> Result<()> {
        match sum.and_then(|sum| sum.checked_add(self.unscaled)) {
            Some(sum) => self.unscaled = sum,
            None => self.overflowed = true,
        }
        self.rows += rows;
        Ok(())
    }

    /// `None` if it has overflowed.
    pub fn sum(&self) -> Option<i128> {
        (!self.overflowed).then_some(self.unscaled)
    }

    /// NULL if there were no rows, and else what `fit` makes of the sum.
    pub fn result(&self, ansi: bool, fit: impl Fn(i128) -> Option<i128>) -> Result<Option<i128>> {
        if self.rows == 0 {
            return Ok(None);
        }
        let condition = match self.sum().map(fit) {
            None if ansi => "ARITHMETIC_OVERFLOW",
            Some(None) if ansi => "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
            result => return Ok(result.flatten()),
        };
        Err(Error::new(condition, "The sum of the decimals has too many digits for the result's type."))
    }
}

/// A NULL in its buffer means overflow, so a second field tells an empty group apart.
struct DecimalSum {
    total: DecimalType,
    ansi: bool,
}

impl Fold for DecimalSum {
    type Input = i128;
    type State = DecimalTotal;
    type Buffer = (Option<i128>, Option<bool>);
    type Output = i128;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new("sum", call.output.clone(), true), Field::new("isEmpty", DataType::Boolean, false)]
    }

    #[inline]
    fn add(&self, total: &mut DecimalTotal, value: i128) -> Result<()> {
        total.increase(Some(value), 1)
    }

    fn save(&self, total: &DecimalTotal) -> Self::Buffer {
        (total.sum(), Some(total.rows == 0))
    }

    fn merge(&self, total: &mut DecimalTotal, (sum, is_empty): Self::Buffer) -> Result<()> {
        total.increase(sum, (is_empty == Some(false)).into())
    }

    fn finish(&self, total: &DecimalTotal) -> Result<Option<i128>> {
        total.result(self.ansi, |sum| self.total.check(sum))
    }
}
