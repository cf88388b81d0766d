//! `approx_count_distinct`: counts distinct values in a fixed amount of memory, with HyperLogLog.
//!
//! The first bits of a value's hash pick a *register*, which keeps the longest run of leading zeros seen in the
//! other bits. A run of k zeros turns up about once in 2^k distinct values, and repeats change nothing.

use std::ops::Range;

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::{Arguments, Native, Selection};
use catalyst_expressions::{
    Accumulator, Attribute, Binding, Body, CodegenFallback, Evaluator, Expr, Form, Function, Input, lit,
};
use catalyst_types::{Batch, DataType, Error, Field, Result, Value, bail};

use crate::describe::*;
use crate::normalize_floats;
use crate::registry::{Family, built_in};

pub(super) const FUNCTIONS: Family = &[&APPROX_COUNT_DISTINCT];

/// Buffers hold the registers in `BIGINT` columns.
const REGISTERS_PER_WORD: usize = 10;
const REGISTER_BITS: usize = 6;

static APPROX_COUNT_DISTINCT: Function =
    Function::new("approx_count_distinct", &[Input::Any, Input::Any], count_type, Body::Aggregate(bind))
        .optional_after(1, &[|| lit(0.05)])
        .with_nulls(NEVER_NULL)
        .marked(CodegenFallback)
        .shown_as(|call| match call.form {
            Form::Plan => with_buffer_offsets(call),
            Form::ColumnName => format!("{}({})", call.name, call.args[0]),
        })
        .doc(
            "An estimate of how many distinct values there are. The second argument is the relative standard \
             deviation that is allowed: 0.05 if it is left out.",
            "approx_count_distinct(id % 7) FROM range(500)",
            "7",
        );

fn count_type(args: &[Expr]) -> Result<DataType> {
    if args[0].data_type().any(&|part| matches!(part, DataType::Map(_))) {
        return Err(Error::not_implemented("`approx_count_distinct` of maps"));
    }
    index_bits(&args[1]).map(|_| DataType::Long)
}

/// How many of a hash's bits pick its register. With m registers, the deviation is under `1.106 / sqrt(m)`.
fn index_bits(deviation: &Expr) -> Result<u32> {
    let deviation = match deviation.as_literal() {
        Some(Value::Double(number)) => *number,
        Some(Value::Decimal(number)) => number.to_f64(),
        _ => {
            bail!("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "The deviation must be a literal such as 0.05.")
        }
    };
    match (2.0 * (1.106 / deviation).log2()).ceil() {
        bits @ 4.0..=18.0 => Ok(bits as u32),
        19.0.. => Err(Error::not_implemented("`approx_count_distinct` with a deviation below 0.0022")),
        _ => bail!("FAILED_FUNCTION_CALL", "The deviation must be above 0, and at most 0.39."),
    }
}

fn bind(call: &Binding) -> Result<Box<dyn Accumulator>> {
    let input = [Attribute::new("value", call.input(0).clone(), true)];
    let hash = built_in("xxhash64").call(vec![normalize_floats(&Expr::from(&input[0]))], call.dialect);
    let hash = Evaluator::compiled(&hash, &input)?;
    let index_bits = index_bits(&call.args[1])?;
    Ok(Box::new(HyperLogLog { hash, index_bits, registers: Vec::new() }))
}

struct HyperLogLog {
    hash: Evaluator,
    index_bits: u32,
    /// The registers of the first group, then those of the second, and so on.
    registers: Vec<u8>,
}

impl HyperLogLog {
    /// Where a group's registers are.
    fn span(&self, group: usize) -> Range<usize> {
        group << self.index_bits..(group + 1) << self.index_bits
    }

    fn words(&self) -> usize {
        (1usize << self.index_bits).div_ceil(REGISTERS_PER_WORD)
    }
}

impl Accumulator for HyperLogLog {
    fn buffer_fields(&self) -> Vec<Field> {
        (0..self.words()).map(|word| Field::new(format!("MS[{word}]"), DataType::Long, true)).collect()
    }

    fn resize(&mut self, groups: usize) {
        self.registers.resize(groups << self.index_bits, 0);
    }

    fn update(&mut self, groups: &[u32], args: &[ArrayRef]) -> Result<()> {
        let hashes = [self.hash.evaluate(&Batch::new(args[..1].to_vec(), groups.len()))?];
        let (hashes, bits) = (i64::columns(&hashes), self.index_bits);
        Selection::all(groups.len()).without_nulls(args).try_for_each(|row| {
            let hash = hashes[row] as u64;
            let register = self.span(groups[row] as usize).start + (hash >> (64 - bits)) as usize;
            let run = (hash << bits).leading_zeros().min(64 - bits) as u8 + 1;
            self.registers[register] = self.registers[register].max(run);
            Ok(())
        })
    }

    fn merge(&mut self, groups: &[u32], buffers: &[ArrayRef]) -> Result<()> {
        let words = Vec::from_iter(buffers.chunks(1).map(i64::columns));
        for (row, group) in groups.iter().enumerate() {
            let span = self.span(*group as usize);
            for (registers, word) in self.registers[span].chunks_mut(REGISTERS_PER_WORD).zip(&words) {
                for (place, register) in registers.iter_mut().enumerate() {
                    let other = (word[row] >> (place * REGISTER_BITS)) % (1 << REGISTER_BITS);
                    *register = (*register).max(other as u8);
                }
            }
        }
        Ok(())
    }

    fn buffers(&self, groups: Range<usize>) -> Result<Vec<ArrayRef>> {
        let packed = |group, word| {
            let registers = self.registers[self.span(group)][word * REGISTERS_PER_WORD..].iter();
            registers
                .take(REGISTERS_PER_WORD)
                .rfold(0, |word, register| word << REGISTER_BITS | i64::from(*register))
        };
        let column = |word| groups.clone().map(|group| packed(group, word)).collect();
        Ok((0..self.words()).map(|word| i64::into_array(column(word), None, &DataType::Long)).collect())
    }

    fn results(&self, groups: Range<usize>) -> Result<ArrayRef> {
        let counts = groups.map(|group| estimate(&self.registers[self.span(group)]).round() as i64);
        Ok(i64::into_array(counts.collect(), None, &DataType::Long))
    }

    fn bytes(&self) -> usize {
        self.registers.len()
    }
}

/// The count is read from the harmonic mean of `2^register`. That is too high while many registers are empty,
/// and then the number of empty ones is the better guide.
fn estimate(registers: &[u8]) -> f64 {
    let size = registers.len() as f64;
    let empty = registers.iter().filter(|register| **register == 0).count() as f64;
    let sum: f64 = registers.iter().map(|register| 1.0 / (1u64 << register) as f64).sum();
    let alpha = match registers.len() {
        16 => 0.673,
        32 => 0.697,
        64 => 0.709,
        _ => 0.7213 / (1.0 + 1.079 / size),
    };
    let raw = alpha * size * size / sum;
    if empty > 0.0 && raw <= 2.5 * size {
        size * (size / empty).ln()
    } else if raw < 5.0 * size {
        // Spark corrects this stretch from tables of measured bias. Ertl's series needs no tables: it gives the
        // empty registers the weight that they would have if runs could be shorter than zero.
        let extra: f64 = (1..30).map(|k| (empty / size).powi(1 << k) * f64::from(1 << (k - 1))).sum();
        alpha * size * size / (sum + size * extra)
    } else {
        raw
    }
}
