//! `try_sum` and `try_avg`, which give NULL where `sum` and `avg` would overflow.
//!
//! Doubles cannot overflow, and decimals already give NULL outside ANSI mode. Only integers and intervals need
//! a fold of their own.

use std::marker::PhantomData;

use catalyst_expressions::{Accumulator, Binding, Body, Function, with_integer_type};
use catalyst_types::{DataType, Dialect, Field, Result};

use super::average::{bind_average, mean_of_micros, mean_of_months, mean_type};
use super::fold::{Cell, Fold};
use super::sum::{Summable, as_numbers, bind_sum, total_type};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&TRY_SUM, &TRY_AVG];

/// `try_sum(x)`.
pub static TRY_SUM: Function = Function::new(
    "try_sum",
    &[NUMBER_OR_INTERVAL],
    total_type,
    Body::Aggregate(|call| match call.output {
        DataType::Decimal(_) | DataType::Double => bind_sum(&outside_ansi_mode(call)),
        DataType::YearMonthInterval(_) => checked::<i32, i32, bool>(call, |sum, _| sum),
        _ => with_integer_type!(call.input(0), T => checked::<T, i64, bool>(call, |sum, _| sum)),
    }),
)
.coerced_by(as_numbers)
.doc("Like `sum`, but NULL if it overflows.", "try_sum(9000000000000000000) FROM range(2)", "NULL");

/// [`TRY_SUM`] as plans show it once the optimizer has turned its decimals into integers.
pub static TRY_SUM_OF_DIGITS: Function = TRY_SUM.synonym("sum");

/// `try_avg(x)`.
pub static TRY_AVG: Function = Function::new(
    "try_avg",
    &[NUMBER_OR_INTERVAL],
    mean_type,
    Body::Aggregate(|call| match call.output {
        DataType::YearMonthInterval(_) => checked::<i32, i32, i64>(call, mean_of_months),
        DataType::DayTimeInterval(_) => checked::<i64, i64, i64>(call, mean_of_micros),
        _ => bind_average(&outside_ansi_mode(call)),
    }),
)
.coerced_by(as_numbers)
.doc("Like `avg`, but NULL if the sum overflows.", "try_avg(INTERVAL 99999999 YEARS) FROM range(2)", "NULL");

fn outside_ansi_mode<'a>(call: &Binding<'a>) -> Binding<'a> {
    Binding { dialect: Dialect { ansi: false, ..call.dialect }, ..*call }
}

fn checked<I: Cell + Into<T>, T: Summable, C: Tally>(
    call: &Binding,
    finish: fn(T, i64) -> T,
) -> Result<Box<dyn Accumulator>> {
    Checked::<I, T, C> { finish, types: PhantomData }.accumulator(call)
}

/// What a buffer says of its rows. A NULL sum means overflow, so it cannot also mean that there were none.
trait Tally: Cell {
    fn field() -> Field;
    fn of(rows: i64) -> Self;
    fn rows(self) -> i64;
}

impl Tally for bool {
    fn field() -> Field {
        Field::new("isEmpty", DataType::Boolean, false)
    }

    fn of(rows: i64) -> bool {
        rows == 0
    }

    fn rows(self) -> i64 {
        (!self).into()
    }
}

impl Tally for i64 {
    fn field() -> Field {
        Field::new("count", DataType::Long, true)
    }

    fn of(rows: i64) -> i64 {
        rows
    }

    fn rows(self) -> i64 {
        self
    }
}

/// Sums values of type `I` into a `T`.
struct Checked<I, T, C> {
    /// Takes the sum and the number of rows.
    finish: fn(T, i64) -> T,
    types: PhantomData<(I, C)>,
}

#[derive(Default)]
struct Total<T> {
    sum: T,
    overflowed: bool,
    rows: i64,
}

impl<T: Summable> Total<T> {
    #[inline]
    fn increase(&mut self, other: Option<T>, rows: i64) -> Result<()> {
        let (sum, wrapped) = other.map_or((self.sum, true), |other| self.sum.plus(other));
        *self = Total { sum, overflowed: self.overflowed || wrapped, rows: self.rows + rows };
        Ok(())
    }
}

impl<I: Cell + Into<T>, T: Summable, C: Tally> Fold for Checked<I, T, C> {
    type Input = I;
    type State = Total<T>;
    type Buffer = (Option<T>, Option<C>);
    type Output = T;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new("sum", call.output.clone(), true), C::field()]
    }

    #[inline]
    fn add(&self, total: &mut Total<T>, value: I::Values<'_>) -> Result<()> {
        total.increase(Some(value.into()), 1)
    }

    fn save(&self, total: &Total<T>) -> Self::Buffer {
        ((!total.overflowed).then_some(total.sum), Some(C::of(total.rows)))
    }

    fn merge(&self, total: &mut Total<T>, (sum, tally): Self::Buffer) -> Result<()> {
        total.increase(sum, tally.map_or(0, C::rows))
    }

    fn finish(&self, total: &Total<T>) -> Result<Option<T>> {
        Ok((total.rows > 0 && !total.overflowed).then(|| (self.finish)(total.sum, total.rows)))
    }
}
