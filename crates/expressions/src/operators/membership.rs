//! `IN`: true if the value is in the list, else NULL if the list holds a NULL, else false.
//!
//! This is the look-up in a list of literals. The evaluators walk any other list themselves, so that they
//! compute no item past a match.

use std::sync::Arc;

use catalyst_types::{DataType, Error, Result, Value};
use hashbrown::HashSet;

use crate::kernel::{Arguments, Binding, Bytes, Kernel, Selection};
use crate::{Expr, with_integer_type};

/// Whether a list has an item that must be computed.
pub(crate) fn is_computed(list: &[Expr]) -> bool {
    list.iter().any(|item| item.as_literal().is_none())
}

pub(super) fn kernel(call: &Binding, list: &[Expr]) -> Result<Arc<dyn Kernel>> {
    let literals: Option<Vec<Value>> = list.iter().map(|item| item.as_literal().cloned()).collect();
    let mut items = literals.ok_or_else(|| Error::internal("Only a list of literals can be looked up."))?;
    let has_null = items.contains(&Value::Null);
    items.retain(|item| !item.is_null());
    let lookup = match call.input(0) {
        DataType::String | DataType::Binary => {
            let set: HashSet<Box<[u8]>> = items.chunks(1).map(|item| Bytes::from_row(item).into()).collect();
            call.kernel::<Bytes, _>(move |value| answer(set.contains(value), has_null))
        }
        integer if integer.is_integral() || integer.is_datetime() => with_integer_type!(integer, T => {
            let set: HashSet<T> = items.chunks(1).map(T::from_row).collect();
            call.kernel::<T, _>(move |value| answer(set.contains(&value), has_null))
        }),
        _ => {
            items.sort_by(Value::compare);
            call.kernel::<Value, _>(move |value| {
                answer(items.binary_search_by(|item| item.compare(&value)).is_ok(), has_null)
            })
        }
    };
    Ok(Arc::new(FirstArgumentOnly(lookup?)))
}

fn answer(found: bool, has_null: bool) -> Option<bool> {
    (found || !has_null).then_some(found)
}

/// The list is already inside the kernel, and a NULL in it must not make the result NULL.
struct FirstArgumentOnly(Arc<dyn Kernel>);

impl Kernel for FirstArgumentOnly {
    fn call(&self, args: &[Value]) -> Result<Value> {
        if args[0].is_null() { Ok(Value::Null) } else { self.0.call(&args[..1]) }
    }

    fn call_batch(&self, args: &[arrow_array::ArrayRef], rows: &Selection) -> Result<arrow_array::ArrayRef> {
        self.0.call_batch(&args[..1], rows)
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        false
    }
}
