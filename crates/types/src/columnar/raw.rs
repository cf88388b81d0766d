//! Between raw bytes and columns.

use std::sync::Arc;

use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray, downcast_primitive};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_schema::DataType as Arrow;

/// The bytes from `at`, with zeros for any that lie past the end.
#[inline(always)]
pub fn load<const BYTES: usize>(bytes: &[u8], at: usize) -> [u8; BYTES] {
    bytes[at..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; BYTES];
        padded[..bytes.len() - at].copy_from_slice(&bytes[at..]);
        padded
    })
}

/// A column of the fixed-width type `arrow`.
pub fn primitive_array(values: Buffer, nulls: Option<NullBuffer>, arrow: Arrow) -> ArrayRef {
    fn typed<T: ArrowPrimitiveType>(values: Buffer, nulls: Option<NullBuffer>, arrow: &Arrow) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::new(values.into(), nulls).with_data_type(arrow.clone()))
    }
    macro_rules! typed {
        ($arrow:ty) => {
            typed::<$arrow>(values, nulls, &arrow)
        };
    }
    downcast_primitive! {
        &arrow => (typed),
        other => unreachable!("{other} has no fixed width"),
    }
}
