//! Computing expressions: a row at a time in `interpreter.rs`, a column at a time in `vector.rs`.

mod interpreter;
mod vector;

pub use vector::Evaluator;
