//! What each operator requires of its inputs, if working on each partition alone is to give the right answer.

use catalyst_expressions::{Expr, ExprSet, SortOrder};
use catalyst_tree::TreeNode;

use super::ascending;
use crate::SparkPlanKind::*;
use crate::{AggregateStrategy, BuildSide, JoinStrategy, Partitioning, Shuffle, SparkPlan};

/// Which rows of an input must share a partition.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)] // each variant's comment covers its fields
pub enum Distribution {
    /// Rows may be anywhere.
    Unspecified,
    /// There is one partition.
    AllTuples,
    /// Rows with equal keys are in the same partition. If both inputs of a join are clustered, that holds
    /// across the two.
    Clustered(Vec<Expr>),
    /// No row of a partition comes after any row of the next.
    Ordered(Vec<SortOrder>),
    /// Every partition sees every row: in a hash table of these keys, if there are any.
    Broadcast { keys: Vec<Expr>, null_aware: bool },
}

impl SparkPlan {
    /// What this operator requires of the partitions of each child.
    pub fn required_distribution(&self) -> Vec<Distribution> {
        use Distribution::*;
        match self.kind() {
            Aggregate(crate::Aggregate { clustered_keys: Some(0), .. }) | GlobalLimit { .. } => {
                vec![AllTuples]
            }
            Aggregate(crate::Aggregate { clustered_keys: Some(count), grouping, .. }) => {
                vec![Clustered(grouping[..*count].to_vec())]
            }
            Window(crate::Window { partition, .. })
            | WindowGroupLimit(crate::WindowGroupLimit { partition, partial: false, .. }) => {
                vec![if partition.is_empty() { AllTuples } else { Clustered(partition.clone()) }]
            }
            Sort { order, global: true, .. } => vec![Ordered(order.clone())],
            Join(join) => match join.strategy {
                JoinStrategy::SortMerge | JoinStrategy::ShuffledHash(_) => {
                    vec![Clustered(join.left_keys.clone()), Clustered(join.right_keys.clone())]
                }
                JoinStrategy::BroadcastHash(build) => {
                    broadcast(build, build.pick(&join.left_keys, &join.right_keys), join.null_aware)
                }
                JoinStrategy::BroadcastNestedLoop(build) => broadcast(build, &[], join.null_aware),
                JoinStrategy::CartesianProduct => vec![Unspecified; 2],
            },
            _ => vec![Unspecified; self.children().len()],
        }
    }

    /// The order that this operator requires within each partition of each child.
    pub fn required_ordering(&self) -> Vec<Vec<SortOrder>> {
        match self.kind() {
            Aggregate(aggregate) if aggregate.strategy == AggregateStrategy::Sort => {
                vec![ascending(&aggregate.grouping)]
            }
            Join(join) if join.strategy == JoinStrategy::SortMerge => {
                vec![ascending(&join.left_keys), ascending(&join.right_keys)]
            }
            Window(crate::Window { partition, order, .. })
            | WindowGroupLimit(crate::WindowGroupLimit { partition, order, .. }) => {
                vec![[ascending(partition), order.clone()].concat()]
            }
            _ => vec![Vec::new(); self.children().len()],
        }
    }
}

/// What a join requires of its left and its right input, if it broadcasts the side `build`.
fn broadcast(build: BuildSide, keys: &[Expr], null_aware: bool) -> Vec<Distribution> {
    let mut required = vec![Distribution::Unspecified; 2];
    required[build.pick(0, 1)] = Distribution::Broadcast { keys: keys.to_vec(), null_aware };
    required
}

impl Partitioning {
    /// Whether rows that lie like this meet `required` with no exchange.
    pub fn satisfies(&self, required: &Distribution) -> bool {
        match required {
            Distribution::Unspecified => true,
            Distribution::AllTuples => self.partitions == Some(1),
            // Rows that agree on all the keys agree on any of them.
            Distribution::Clustered(keys) => {
                let keys: ExprSet = keys.iter().cloned().collect();
                self.layouts.iter().any(|layout| layout.keys().into_iter().all(|key| keys.contains(key)))
            }
            Distribution::Ordered(wanted) => self.layouts.iter().any(|layout| match layout {
                Shuffle::Single => true,
                // As in Spark, the keys must be spelled alike: `t.id` is not taken for `id`.
                Shuffle::Range { order, .. } => order.iter().zip(wanted).all(|(key, wanted)| key == wanted),
                Shuffle::Hash { .. } | Shuffle::RoundRobin { .. } => false,
            }),
            Distribution::Broadcast { .. } => false,
        }
    }
}

/// Whether both lists always have the same values, in the same order.
pub(crate) fn same_keys(a: &[Expr], b: &[Expr]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.semantic_eq(b))
}
