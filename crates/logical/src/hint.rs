//! Hints: what the user asked the planner to do, in a `/*+ ... */` comment. They never change a result.

pub use catalyst_expressions::JoinStrategyHint;

/// The hints on the two inputs of a join.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JoinHint {
    pub left: Option<JoinStrategyHint>,
    pub right: Option<JoinStrategyHint>,
}
