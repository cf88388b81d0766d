//! Nondeterministic functions, which give each row another value. No rule may fold a call of one, copy it or
//! move it past a filter.
//!
//! They are still repeatable. A call's last argument is its seed, which the analyzer draws if the query gives
//! none. Each [`Partition`] of the rows gets its own copy of the call, with its own generator, and one thread at
//! a time takes a partition's rows in order. So the values do not depend on how the threads share the work.

mod identifiers;
mod numbers;
mod xorshift;

use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::ArrayRef;
use catalyst_expressions::kernel::Native;
use catalyst_expressions::{Binding, Expr, ExprKind, Function, Input, lit};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Result, Value};

pub(super) use self::identifiers::FUNCTIONS as IDENTIFIERS;
pub(super) use self::numbers::FUNCTIONS as NUMBERS;
use crate::columnar::Columnar;
use crate::describe::*;

/// Some rows that are computed in order.
#[derive(Clone, Default)]
pub struct Partition {
    /// Its place among the partitions, from 0.
    pub index: i32,
    /// The URI of the file that the rows come from. It is empty if there is none.
    pub file: Arc<str>,
}

impl Partition {
    /// A copy of `expr` whose generators are at the start of this partition. Its calls get the partition as two
    /// more arguments.
    pub fn start(&self, expr: &Expr) -> Expr {
        with_arguments(expr, |args| args.extend([lit(self.index), lit(&*self.file)]))
    }

    /// The partition of a call that has `written` arguments of its own.
    pub(crate) fn of(call: &Binding, written: usize) -> Partition {
        match (call.constant(written), call.constant(written + 1)) {
            (Some(Value::Int(index)), Some(Value::String(file))) => Partition { index, file },
            _ => Partition::default(),
        }
    }
}

/// `expr`, with `shift` added to each seed. Without that, each round of a recursion would draw the same values.
pub fn reseeded(expr: &Expr, shift: i64) -> Expr {
    with_arguments(expr, |args| {
        if let Some(last) = args.last_mut() {
            *last = lit(seed_in(last).wrapping_add(shift));
        }
    })
}

fn with_arguments(expr: &Expr, change: impl Fn(&mut Vec<Expr>)) -> Expr {
    expr.transform_up(Pattern::Nondeterministic, |node| match node.kind() {
        ExprKind::Call { function, args, dialect } if !function.deterministic => {
            let mut args = args.clone();
            change(&mut args);
            Some(Expr::new(ExprKind::Call { function, args, dialect: *dialect }, node.span()))
        }
        _ => None,
    })
}

/// The same function, marked as nondeterministic.
pub(crate) const fn nondeterministic(mut function: Function) -> Function {
    function.deterministic = false;
    function
}

/// A seed for a call that was written without one. Its randomness comes from the operating system.
pub(crate) fn fresh_seed() -> Expr {
    lit(catalyst_types::ambient::fresh_seed())
}

/// What the generator of a call starts from, where the seed is its argument at `index`.
pub(crate) fn partition_seed(call: &Binding, index: usize) -> i64 {
    seed_in(&call.args[index]).wrapping_add(Partition::of(call, index + 1).index.into())
}

/// NULL counts as zero.
fn seed_in(arg: &Expr) -> i64 {
    arg.eval(&[]).ok().and_then(|seed| seed.as_integer()).unwrap_or(0)
}

/// Fails unless the argument at `index` is a constant that can be a seed. No cast is added to make it one.
fn check_seed(args: &[Expr], index: usize) -> Result<()> {
    constant("seed", &args[index])?;
    Input::OneOf(&[INT, LONG, NULL]).check(index, &args[index])
}

/// A kernel that gives each selected row the `next` value. It counts as fallible, so that it is never run on
/// more rows than need it.
fn sequence<T: Native>(call: &Binding, next: impl FnMut() -> T + Send + 'static) -> Bound {
    let (next, output) = (Mutex::new(next), call.output.clone());
    Columnar::LENIENT.fallible().kernel(call, move |_: &[ArrayRef], rows| {
        let (mut next, mut values) =
            (next.lock().unwrap_or_else(PoisonError::into_inner), vec![T::BLANK; rows.len]);
        rows.try_for_each(|row| {
            values[row] = next();
            Ok(())
        })?;
        Ok(T::into_array(values, None, &output))
    })
}

#[cfg(test)]
mod tests {
    use catalyst_types::Dialect;

    use super::*;
    use crate::lookup;

    /// The first two values of a call in a partition.
    fn first_two(name: &str, args: &[i32], index: i32) -> [Value; 2] {
        let function = lookup(name).unwrap();
        let args = function.signature.complete(name, args.iter().copied().map(lit).collect()).unwrap();
        let call = function.call(args, Dialect::default());
        let started = Partition { index, ..Partition::default() }.start(&call);
        [(); 2].map(|()| started.eval(&[]).unwrap())
    }

    #[test]
    fn a_seed_gives_sparks_sequence() {
        assert_eq!(first_two("rand", &[0], 0), [0.7604953758285915, 0.5234194256885571].map(Value::from));
        assert_eq!(first_two("rand", &[0], 1), [0.6363787615254752, 0.5993846534021868].map(Value::from));
        assert_eq!(first_two("randn", &[0], 0), [1.6034991609278433, 0.14416006165776865].map(Value::from));
        assert_eq!(first_two("randstr", &[5, 0], 0), ["ceV0P", "XaR2I"].map(Value::from));
        let uuids = ["1ced31d7-59ef-4bbc-aaf6-d506ef49e4d2", "0444e71b-05d7-470d-9c99-c709e047a393"];
        assert_eq!(first_two("uuid", &[1], 0), uuids.map(Value::from));
    }

    #[test]
    fn each_partition_has_its_own_ids() {
        assert_eq!(
            first_two("monotonically_increasing_id", &[], 1),
            [8589934592i64, 8589934593].map(Value::from)
        );
    }

    #[test]
    fn calls_without_a_seed_differ() {
        assert_ne!(first_two("uuid", &[], 0), first_two("uuid", &[], 0));
    }
}
