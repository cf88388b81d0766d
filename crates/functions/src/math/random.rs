//! `rand()`. It is nondeterministic, so no rule may fold it, copy it or move it past a filter.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, lit};
use catalyst_types::{DataType, Dialect, Error, Result, bail};

use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&RAND, &RAND.synonym("random")];

static RAND: Function = Function::new("rand", &[Input::Any], decided_later, Body::Syntax(build))
    .optional_after(0, &[])
    .doc("A random number from 0 up to 1.", "floor(rand())", "0");

/// Plans show a random argument, which tells one call from another.
fn build(args: Vec<Expr>, dialect: Dialect) -> Expr {
    if args.is_empty() {
        UNSEEDED.call(vec![lit(draw() as i64)], dialect)
    } else {
        SEEDED.call(args, dialect)
    }
}

static UNSEEDED: Function =
    random(|call| call.kernel::<(), _>(|()| (draw() >> 11) as f64 / (1u64 << 53) as f64))
        .shown_as(|call| if call.form == Form::Plan { call.plain() } else { "rand()".into() });

/// A seed promises the same numbers on every run, which takes a generator for each partition.
static SEEDED: Function = random(|_| Err(Error::not_implemented("`rand` with a seed")));

const fn random(bind: fn(&Binding) -> Bound) -> Function {
    let mut function = Function::new("rand", &[Input::OneOf(&[INT, LONG])], check_seed, Body::Scalar(bind));
    function.deterministic = false;
    function.with_nulls(NEVER_NULL)
}

fn check_seed(args: &[Expr]) -> Result<DataType> {
    if !args[0].is_foldable() {
        bail!("SEED_EXPRESSION_IS_UNFOLDABLE", "The seed of `rand` must be a constant.");
    }
    Ok(DataType::Double)
}

/// A counter, hashed with a key that each thread gets from the operating system.
fn draw() -> u64 {
    thread_local!(static STATE: (RandomState, Cell<u64>) = Default::default());
    STATE.with(|(key, count)| key.hash_one(count.replace(count.get() + 1)))
}
