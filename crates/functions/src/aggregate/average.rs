//! `avg`: a sum and a count, divided at the end.

use std::marker::PhantomData;

use arrow_buffer::i256;
use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, with_float_type, with_integer_type};
use catalyst_types::{DataType, Decimal, DecimalType, Field, Result};

use super::fold::{Cell, Fold};
use super::sum::{Adder, DecimalTotal, Summable, as_numbers, total_type};
use crate::datetime::interval::widest_interval;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&AVG, &AVG.synonym("mean")];

/// `avg(x)`.
pub static AVG: Function =
    Function::new("avg", &[NUMBER_OR_INTERVAL], mean_type, Body::Aggregate(bind_average))
        .coerced_by(as_numbers)
        .doc("The mean of the values that are not NULL.", "avg(3)", "3.0");

pub(super) fn bind_average(call: &Binding) -> Result<Box<dyn Accumulator>> {
    match (call.input(0), call.output) {
        (DataType::Decimal(input), DataType::Decimal(mean)) => {
            let shift = Decimal::power_of_ten(mean.scale - input.scale);
            let (total, ansi) = (total_type(call.args)?, call.dialect.ansi);
            DecimalAverage { total, mean: *mean, shift, ansi }.accumulator(call)
        }
        (DataType::YearMonthInterval(_), _) => average(call, |months: i32| months, mean_of_months),
        (DataType::DayTimeInterval(_), _) => average(call, |micros: i64| micros, mean_of_micros),
        (whole, _) if whole.is_integral() => {
            with_integer_type!(whole, T => {
                average(call, |value: T| value as f64, |sum, rows| sum / rows as f64)
            })
        }
        (float, _) => with_float_type!(float, T => {
            average::<T, f64>(call, T::into, |sum, rows| sum / rows as f64)
        }),
    }
}

pub(super) fn mean_of_months(sum: i32, rows: i64) -> i32 {
    Decimal::quotient(sum.into(), rows.into()) as i32
}

pub(super) fn mean_of_micros(sum: i64, rows: i64) -> i64 {
    Decimal::quotient(sum.into(), rows.into()) as i64
}

pub(super) fn mean_type(args: &[Expr]) -> Result<DataType> {
    Ok(match args[0].data_type() {
        DataType::Decimal(of) => DataType::Decimal(DecimalType::bounded(of.precision + 4, of.scale + 4)),
        interval if interval.is_interval() => widest_interval(interval),
        _ => DataType::Double,
    })
}

fn average<I: Cell, T: Summable>(
    call: &Binding,
    widen: impl Fn(I) -> T + Send + Sync + 'static,
    divide: fn(T, i64) -> T,
) -> Result<Box<dyn Accumulator>> {
    Average { adder: Adder::new(call), widen, divide, input: PhantomData }.accumulator(call)
}

fn sum_and_count(total: &DataType) -> Vec<Field> {
    vec![Field::new("sum", total.clone(), true), Field::new("count", DataType::Long, true)]
}

struct Average<I, T, W> {
    adder: Adder,
    widen: W,
    divide: fn(T, i64) -> T,
    input: PhantomData<I>,
}

impl<I: Cell, T: Summable, W: Fn(I) -> T + Send + Sync + 'static> Fold for Average<I, T, W> {
    type Input = I;
    type State = (T, i64);
    type Buffer = (Option<T>, Option<i64>);
    type Output = T;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        sum_and_count(call.output)
    }

    #[inline]
    fn add(&self, state: &mut (T, i64), value: I::Values<'_>) -> Result<()> {
        self.merge(state, (Some((self.widen)(value)), Some(1)))
    }

    fn save(&self, (sum, rows): &(T, i64)) -> Self::Buffer {
        (Some(*sum), Some(*rows))
    }

    #[inline]
    fn merge(&self, state: &mut (T, i64), (sum, rows): Self::Buffer) -> Result<()> {
        *state = (self.adder.add(state.0, sum.unwrap_or_default())?, state.1 + rows.unwrap_or(0));
        Ok(())
    }

    fn finish(&self, (sum, rows): &(T, i64)) -> Result<Option<T>> {
        Ok((*rows > 0).then(|| (self.divide)(*sum, *rows)))
    }
}

struct DecimalAverage {
    total: DataType,
    mean: DecimalType,
    /// What takes an unscaled sum to the scale of the mean.
    shift: i128,
    ansi: bool,
}

impl Fold for DecimalAverage {
    type Input = i128;
    type State = DecimalTotal;
    type Buffer = (Option<i128>, Option<i64>);
    type Output = i128;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        sum_and_count(&self.total)
    }

    #[inline]
    fn add(&self, total: &mut DecimalTotal, value: i128) -> Result<()> {
        total.increase(Some(value), 1)
    }

    fn save(&self, total: &DecimalTotal) -> Self::Buffer {
        (total.sum(), Some(total.rows))
    }

    fn merge(&self, total: &mut DecimalTotal, (sum, rows): Self::Buffer) -> Result<()> {
        total.increase(sum, rows.unwrap_or(0))
    }

    fn finish(&self, total: &DecimalTotal) -> Result<Option<i128>> {
        total.result(self.ansi, |sum| {
            self.mean.fit_quotient(i256::from_i128(sum) * i256::from_i128(self.shift), total.rows.into())
        })
    }
}
