//! The operator that joins two inputs, and the five ways to do so.

use catalyst_expressions::Expr;
use catalyst_logical::JoinType;

use crate::SparkPlan;

/// Two rows match if their keys are equal and not NULL, and `condition` holds.
///
/// `a <=> b` becomes two keys that are never NULL: `coalesce(a, 0)` and `isnull(a)`.
#[derive(Clone, PartialEq)]
pub struct Join {
    pub strategy: JoinStrategy,
    pub join_type: JoinType,
    /// Each reads the left input, and is compared with the right key at the same position. Nested loops and
    /// Cartesian products have none.
    pub left_keys: Vec<Expr>,
    pub right_keys: Vec<Expr>,
    /// It reads both inputs.
    pub condition: Option<Expr>,
    pub left: SparkPlan,
    pub right: SparkPlan,
}

/// How a join finds the rows that match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinStrategy {
    /// Looks each row up in a hash table of the whole of one side.
    BroadcastHash(BuildSide),
    /// Partitions both sides by key, and makes a hash table of each partition of one side.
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
    Left,
    Right,
}
