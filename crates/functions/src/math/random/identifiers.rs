//! Values that tell rows apart, or tell where a row comes from.

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, Shown};
use catalyst_types::{DataType, Error, Result, Value, bail};
use rand_mt::Mt;

use super::xorshift::XorShift;
use super::{Partition, check_seed, fresh_seed, nondeterministic, partition_seed, sequence};
use crate::describe::*;
use crate::registry::Family;

pub(in crate::math) const FUNCTIONS: Family =
    &[&UUID, &RANDSTR, &MONOTONICALLY_INCREASING_ID, &SPARK_PARTITION_ID, &INPUT_FILE_NAME];

/// A batch of longer strings would take gigabytes.
const MOST_CHARACTERS: i64 = 100_000;

static UUID: Function = per_row("uuid", &[Input::Any], uuid_type, |call| {
    let seed = partition_seed(call, 0);
    let mut twister = Mt::new_with_key([(seed >> 32) as u32, seed as u32]);
    sequence(call, move || {
        let [a, b, c, d] = [(); 4].map(|()| twister.next_u32());
        // Six of the bits say that this is a random UUID.
        let (version, variant) = (b & 0x0fff | 0x4000, c >> 16 & 0x3fff | 0x8000);
        Value::from(format!("{a:08x}-{:04x}-{version:04x}-{variant:04x}-{:04x}{d:08x}", b >> 16, c & 0xffff))
    })
})
.optional_after(0, &[fresh_seed])
.shown_as(
    |call| if call.form == Form::Plan { format!("uuid(Some({}))", call.args[0]) } else { "uuid()".into() },
)
.doc("A random UUID, with an optional seed.", "length(uuid())", "36");

static RANDSTR: Function = Function::new(
    "randstr",
    &[Input::Any, Input::Any],
    decided_later,
    Body::Syntax(|args, dialect| match &args[..] {
        [length] => UNSEEDED_STRING.call(vec![length.clone(), fresh_seed()], dialect),
        _ => SEEDED_STRING.call(args, dialect),
    }),
)
.optional_after(1, &[])
.doc("So many random letters and digits, with an optional seed.", "length(randstr(12))", "12");

static SEEDED_STRING: Function = per_row("randstr", &[INT, Input::Any], randstr_type, |call| {
    const ALPHABET: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let length = randstr_length(call.args)?;
    let mut generator = XorShift::new(partition_seed(call, 1));
    sequence(call, move || {
        let pick = |_| char::from(ALPHABET[(generator.bits(32) as i32 % 62).unsigned_abs() as usize]);
        Value::from((0..length).map(pick).collect::<String>())
    })
})
.shown_as(|call| with_settings(false, call));

static UNSEEDED_STRING: Function = SEEDED_STRING.shown_as(|call: &Shown| match call.form {
    Form::Plan => with_settings(true, call),
    Form::ColumnName => format!("randstr({})", call.args[0]),
});

static MONOTONICALLY_INCREASING_ID: Function = per_row(
    "monotonically_increasing_id",
    &[],
    |_| Ok(DataType::Long),
    |call| {
        let mut last = (i64::from(Partition::of(call, 0).index) << 33) - 1;
        sequence(call, move || {
            last += 1;
            last
        })
    },
)
.doc(
    "A number that is unique and grows from row to row. It jumps at the start of each partition.",
    "monotonically_increasing_id()",
    "0",
);

static SPARK_PARTITION_ID: Function = per_row(
    "spark_partition_id",
    &[],
    |_| Ok(DataType::Int),
    |call| {
        let index = Partition::of(call, 0).index;
        sequence(call, move || index)
    },
)
.shown_as(in_capitals)
.doc("The number of the partition that holds the row, from 0.", "spark_partition_id()", "0");

static INPUT_FILE_NAME: Function = per_row(
    "input_file_name",
    &[],
    |_| Ok(DataType::String),
    |call| {
        let file = Value::String(Partition::of(call, 0).file);
        sequence(call, move || file.clone())
    },
)
.doc(
    "The URI of the file that the row is being read from, or an empty string.",
    "length(input_file_name())",
    "0",
);

const fn per_row(
    name: &'static str,
    inputs: &'static [Input],
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Bound,
) -> Function {
    nondeterministic(Function::new(name, inputs, output, Body::Scalar(bind))).with_nulls(NEVER_NULL)
}

fn uuid_type(args: &[Expr]) -> Result<DataType> {
    if check_seed(args, 0).is_err() {
        bail!("INVALID_PARAMETER_VALUE.LONG", "The seed of `uuid` must be a constant integer.");
    }
    Ok(DataType::String)
}

fn randstr_type(args: &[Expr]) -> Result<DataType> {
    randstr_length(args).and(check_seed(args, 1)).map(|()| DataType::String)
}

/// NULL counts as zero.
fn randstr_length(args: &[Expr]) -> Result<i64> {
    match constant("length", &args[0])?.as_integer().unwrap_or(0) {
        length @ ..0 => {
            bail!("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "A string cannot have {length} characters.")
        }
        length @ 0..=MOST_CHARACTERS => Ok(length),
        _ => Err(Error::not_implemented(format!("`randstr` of more than {MOST_CHARACTERS} characters"))),
    }
}
