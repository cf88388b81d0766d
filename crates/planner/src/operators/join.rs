//! The operator that joins two inputs, and the five ways to do so.

use catalyst_expressions::Expr;
use catalyst_logical::JoinType;

use crate::SparkPlan;

/// Two rows match if their keys are equal and not NULL, and `condition` holds.
///
/// `a <=> b` becomes two keys that are never NULL: `coalesce(a, 0)` and `isnull(a)`.
#[derive(Clone, PartialEq)]
pub struct Join {
    /// How it finds the matches.
    pub strategy: JoinStrategy,
    /// Which rows it keeps, with or without a match.
    pub join_type: JoinType,
    /// Each reads the left input, and is compared with the right key at the same position. Nested loops and
    /// Cartesian products have their whole `condition`. Any keys there only repeat some of it and are not shown,
    /// but they spare this engine from trying every pair of rows.
    pub left_keys: Vec<Expr>,
    /// Each reads the right input.
    pub right_keys: Vec<Expr>,
    /// It reads both inputs.
    pub condition: Option<Expr>,
    /// Set on the anti join for `NOT IN`, which has one key, no condition, and the right side broadcast. There a
    /// NULL key on either side counts as a match: `x NOT IN (1, NULL)` is never true.
    pub null_aware: bool,
    /// The estimated sizes of the left and right inputs, in bytes.
    pub input_sizes: [u64; 2],
    /// The input whose columns come first.
    pub left: SparkPlan,
    /// The input whose columns come second, if the join type gives them at all.
    pub right: SparkPlan,
}

/// How a join finds the rows that match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinStrategy {
    /// Looks each row up in a hash table of the whole of one side.
    BroadcastHash(BuildSide),
    /// Partitions both sides by key, and makes a hash table of each partition of one.
    ShuffledHash(BuildSide),
    /// Partitions and sorts both sides by key, and reads them in step.
    SortMerge,
    /// Tries each row against the whole of one side.
    BroadcastNestedLoop(BuildSide),
    /// Tries each partition of one side against each partition of the other. Only for inner joins.
    CartesianProduct,
}

/// The input that a join holds in memory. The other is *streamed* past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuildSide {
    /// The first input, as when the second is the outer side.
    Left,
    /// The second input, as in a semi or anti join.
    Right,
}

impl BuildSide {
    /// Whether one pass over the other side is enough for such a join. It is not if rows of this side are
    /// kept or dropped according to whether *any* streamed row matched them.
    pub(crate) fn suits(self, join_type: JoinType) -> bool {
        match self {
            BuildSide::Left => join_type.is_inner() || join_type == JoinType::RightOuter,
            BuildSide::Right => !join_type.pads_left(),
        }
    }

    /// The side that is streamed when this one is built.
    pub fn other(self) -> BuildSide {
        self.pick(BuildSide::Right, BuildSide::Left)
    }

    /// Of what belongs to the left input and what belongs to the right, that of this side.
    pub(crate) fn pick<T>(self, left: T, right: T) -> T {
        if self == BuildSide::Left { left } else { right }
    }
}

impl Join {
    /// Whether both sides are partitioned by their keys.
    pub(crate) fn is_shuffled(&self) -> bool {
        matches!(self.strategy, JoinStrategy::SortMerge | JoinStrategy::ShuffledHash(_))
    }

    /// The input whose rows come out in the partition and the order that they went in, if one does.
    pub(crate) fn streamed(&self) -> Option<&SparkPlan> {
        match self.strategy {
            JoinStrategy::BroadcastHash(build)
            | JoinStrategy::ShuffledHash(build)
            | JoinStrategy::BroadcastNestedLoop(build) => {
                build.suits(self.join_type).then(|| build.other().pick(&self.left, &self.right))
            }
            JoinStrategy::SortMerge | JoinStrategy::CartesianProduct => None,
        }
    }
}
