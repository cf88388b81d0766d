//! `IN`: true if the value is in the list, else NULL if the list holds a NULL, else false.

use std::sync::Arc;

use catalyst_types::{DataType, Result, Value};
use hashbrown::HashSet;

use crate::kernel::{Arguments, Binding, Bytes, Kernel, Selection};
use crate::{Expr, with_integer_type};

pub(super) fn kernel(call: &Binding, list: &[Expr]) -> Result<Arc<dyn Kernel>> {
    let literals: Option<Vec<Value>> = list.iter().map(|item| item.as_literal().cloned()).collect();
    let Some(mut items) = literals else {
        return call.row_kernel(|args| {
            let matches = |item: &Value| item.compare(&args[0]).is_eq();
            Ok(if args[0].is_null() {
                None
            } else {
                answer(args[1..].iter().any(matches), args.contains(&Value::Null))
            }
            .into())
        });
    };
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
