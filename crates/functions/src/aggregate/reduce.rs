//! The short way to write an aggregate: say how two values combine.

use std::marker::PhantomData;

use catalyst_expressions::{Accumulator, Binding};
use catalyst_types::{Field, Result};

use super::fold::{Cell, Fold};

/// An aggregate of one argument that combines its values two at a time, skipping NULLs. It is NULL if there are none.
///
/// Threads combine their shares in any order, so `combine` must be associative and commutative. An aggregate whose
/// state is more than one value of its argument's type implements [`Fold`].
pub fn reduce<T: Cell + Send + Sync>(
    call: &Binding,
    combine: impl Fn(T, T) -> T + Send + Sync + 'static,
) -> Result<Box<dyn Accumulator>> {
    reduce_into("value", call, combine)
}

/// [`reduce`], with the name that plans show for its `buffer`.
pub(crate) fn reduce_into<T: Cell + Send + Sync>(
    buffer: &'static str,
    call: &Binding,
    combine: impl Fn(T, T) -> T + Send + Sync + 'static,
) -> Result<Box<dyn Accumulator>> {
    Reduce { buffer, combine, values: PhantomData }.accumulator(call)
}

struct Reduce<T, F> {
    buffer: &'static str,
    combine: F,
    values: PhantomData<T>,
}

impl<T: Cell + Send + Sync, F: Fn(T, T) -> T + Send + Sync + 'static> Fold for Reduce<T, F> {
    type Input = T;
    type State = Option<T>;
    type Buffer = (Option<T>,);
    type Output = T;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new(self.buffer, call.output.clone(), true)]
    }

    #[inline]
    fn add(&self, state: &mut Option<T>, next: T) -> Result<()> {
        *state = Some(match state.take() {
            Some(so_far) => (self.combine)(so_far, next),
            None => next,
        });
        Ok(())
    }

    fn save(&self, state: &Option<T>) -> Self::Buffer {
        (state.clone(),)
    }

    fn merge(&self, state: &mut Option<T>, (other,): Self::Buffer) -> Result<()> {
        other.map_or(Ok(()), |other| self.add(state, other))
    }

    fn finish(&self, state: &Option<T>) -> Result<Option<T>> {
        Ok(state.clone())
    }
}
