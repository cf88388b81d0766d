//! Exact percentiles: `percentile`, `median`, `percentile_cont` and `percentile_disc`.
//!
//! Every value is kept until its group is complete. The values are then never sorted: `selection.rs` finds just
//! those at the wanted ranks.

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Native};
use catalyst_expressions::{
    Accumulator, Binding, Body, Expr, Form, Function, Input, Nulls, OrderedCall, Shown, lit,
    with_integer_type,
};
use catalyst_types::{DataType, Error, Field, Result, Switch, Value, bail};

use super::axis::Axis;
use super::fold::Fold;
use super::fractions::{FRACTIONS, Fractions, percentile_casts};
use super::records;
use super::selection::{Weighted, total_weight, values_at};
use crate::coerce::widened;
use crate::datetime::interval::widest_interval;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&PERCENTILE, &MEDIAN, &PERCENTILE_CONT, &PERCENTILE_DISC];

/// A group's values must fit one binary value, which has at most 4 GB.
const MOST_VALUES: usize = u32::MAX as usize / size_of::<Weighted>();

const WITH_FREQUENCY: &[Input] = &[NUMBER_OR_INTERVAL, FRACTIONS, Input::Integral];
const WITH_DIRECTION: &[Input] = &[NUMBER_OR_INTERVAL, FRACTIONS, BOOLEAN];

static PERCENTILE: Function =
    exact("percentile", WITH_FREQUENCY, Body::Aggregate(|call| bind(call, Method::Interpolated, false)))
        .optional_after(2, &[|| lit(1i64)])
        .shown_as(|call| with_settings("0, 0, false", call))
        .doc(
            "The value that a fraction of the values lie below, interpolated. A third argument counts each \
             row so many times.",
            "percentile(n, array(0.1, 0.5)) FROM VALUES (10), (20), (60) t(n)",
            "[12.0,20.0]",
        );

static PERCENTILE_DESCENDING: Function = exact(
    "percentile descending",
    WITH_FREQUENCY,
    Body::Aggregate(|call| bind(call, Method::Interpolated, true)),
)
.synonym("percentile")
.shown_as(|call| with_settings("0, 0, true", call));

static MEDIAN: Function = exact(
    "median",
    &[NUMBER_OR_INTERVAL],
    Body::Replaced(|args, dialect| PERCENTILE.call(vec![args[0].clone(), lit(0.5), lit(1i64)], dialect)),
)
.over_whole_partitions(|_| true)
.doc(
    "The middle value, or the mean of the middle two.",
    "median(n) FROM VALUES (1), (4), (5), (90) t(n)",
    "4.5",
);

static PERCENTILE_CONT: Function = exact(
    "percentile_cont",
    WITH_DIRECTION,
    Body::Replaced(|args, dialect| {
        let function = if is_descending(args) { &PERCENTILE_DESCENDING } else { &PERCENTILE };
        function.call(vec![args[0].clone(), args[1].clone(), lit(1i64)], dialect)
    }),
)
.within_group(ordered_arguments)
.over_whole_partitions(|_| true)
.shown_as(|call| if call.form == Form::Plan { call.plain() } else { with_order(call) })
.doc(
    "The value at a fraction of the way through the ordered rows, interpolated.",
    "percentile_cont(0.25) WITHIN GROUP (ORDER BY n) FROM VALUES (10), (20), (60) t(n)",
    "15.0",
);

static PERCENTILE_DISC: Function = exact(
    "percentile_disc",
    WITH_DIRECTION,
    Body::Aggregate(|call| {
        let is_legacy = call.dialect.has(Switch::LegacyPercentileDisc);
        bind(call, if is_legacy { Method::Below } else { Method::Covering }, is_descending(call.args))
    }),
)
.within_group(ordered_arguments)
.over_whole_partitions(|_| true)
.shown_as(|call| match call.form {
    Form::Plan => with_settings(format!("0, 0, {}", call.dialect.has(Switch::LegacyPercentileDisc)), call),
    Form::ColumnName => with_order(call),
})
.doc(
    "The first value by which a fraction of the ordered rows have been seen.",
    "percentile_disc(0.4) WITHIN GROUP (ORDER BY n) FROM VALUES (10), (20), (60) t(n)",
    "20.0",
);

const fn exact(name: &'static str, inputs: &'static [Input], body: Body) -> Function {
    let output = |args: &[Expr]| Ok(Fractions::of(&args[1])?.result_type(percentile_type(&args[0])));
    Function::new(name, inputs, output, body)
        .coerced_by(percentile_casts)
        .with_nulls(Nulls::PropagateOrProduce)
}

