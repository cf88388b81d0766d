//! `=`, `<=>`, `<`, `<=`, `>` and `>=`.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BooleanArray};
use arrow_ord::cmp;
use catalyst_types::{DataType, Result, Value};

use super::present;
use crate::kernel::{Arguments, Binding, Kernel, Selection};
use crate::{with_float_type, with_integer_type};

/// How two values of the same type are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ComparisonOp {
    /// `=`. There is no operator for `a <> b`, which is `NOT (a = b)`.
    Equal,
    /// `<=>`: like `=`, but two NULLs are equal and the result is never NULL.
    NullSafeEqual,
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterOrEqual,
}

use ComparisonOp::*;

impl ComparisonOp {
    /// How a plan spells it.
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
        match call.input(0) {
            _ if self == NullSafeEqual => Ok(Arc::new(NullSafe { equal: Equal.kernel(call)? })),
            DataType::Boolean => self.by::<bool>(call, |a, b| a == b, |a, b| !a & b),
            // NaN equals itself, and is above everything else. `|` and `&` keep the loop free of branches.
            DataType::Float | DataType::Double => with_float_type!(call.input(0), T => self.by::<T>(
                call,
                |a, b| (a == b) | (a.is_nan() & b.is_nan()),
                |a, b| (a < b) | (!a.is_nan() & b.is_nan()),
            )),
            DataType::Decimal(_) => self.by::<i128>(call, |a, b| a == b, |a, b| a < b),
            DataType::String | DataType::Binary => Ok(Arc::new(OfViews(self))),
            other if other.is_nested() || *other == DataType::Null => {
                self.by::<Value>(call, |a, b| a.compare(&b).is_eq(), |a, b| a.compare(&b).is_lt())
            }
            integer => with_integer_type!(integer, T => self.by::<T>(call, |a, b| a == b, |a, b| a < b)),
        }
    }

    /// Every operator follows from `=` and `<`.
    fn by<A: Arguments>(
        self,
        call: &Binding,
        equal: impl for<'a> Fn(A::Values<'a>, A::Values<'a>) -> bool + Send + Sync + 'static,
        less: impl for<'a> Fn(A::Values<'a>, A::Values<'a>) -> bool + Send + Sync + 'static,
    ) -> Result<Arc<dyn Kernel>> {
        let negated = matches!(self, LessOrEqual | GreaterOrEqual);
        match self {
            Equal | NullSafeEqual => call.kernel::<(A, A), _>(move |(a, b)| equal(a, b)),
            Less | GreaterOrEqual => call.kernel::<(A, A), _>(move |(a, b)| less(a, b) != negated),
            Greater | LessOrEqual => call.kernel::<(A, A), _>(move |(a, b)| less(b, a) != negated),
        }
    }
}

/// Compares strings or binary values. Arrow settles most pairs from the lengths and prefixes in their views,
/// without following a pointer.
struct OfViews(ComparisonOp);

impl Kernel for OfViews {
    fn call(&self, args: &[Value]) -> Result<Value> {
        let order = args[0].compare(&args[1]);
        Ok(Value::Boolean(match self.0 {
            Equal | NullSafeEqual => order.is_eq(),
            Less => order.is_lt(),
            LessOrEqual => order.is_le(),
            Greater => order.is_gt(),
            GreaterOrEqual => order.is_ge(),
        }))
    }

    fn call_batch(&self, args: &[ArrayRef], _: &Selection) -> Result<ArrayRef> {
        let compare = match self.0 {
            Equal | NullSafeEqual => cmp::eq,
            Less => cmp::lt,
            LessOrEqual => cmp::lt_eq,
            Greater => cmp::gt,
            GreaterOrEqual => cmp::gt_eq,
        };
        Ok(Arc::new(compare(&args[0], &args[1])?))
    }

    fn can_fail(&self) -> bool {
        false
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
