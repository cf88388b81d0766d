//! `bit_and`, `bit_or` and `bit_xor`.

use catalyst_expressions::{Body, Function, Input, with_integer_type};

use super::reduce::reduce_into;

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&BIT_AND, &BIT_OR, &BIT_XOR];

macro_rules! combining {
    ($name:literal, $op:tt) => {{
        let body = Body::Aggregate(|call| {
            with_integer_type!(call.output, T => reduce_into($name, call, |a: T, b: T| a $op b))
        });
        Function::new($name, &[Input::Integral], same_as_first, body)
    }};
}

static BIT_AND: Function = combining!("bit_and", &).doc(
    "The bits that are set in every value.",
    "bit_and(n) FROM VALUES (12), (10) t(n)",
    "8",
);

static BIT_OR: Function = combining!("bit_or", |).doc(
    "The bits that are set in some value.",
    "bit_or(n) FROM VALUES (12), (10) t(n)",
    "14",
);

static BIT_XOR: Function = combining!("bit_xor", ^).doc(
    "The bits that are set in an odd number of values.",
    "bit_xor(n) FROM VALUES (12), (10) t(n)",
    "6",
);