fn percentile_type(value: &Expr) -> DataType {
    if value.data_type().is_interval() { widest_interval(value.data_type()) } else { DataType::Double }
}

fn ordered_arguments(call: &OrderedCall) -> Result<Vec<Expr>> {
    call.expect_args(1..=1)?;
    call.refuse_distinct()?;
    call.expect_keys(1)?;
    Ok(vec![call.order[0].child.clone(), call.args[0].clone(), lit(!call.order[0].ascending)])
}

fn is_descending(args: &[Expr]) -> bool {
    args[2].as_literal() == Some(&Value::Boolean(true))
}

fn with_order(call: &Shown) -> String {
    let direction = if is_descending(call.exprs) { " DESC" } else { "" };
    format!("{}({}) WITHIN GROUP (ORDER BY {}{direction})", call.name, call.args[1], call.args[0])
}

/// What to do when a fraction falls between two rows.
#[derive(Clone, Copy)]
enum Method {
    Interpolated,
    /// Take the first row by which that fraction of the rows has been seen.
    Covering,
    /// Take the earlier of the two rows that would be interpolated.
    Below,
}

impl Method {
    /// Where a percentile lies among `rows` rows, which are at 0, 1, 2...
    fn position(self, fraction: f64, rows: f64) -> f64 {
        match self {
            Method::Interpolated => fraction * (rows - 1.0),
            Method::Covering => (fraction * rows).ceil().max(1.0) - 1.0,
            Method::Below => (fraction * (rows - 1.0)).floor(),
        }
    }
}

fn bind(call: &Binding, method: Method, descending: bool) -> Result<Box<dyn Accumulator>> {
    let input = Axis(call.input(0).clone());
    let output = Axis(percentile_type(&call.args[0]));
    let fractions = Fractions::of(&call.args[1])?;
    let frequency = call.input(2).clone();
    Percentiles { fractions, method, descending, input, output, frequency }.accumulator(call)
}

struct Percentiles {
    fractions: Fractions,
    method: Method,
    descending: bool,
    input: Axis,
    output: Axis,
    /// The type of the third argument. If that is a flag, each row counts once.
    frequency: DataType,
}

fn keep(values: &mut Vec<Weighted>, value: f64, weight: u64) -> Result<()> {
    if values.len() == MOST_VALUES {
        return Err(Error::not_implemented(format!("an exact percentile of over {MOST_VALUES} rows")));
    }
    values.push(Weighted { value, weight });
    Ok(())
}

impl Fold for Percentiles {
    type Input = (f64, i64);
    type State = Vec<Weighted>;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        records::fields()
    }

    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        let frequencies = match &self.frequency {
            DataType::Boolean => vec![1; args[2].len()],
            whole => {
                with_integer_type!(whole, T => T::columns(&args[2..]).iter().copied().map(widened).collect())
            }
        };
        vec![
            self.input.positions(&args[0]),
            i64::into_array(frequencies, args[2].logical_nulls(), &DataType::Long),
        ]
    }

    #[inline]
    fn add(&self, values: &mut Vec<Weighted>, (value, frequency): (f64, i64)) -> Result<()> {
        match frequency {
            ..0 => {
                bail!("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "A row cannot be counted {frequency} times.")
            }
            0 => Ok(()),
            1.. => keep(values, value, frequency as u64),
        }
    }

    fn save(&self, values: &Vec<Weighted>) -> Self::Buffer {
        records::pack(values.iter().map(|entry| [entry.value.to_bits(), entry.weight]))
    }

    fn merge(&self, values: &mut Vec<Weighted>, other: Self::Buffer) -> Result<()> {
        records::unpack(&other).try_for_each(|[value, weight]| keep(values, f64::from_bits(value), weight))
    }

    fn finish(&self, values: &Vec<Weighted>) -> Result<Option<Value>> {
        let Some(last) = total_weight(values).checked_sub(1) else { return Ok(None) };
        let positions =
            self.fractions.wanted.iter().map(|wanted| self.method.position(*wanted, (last + 1) as f64));
        let ranks = positions.clone().flat_map(|at| [at.floor(), at.ceil()]).map(|at| last.min(at as u128));
        let ranks = Vec::from_iter(ranks.map(|rank| if self.descending { last - rank } else { rank }));
        let neighbours = values_at(&ranks, values.clone());
        let between = |(at, &[before, after]): (f64, &[f64; 2])| {
            let is_on_a_row = before == after || at.fract() == 0.0;
            if is_on_a_row { before } else { before + at.fract() * (after - before) }
        };
        let percentiles = positions.zip(neighbours.as_chunks().0).map(between);
        Ok(self.fractions.result(percentiles.map(|position| self.output.value_at(position))))
    }
}
