//! `bit_and`, `bit_or` and `bit_xor`.

use std::marker::PhantomData;

use catalyst_expressions::{Binding, Body, Function, Input, Nulls, with_integer_type};
use catalyst_types::{Field, Result};

use super::fold::{Cell, Fold};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&BIT_AND, &BIT_OR, &BIT_XOR];

macro_rules! combining {
    ($name:literal, $op:tt) => {{
        let body = Body::Aggregate(|call| {
            with_integer_type!(call.output, T => {
                Combine { name: $name, combine: |a: T, b: T| a $op b, input: PhantomData }.accumulator(call)
            })
        });
        Function::new($name, &[Input::Integral], same_as_first, body).with_nulls(Nulls::PropagateOrProduce)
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

struct Combine<T, F> {
    name: &'static str,
    combine: F,
    input: PhantomData<T>,
}

impl<T: Cell + Copy, F: Fn(T, T) -> T + Send + Sync + 'static> Fold for Combine<T, F> {
    type Input = T;
    type State = Option<T>;
    type Buffer = (Option<T>,);
    type Output = T;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new(self.name, call.output.clone(), true)]
    }

    #[inline]
    fn add(&self, bits: &mut Option<T>, value: T::Values<'_>) -> Result<()> {
        *bits = Some(bits.map_or(value, |bits| (self.combine)(bits, value)));
        Ok(())
    }

    fn save(&self, bits: &Option<T>) -> Self::Buffer {
        (*bits,)
    }

    fn merge(&self, bits: &mut Option<T>, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.add(bits, other))
    }

    fn finish(&self, bits: &Option<T>) -> Result<Option<T>> {
        Ok(*bits)
    }
}
