//! Physical plans: *how* a statement is computed.

mod operators;

pub use operators::*;
