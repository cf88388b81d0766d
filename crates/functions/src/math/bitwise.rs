//! `&`, `|`, `^`, `~`, the shifts, and reading single bits.

use catalyst_expressions::{Body, Expr, Function, Input, Shown, widening, with_integer_type};
use catalyst_types::{DataType, Dialect, Result, Value, bail};

use crate::coerce::{cast_all, no_casts, widened};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &BITWISE_AND,
    &BITWISE_OR,
    &BITWISE_XOR,
    &BITWISE_NOT,
    &SHIFT_LEFT,
    &SHIFT_LEFT.synonym("shiftleft"),
    &SHIFT_RIGHT,
    &SHIFT_RIGHT.synonym("shiftright"),
    &SHIFT_RIGHT_UNSIGNED,
    &SHIFT_RIGHT_UNSIGNED.synonym("shiftrightunsigned"),
    &BIT_COUNT,
    &GET_BIT,
    &GET_BIT.synonym("getbit"),
];

/// `a & b`.
pub static BITWISE_AND: Function = operator(
    "&",
    Body::Scalar(|call| with_integer_type!(call.output, T => call.kernel::<(T, T), _>(|(a, b)| a & b))),
)
.doc("The bits that are set in both.", "12 & 10", "8");

/// `a | b`.
pub static BITWISE_OR: Function = operator(
    "|",
    Body::Scalar(|call| with_integer_type!(call.output, T => call.kernel::<(T, T), _>(|(a, b)| a | b))),
)
.doc("The bits that are set in either.", "12 | 10", "14");

/// `a ^ b`.
pub static BITWISE_XOR: Function = operator(
    "^",
    Body::Scalar(|call| with_integer_type!(call.output, T => call.kernel::<(T, T), _>(|(a, b)| a ^ b))),
)
.doc("The bits that are set in just one.", "12 ^ 10", "6");

/// `~a`.
pub static BITWISE_NOT: Function = Function::new(
    "~",
    &[Input::Integral],
    same_as_first,
    Body::Scalar(|call| with_integer_type!(call.output, T => call.kernel::<T, _>(|a| !a))),
)
.shown_as(|call| format!("~{}", call.args[0]))
.doc("Flips every bit.", "~12", "-13");

/// `a << bits`. As in Java, a shift counts modulo the width of its type.
pub static SHIFT_LEFT: Function = shift(
    "<<",
    Body::Scalar(|call| {
        with_integer_type!(call.output, T => {
            call.kernel::<(T, i32), _>(|(a, bits)| a.wrapping_shl(bits as u32))
        })
    }),
)
.doc("Shifts bits to the left.", "shiftleft(3, 4)", "48");

/// `a >> bits`.
pub static SHIFT_RIGHT: Function = shift(
    ">>",
    Body::Scalar(|call| {
        with_integer_type!(call.output, T => {
            call.kernel::<(T, i32), _>(|(a, bits)| a.wrapping_shr(bits as u32))
        })
    }),
)
.doc("Shifts bits to the right, keeping the sign.", "shiftright(-48, 4)", "-3");

/// `a >>> bits`.
pub static SHIFT_RIGHT_UNSIGNED: Function = shift(
    ">>>",
    Body::Scalar(|call| {
        with_integer_type!(call.output, T => call.kernel::<(T, i32), _>(|(a, bits)| {
            a.cast_unsigned().wrapping_shr(bits as u32).cast_signed()
        }))
    }),
)
.doc("Shifts bits to the right, filling with zeros.", "shiftrightunsigned(-1, 28)", "15");

/// As in Spark, a narrow integer is widened first, so -1 has 64 bits set whatever its type.
static BIT_COUNT: Function = Function::new(
    "bit_count",
    &[Input::OneOf(&[Input::Integral, BOOLEAN, NULL])],
    |_| Ok(DataType::Int),
    Body::Scalar(|call| match call.input(0) {
        DataType::Null => call.row_kernel(|_| Ok(Value::Null)),
        DataType::Boolean => call.kernel::<bool, _>(i32::from),
        whole => with_integer_type!(whole, T => call.kernel::<T, _>(|a| widened(a).count_ones() as i32)),
    }),
)
.coerced_by(no_casts)
.doc("How many bits are set.", "bit_count(13)", "3");

static GET_BIT: Function = Function::new(
    "bit_get",
    &[Input::Integral, INT],
    |_| Ok(DataType::Byte),
    Body::Scalar(|call| {
        with_integer_type!(call.input(0), T => call.kernel::<(T, i32), _>(|(a, position)| {
            match a.checked_shr(position as u32) {
                Some(shifted) => Ok((widened(shifted) & 1) as i8),
                None => bail!(
                    "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE",
                    "A bit's position must be from 0 to {}, but is {position}.",
                    T::BITS - 1
                ),
            }
        }))
    }),
)
.doc("The bit at a position, counted from 0 at the right.", "bit_get(13, 1)", "0");

const fn operator(symbol: &'static str, body: Body) -> Function {
    Function::new(symbol, &[Input::Common(0), Input::Common(0)], integral_operands, body)
        .coerced_by(as_integers)
        .shown_as(|call| infix(call.name, call))
}

fn as_integers(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    match widening::wider(args[0].data_type(), args[1].data_type(), dialect.ansi) {
        Some(DataType::Null) => vec![Expr::null(DataType::Int); 2],
        common => cast_all(common, args, dialect),
    }
}

fn integral_operands(args: &[Expr]) -> Result<DataType> {
    let operand = args[0].data_type();
    if !operand.is_integral() {
        bail!(
            "DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE",
            "The operands must be integers, not \"{}\".",
            operand.sql()
        );
    }
    Ok(operand.clone())
}

const fn shift(name: &'static str, body: Body) -> Function {
    fn show(call: &Shown) -> String {
        if call.name.starts_with("shift") { call.plain() } else { infix(call.name, call) }
    }
    Function::new(name, &[Input::OneOf(&[INT, LONG]), INT], same_as_first, body).shown_as(show)
}
