//! Trees, and the rules that rewrite them.
//!
//! Expressions, logical plans and physical plans are all immutable trees. A [`Rule`] never edits a tree: it
//! returns a new one that shares every untouched subtree with the old. A [`Batch`] runs its rules once, or
//! until the tree stops changing.
//!
//! This crate knows nothing about SQL beyond the names in [`Pattern`]. It promises that no traversal,
//! comparison or drop overflows the stack, however deep the tree.
//!
//! Read `traverse.rs` first, then `rule.rs`.

mod extent;
mod node;
mod pattern;
mod print;
mod rule;
mod traverse;

pub use extent::Extent;
pub use node::{Node, with_stack};
pub use pattern::{Pattern, Patterns};
pub use print::{Line, Outline, join};
pub use rule::{Batch, Firing, Phase, Rule, Trace};
pub use traverse::{Children, TreeNode};

#[cfg(test)]
mod tests;
