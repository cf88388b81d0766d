//! `=`, `<=>`, `<`, `<=`, `>` and `>=`.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BooleanArray};
use catalyst_types::{DataType, Result, Value, compare_doubles};

use super::present;
use crate::kernel::{Binding, Bytes, Kernel, Selection};
use crate::with_integer_type;

/// How two values of the same type are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ComparisonOp {
    Equal,
    /// `<=>`: like `=`, but two NULLs are equal and the result is never NULL.
    NullSafeEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

use ComparisonOp::*;

impl ComparisonOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Equal => "=",
            NullSafeEqual => "<=>",
            Less => "<",
            LessOrEqual => "<=",
            Greater => ">",
            GreaterOrEqual => ">=",
        }
    }

    /// The operator that gives the same answer with its operands swapped.
    pub fn flipped(self) -> ComparisonOp {
        match self {
            Less => Greater,
            LessOrEqual => GreaterOrEqual,
            Greater => Less,
            GreaterOrEqual => LessOrEqual,
            symmetric => symmetric,
        }
    }

    pub(super) fn kernel(self, call: &Binding) -> Result<Arc<dyn Kernel>> {
        match self {
            Equal => by_type(call, Ordering::is_eq),
            NullSafeEqual => Ok(Arc::new(NullSafe { equal: Equal.kernel(call)? })),
            Less => by_type(call, Ordering::is_lt),
            LessOrEqual => by_type(call, Ordering::is_le),
            Greater => by_type(call, Ordering::is_gt),
            GreaterOrEqual => by_type(call, Ordering::is_ge),
        }
    }
}

fn by_type(
    call: &Binding,
    holds: impl Fn(Ordering) -> bool + Send + Sync + 'static,
) -> Result<Arc<dyn Kernel>> {
    match call.input(0) {
        DataType::Boolean => call.kernel::<(bool, bool), _>(move |(a, b)| holds(a.cmp(&b))),
        DataType::Float => {
            call.kernel::<(f32, f32), _>(move |(a, b)| holds(compare_doubles(a.into(), b.into())))
        }
        DataType::Double => call.kernel::<(f64, f64), _>(move |(a, b)| holds(compare_doubles(a, b))),
        DataType::Decimal(_) => call.kernel::<(i128, i128), _>(move |(a, b)| holds(a.cmp(&b))),
        DataType::String | DataType::Binary => {
            call.kernel::<(Bytes, Bytes), _>(move |(a, b)| holds(a.cmp(b)))
        }
        other if other.is_nested() || *other == DataType::Null => {
            call.kernel::<(Value, Value), _>(move |(a, b)| holds(a.compare(&b)))
        }
        integer => with_integer_type!(integer, T => call.kernel::<(T, T), _>(move |(a, b)| holds(a.cmp(&b)))),
    }
}

struct NullSafe {
    equal: Arc<dyn Kernel>,
}

impl Kernel for NullSafe {
    fn call(&self, args: &[Value]) -> Result<Value> {
        Ok(args[0].compare(&args[1]).is_eq().into())
    }

    fn call_batch(&self, args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
        let (left, right) = (present(&args[0]), present(&args[1]));
        let both_equal = &(&left & &right) & self.equal.call_batch(args, rows)?.as_boolean().values();
        Ok(Arc::new(BooleanArray::new(&both_equal | &!&(&left | &right), None)))
    }

    fn is_strict(&self) -> bool {
        false
    }

    fn can_fail(&self) -> bool {
        false
    }
}
