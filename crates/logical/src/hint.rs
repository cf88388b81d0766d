//! Hints: what the user asked the planner to do, in a `/*+ ... */` comment. They never change a result.

use std::fmt::{self, Display};

/// How a relation should be joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JoinStrategyHint {
    Broadcast,
    ShuffleMerge,
    ShuffleHash,
    ShuffleReplicateNestedLoop,
}

impl Display for JoinStrategyHint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            JoinStrategyHint::Broadcast => "broadcast",
            JoinStrategyHint::ShuffleMerge => "merge",
            JoinStrategyHint::ShuffleHash => "shuffle_hash",
            JoinStrategyHint::ShuffleReplicateNestedLoop => "shuffle_replicate_nl",
        };
        write!(f, "(strategy={name})")
    }
}

/// The hints on the two inputs of a join.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JoinHint {
    pub left: Option<JoinStrategyHint>,
    pub right: Option<JoinStrategyHint>,
}
