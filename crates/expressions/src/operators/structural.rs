//! Operations that only rearrange an array's buffers, and so need no loop over its rows.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::BooleanBuffer;
use catalyst_types::{Result, Value};

use crate::kernel::{Kernel, Selection};

/// A bit for each row, set where it is not NULL.
pub(crate) fn present(array: &dyn Array) -> BooleanBuffer {
    array.logical_nulls().map_or_else(|| BooleanBuffer::new_set(array.len()), |nulls| nulls.into_inner())
}

/// `NOT`.
pub(super) struct Not;

impl Kernel for Not {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok((args[0] == Value::Boolean(false)).into())
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        Ok(Arc::new(BooleanArray::new(!args[0].as_boolean().values(), args[0].nulls().cloned())))
    }

    fn can_fail(&self) -> bool {
        false
    }
}

/// `IS NULL` or `IS NOT NULL`.
pub(super) struct NullTest {
    pub wants_null: bool,
}

impl Kernel for NullTest {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok((args[0].is_null() == self.wants_null).into())
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        let present = present(&args[0]);
        Ok(Arc::new(BooleanArray::new(if self.wants_null { !&present } else { present }, None)))
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        false
    }
}

/// One field of a struct, by position.
pub(super) struct StructField(pub usize);

impl Kernel for StructField {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok(if let Value::Struct(fields) = &args[0] { fields[self.0].clone() } else { Value::Null })
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        let field = args[0].as_struct().column(self.0);
        if args[0].null_count() == 0 {
            return Ok(field.clone());
        }
        // Under a NULL struct, the field's array may hold anything.
        Ok(arrow_select::nullif::nullif(field, &BooleanArray::new(!&present(&args[0]), None))?)
    }

    fn can_fail(&self) -> bool {
        false
    }
}
