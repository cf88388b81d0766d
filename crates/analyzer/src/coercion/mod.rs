//! The rules that add casts until types fit.

mod apply_char_type_padding;
mod implicit_cast;
mod resolve_binary_arithmetic;
mod type_coercion;
mod widen_set_operation_types;

pub(crate) use apply_char_type_padding::ApplyCharTypePadding;
pub(crate) use implicit_cast::{can_store, implicit_cast};
pub(crate) use resolve_binary_arithmetic::ResolveBinaryArithmetic;
pub(crate) use type_coercion::{TypeCoercion, coerce_call};
pub(crate) use widen_set_operation_types::WidenSetOperationTypes;
