//! `hash` and `xxhash64`, which take values of any type and agree with Spark's bit for bit.
//!
//! Each value is turned into bytes, and hashed with the hash so far as the seed. An array or a struct is simply
//! its parts in order, and a NULL changes nothing. So `hash(1, NULL, 2)` equals `hash(array(1, 2))`.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalMonthDayNano, IntervalMonthDayNanoType};
use catalyst_expressions::kernel::{Arguments, Bytes, Native};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, with_integer_type};
use catalyst_types::{DataType, Result, bail};
use twox_hash::XxHash64;

use super::murmur3;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::normalize::plain_float;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&HASH, &XXHASH64];

const SEED: u64 = 42;

static HASH: Function = hashing(
    "hash",
    |args| refuse_maps(args).map(|()| DataType::Int),
    |call| bind(call, |bytes, seed| murmur3(bytes, seed as u32).into()),
)
.doc("The 32-bit Murmur3 hash of the arguments, by which Spark partitions rows.", "hash(1)", "-559580957");

static XXHASH64: Function = hashing(
    "xxhash64",
    |args| refuse_maps(args).map(|()| DataType::Long),
    |call| bind(call, |bytes, seed| XxHash64::oneshot(seed, bytes)),
)
.doc("The 64-bit xxHash of the arguments.", "xxhash64(1)", "-6698625589789238999");

const fn hashing(
    name: &'static str,
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Bound,
) -> Function {
    Function::new(name, &[Input::Any], output, Body::Scalar(bind))
        .repeating(&[Input::Any])
        .with_nulls(NEVER_NULL)
        .shown_as(|call| with_settings(SEED, call))
}

fn refuse_maps(args: &[Expr]) -> Result<()> {
    if args.iter().any(|arg| arg.data_type().any(&|part| matches!(part, DataType::Map(_)))) {
        bail!(
            "DATATYPE_MISMATCH.HASH_MAP_TYPE",
            "A map cannot be hashed, since the order of its entries would change the hash."
        );
    }
    Ok(())
}

/// Hashes bytes with a seed.
trait Algorithm: Fn(&[u8], u64) -> u64 + Copy + Send + Sync + 'static {}

impl<F: Fn(&[u8], u64) -> u64 + Copy + Send + Sync + 'static> Algorithm for F {}

fn bind(call: &Binding, hash: impl Algorithm) -> Bound {
    let inputs = Vec::from_iter(call.args.iter().map(|arg| arg.data_type().clone()));
    let output = call.output.clone();
    Columnar::LENIENT.kernel(call, move |args, rows| {
        let mut hashes = vec![SEED; rows.len];
        args.iter().zip(&inputs).for_each(|(column, of)| mixer(column, of, hash).mix_all(&mut hashes));
        Ok(with_integer_type!(output, T => {
            T::into_array(hashes.into_iter().map(|hash| hash as T).collect(), None, &output)
        }))
    })
}

/// Mixes the values of one column into hashes.
trait Mixer {
    fn mix(&self, row: usize, hash: u64) -> u64;

    /// Mixes each row into its own hash. This loop is compiled for each type, so it makes no calls.
    fn mix_all(&self, hashes: &mut [u64]) {
        hashes.iter_mut().enumerate().for_each(|(row, hash)| *hash = self.mix(row, *hash));
    }
}

impl<F: Fn(usize, u64) -> u64> Mixer for F {
    fn mix(&self, row: usize, hash: u64) -> u64 {
        self(row, hash)
    }
}

fn mixer<'a>(column: &'a ArrayRef, of: &DataType, hash: impl Algorithm) -> Box<dyn Mixer + 'a> {
    // Hashes the bytes that each value of a flat column is turned into.
    macro_rules! by_bytes {
        ($argument:ty, |$value:ident| $bytes:expr) => {{
            let values = <$argument>::columns(std::slice::from_ref(column));
            unless_null(column, move |row, seed| {
                let $value = <$argument>::at(values, row);
                hash(&$bytes, seed)
            })
        }};
    }
    match of {
        DataType::Boolean => by_bytes!(bool, |value| i32::from(value).to_le_bytes()),
        DataType::Byte => by_bytes!(i8, |value| i32::from(value).to_le_bytes()),
        DataType::Short => by_bytes!(i16, |value| i32::from(value).to_le_bytes()),
        DataType::Int | DataType::Date | DataType::YearMonthInterval(_) => {
            by_bytes!(i32, |value| value.to_le_bytes())
        }
        DataType::Long | DataType::Timestamp | DataType::TimestampNtz | DataType::DayTimeInterval(_) => {
            by_bytes!(i64, |value| value.to_le_bytes())
        }
        DataType::Float => by_bytes!(f32, |value| (plain_float(value.into()) as f32).to_le_bytes()),
        DataType::Double => by_bytes!(f64, |value| plain_float(value).to_le_bytes()),
        DataType::Decimal(decimal) if decimal.fits_long() => {
            by_bytes!(i128, |value| (value as i64).to_le_bytes())
        }
        DataType::Decimal(_) => by_bytes!(i128, |value| value.to_be_bytes()[sign_bytes(value)..]),
        DataType::String | DataType::Binary => by_bytes!(Bytes, |value| value[..]),
        DataType::CalendarInterval => {
            let values = column.as_primitive::<IntervalMonthDayNanoType>().values();
            unless_null(column, move |row, seed| {
                let IntervalMonthDayNano { months, days, nanoseconds: micros } = values[row];
                hash(&months.to_le_bytes(), hash(&days.to_le_bytes(), hash(&micros.to_le_bytes(), seed)))
            })
        }
        DataType::Array(array) => {
            let list = column.as_list::<i32>();
            let offsets = list.value_offsets();
            let elements = mixer(list.values(), &array.element, hash);
            unless_null(column, move |row, seed| {
                (offsets[row]..offsets[row + 1]).fold(seed, |seed, at| elements.mix(at as usize, seed))
            })
        }
        DataType::Struct(fields) => {
            let columns = column.as_struct().columns().iter().zip(fields.iter());
            let fields: Vec<_> =
                columns.map(|(column, field)| mixer(column, &field.data_type, hash)).collect();
            unless_null(column, move |row, seed| fields.iter().fold(seed, |seed, field| field.mix(row, seed)))
        }
        // Maps were refused.
        DataType::Null | DataType::Map(_) => Box::new(|_, seed| seed),
    }
}

fn unless_null<'a>(column: &'a ArrayRef, mix: impl Fn(usize, u64) -> u64 + 'a) -> Box<dyn Mixer + 'a> {
    let nulls = column.nulls();
    Box::new(
        move |row, seed| if nulls.is_some_and(|nulls| nulls.is_null(row)) { seed } else { mix(row, seed) },
    )
}

/// How many leading bytes only repeat the sign. A wide decimal is hashed without them, as Java writes it.
fn sign_bytes(unscaled: i128) -> usize {
    let sign_bits = if unscaled < 0 { unscaled.leading_ones() } else { unscaled.leading_zeros() };
    (sign_bits as usize - 1) / 8
}
