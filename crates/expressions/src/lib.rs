//! Expressions: what they are, what type they have, and two ways to compute them.
//!
//! An [`Expr`] is an immutable tree. Only what rules look inside has its own [`ExprKind`]; every other
//! function is a call that points at a [`Function`].
//!
//! [`Expr::eval`] is the interpreter. It takes one row at a time, and is the reference for what an expression
//! means. An [`Evaluator`] computes the same thing a column at a time. Both get each operation from the same
//! [`Kernel`], so no operation is written twice.
//!
//! Read `expr.rs` first, then `eval/interpreter.rs`, `kernel/mod.rs` and `replicate_rows.rs`.

mod aggregate;
mod attribute;
mod build;
mod canonical;
mod eval;
mod expr;
mod fallback;
mod function;
mod generator;
mod grouping;
mod inspect;
pub mod kernel;
mod lambda;
mod operators;
mod print;
mod replicate_rows;
mod signature;
mod sort_order;
mod subquery;
mod traverse;
mod typing;
pub mod widening;
mod window;
mod within_group;

pub use aggregate::{Accumulator, AggregateCall};
pub use attribute::{Attribute, AttributeSet, ExprId, Name};
pub use build::lit;
pub use canonical::ExprSet;
pub use eval::{Evaluator, Invocation};
pub use expr::{Expr, ExprKind, Literal};
pub use fallback::CodegenFallback;
pub use function::{Body, Coercion, Function, NullTreatment, Nulls, as_last_argument};
pub use generator::{GeneratedRows, Generator};
pub use kernel::{Binding, Kernel};
pub use lambda::{Apply, HigherOrder, Lambda, Parameters, RowLambda};
pub use operators::{ArithmeticMode, ArithmeticOp, Cast, CastMode, ComparisonOp};
pub use print::{Form, Shown};
pub use replicate_rows::ReplicateRows;
pub use signature::{Input, Signature};
pub use sort_order::SortOrder;

pub use grouping::GroupingKind;
pub use subquery::{InnerPlan, JoinStrategyHint, Subquery, SubqueryKind, SubqueryPlan};
pub use window::{FrameBound, WindowCall, WindowFrame, WindowFunction, WindowSpec};
pub use within_group::{OrderedCall, WithinGroup};
