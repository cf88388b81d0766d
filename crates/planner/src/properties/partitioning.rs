//! Which rows of an operator's output share a partition.

use std::cell::LazyCell;

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::JoinType;
use catalyst_tree::{TreeNode, with_stack};
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::aliases::Aliases;
use super::ordering::range_order;
use crate::SparkPlanKind::*;
use crate::{BuildSide, JoinStrategy, Shuffle, SparkPlan};

/// What is known of how rows are spread over partitions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partitioning {
    /// How many partitions there are, if that is known before the plan runs.
    pub partitions: Option<usize>,
    /// The rows lie as any one of these shuffles would leave them. After an inner join on `a = b`, for
    /// example, they are hashed by `a` and also by `b`.
    pub layouts: Vec<Shuffle>,
}

impl From<Shuffle> for Partitioning {
    fn from(shuffle: Shuffle) -> Partitioning {
        let partitions = match shuffle {
            Shuffle::Single => 1,
            Shuffle::RoundRobin { partitions } => return Partitioning::scattered(partitions),
            Shuffle::Hash { partitions, .. } | Shuffle::Range { partitions, .. } => partitions,
        };
        Partitioning { partitions: Some(partitions), layouts: vec![shuffle] }
    }
}

impl Shuffle {
    /// The expressions that decide a row's partition.
    pub(crate) fn keys(&self) -> Vec<&Expr> {
        match self {
            Shuffle::Single | Shuffle::RoundRobin { .. } => Vec::new(),
            Shuffle::Hash { keys, .. } => keys.iter().collect(),
            Shuffle::Range { order, .. } => order.iter().map(|key| &key.child).collect(),
        }
    }

    fn with_keys(&self, keys: Vec<Expr>) -> Shuffle {
        match self {
            Shuffle::Single | Shuffle::RoundRobin { .. } => self.clone(),
            Shuffle::Hash { partitions, .. } => Shuffle::Hash { keys, partitions: *partitions },
            Shuffle::Range { order, partitions } => Shuffle::Range {
                order: order.iter().zip(keys).map(|(old, new)| old.with_child(new)).collect(),
                partitions: *partitions,
            },
        }
    }
}

impl Partitioning {
    /// Any row may be in any of `partitions`.
    fn scattered(partitions: usize) -> Partitioning {
        Partitioning { partitions: Some(partitions), layouts: Vec::new() }
    }

    /// The keys of each layout that is a hash.
    pub(crate) fn hash_keys(&self) -> impl Iterator<Item = &[Expr]> {
        self.layouts.iter().filter_map(|layout| match layout {
            Shuffle::Hash { keys, .. } => Some(keys.as_slice()),
            _ => None,
        })
    }

    /// Replaces each layout by one for each list of keys that `respell` gives for it.
    fn respelled(&self, respell: impl Fn(&Shuffle) -> Vec<Vec<Expr>>) -> Partitioning {
        let spellings =
            |layout| respell(layout).into_iter().map(move |keys| Shuffle::with_keys(layout, keys));
        let layouts: IndexSet<Shuffle> = self.layouts.iter().flat_map(spellings).take(MOST_LAYOUTS).collect();
        Partitioning { partitions: self.partitions, layouts: layouts.into_iter().collect() }
    }

    /// The same partitioning, where each of the columns `from` is called as the one at its position in `to`.
    fn renamed(&self, from: &[Attribute], to: &[Attribute]) -> Partitioning {
        let new: HashMap<_, _> = from.iter().map(|column| column.id).zip(to).collect();
        let rename = |key: &Expr| {
            let is_known = key.attributes().all(|column| new.contains_key(&column.id));
            is_known.then(|| key.replace_attributes(|column| Some(new[&column.id].into())))
        };
        self.respelled(|layout| Vec::from_iter(layout.keys().into_iter().map(rename).collect::<Option<_>>()))
    }
}

/// Forgetting a layout can cost an exchange, but never changes a result.
const MOST_LAYOUTS: usize = 100;

impl SparkPlan {
    /// How the output is spread over partitions.
    pub fn output_partitioning(&self) -> &Partitioning {
        self.0.cache().partitioning.get_or_init(|| with_stack(|| self.compute_partitioning()))
    }

    fn compute_partitioning(&self) -> Partitioning {
        match self.kind() {
            Range { range, .. } if range.count() == 0 => Partitioning::default(),
            Range { slices: 1, .. }
            | Coalesce { partitions: 1, .. }
            | CollectLimit { .. }
            | TakeOrderedAndProject { .. } => Shuffle::Single.into(),
            Range { range, slices } => {
                Shuffle::Range { order: vec![range_order(range)], partitions: *slices }.into()
            }
            Exchange { shuffle, .. } => shuffle.clone().into(),
            ReusedExchange { output, exchange } => {
                exchange.output_partitioning().renamed(exchange.output(), output)
            }
            Project { list, child } | Aggregate(crate::Aggregate { list, child, .. }) => {
                let aliases = LazyCell::new(|| Aliases::of_list(list));
                child.output_partitioning().respelled(|layout| aliases.combinations(layout.keys()))
            }
            Coalesce { partitions, .. } => Partitioning::scattered(*partitions),
            Join(join) => of_join(join),
            Union(children) => of_union(children, self.output()),
            BroadcastExchange { .. } | Expand { .. } | DataWritingCommand { .. } => Partitioning::default(),
            _ => self.children().first().map(|child| child.output_partitioning().clone()).unwrap_or_default(),
        }
    }
}

fn of_join(join: &crate::Join) -> Partitioning {
    let left = join.left.output_partitioning();
    let right = join.right.output_partitioning();
    match join.strategy {
        // The NULLs that pad a side are in whichever partition the other side's row was.
        JoinStrategy::SortMerge | JoinStrategy::ShuffledHash(_) => {
            let layouts = match join.join_type {
                JoinType::Inner | JoinType::Cross => [&left.layouts[..], &right.layouts].concat(),
                JoinType::LeftOuter
                | JoinType::LeftSemi
                | JoinType::LeftAnti
                | JoinType::LeftSingle
                | JoinType::Existence(_) => left.layouts.clone(),
                JoinType::RightOuter => right.layouts.clone(),
                JoinType::FullOuter => Vec::new(),
            };
            Partitioning { partitions: left.partitions, layouts }
        }
        JoinStrategy::BroadcastHash(build) if join.join_type.is_inner() => {
            let keys_of = |side: BuildSide| side.pick(&join.left_keys, &join.right_keys);
            let aliases = Aliases::of_join_keys(keys_of(build.other()), keys_of(build));
            build.other().pick(left, right).respelled(|layout| aliases.combinations(layout.keys()))
        }
        _ => join.streamed().map(|streamed| streamed.output_partitioning().clone()).unwrap_or_default(),
    }
}

/// The layouts that all inputs share. Two range layouts are never alike: each chooses its own boundaries.
///
/// Like Spark, this asks for more than it needs to: a key must be the first input's column down to its
/// qualifier and nullability. Where it is not, the cost is an exchange.
fn of_union(children: &[SparkPlan], output: &[Attribute]) -> Partitioning {
    let first = &children[0];
    let mut shared = first.output_partitioning().clone();
    shared.layouts.retain(|layout| !matches!(layout, Shuffle::Range { .. }));
    for other in &children[1..] {
        if shared.layouts.is_empty() {
            break;
        }
        let theirs = other.output_partitioning().renamed(other.output(), first.output());
        shared.layouts.retain(|layout| theirs.layouts.contains(layout));
    }
    if shared.layouts.is_empty() { Partitioning::default() } else { shared.renamed(first.output(), output) }
}
