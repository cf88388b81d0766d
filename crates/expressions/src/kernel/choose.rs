//! Taking each row from one of two columns, as `CASE` and `coalesce` do.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray, downcast_primitive};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_select::interleave::interleave;
use catalyst_types::Result;

use crate::operators::present;

/// The row of `then` wherever `takes` is set, and that of `otherwise` elsewhere. Both have the same type.
///
/// Arrow's own `zip` copies a run of rows at a time, which is slow when the runs are short.
pub fn choose(takes: &BooleanBuffer, then: &ArrayRef, otherwise: &ArrayRef) -> Result<ArrayRef> {
    macro_rules! of_primitives {
        ($arrow:ty) => {
            Ok(patched::<$arrow>(takes, then, otherwise))
        };
    }
    match takes.count_set_bits() {
        0 => Ok(otherwise.clone()),
        all if all == takes.len() => Ok(then.clone()),
        _ => downcast_primitive! {
            then.data_type() => (of_primitives),
            _ => {
                let sources: Vec<_> = takes.iter().map(usize::from).zip(0..).collect();
                Ok(interleave(&[otherwise, then], &sources)?)
            }
        },
    }
}

/// A copy of `otherwise`, with the taken rows written over it.
fn patched<T: ArrowPrimitiveType>(takes: &BooleanBuffer, then: &ArrayRef, otherwise: &ArrayRef) -> ArrayRef {
    let taken = then.as_primitive::<T>().values();
    let mut values = otherwise.as_primitive::<T>().values().to_vec();
    takes.set_indices().for_each(|row| values[row] = taken[row]);
    let valid = &(takes & &present(then)) | &(&!takes & &present(otherwise));
    let nulls = Some(NullBuffer::new(valid)).filter(|nulls| nulls.null_count() > 0);
    Arc::new(PrimitiveArray::<T>::new(values.into(), nulls).with_data_type(then.data_type().clone()))
}
