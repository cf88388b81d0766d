//! Computing expressions: a row at a time in `interpreter.rs`, a column at a time in `vector.rs`.

mod closure;
mod interpreter;
mod vector;

pub use closure::Invocation;
pub use vector::Evaluator;
