//! Hints: what the user asked the planner to do, in a `/*+ ... */` comment. They never change a result.

pub use catalyst_expressions::JoinStrategyHint;

/// The hints on the two inputs of a join.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JoinHint {
    /// `None` if no hint names the left input.
    pub left: Option<JoinStrategyHint>,
    /// `None` if no hint names the right input.
    pub right: Option<JoinStrategyHint>,
}
