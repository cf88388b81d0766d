//! Adds an exchange or a sort wherever an input is not already as its operator requires.
//!
//! This is the only rule that moves rows between partitions. The strategies just say what each algorithm
//! needs, and so an exchange that one operator needed is found to serve the next one too.
//!
//! ```sql
//! SET spark.sql.autoBroadcastJoinThreshold=-1;
//! SELECT a, count(*) FROM t JOIN u ON a = x GROUP BY a  -- the merge join's exchanges serve the aggregate
//! ```

use catalyst_expressions::{Expr, SortOrder};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::SHUFFLE_PARTITIONS;
use hashbrown::HashMap;

use crate::SparkPlanKind::*;
use crate::properties::same_keys;
use crate::{Distribution, Planner, Shuffle, SparkPlan};

/// Two inputs that are each one partition of at most this many bytes are joined where they are.
const MOST_SINGLE_PARTITION_BYTES: u64 = 128 << 20;

pub(super) struct EnsureRequirements;

impl Rule<Planner> for EnsureRequirements {
    fn apply(&self, plan: &SparkPlan, planner: &Planner) -> Result<SparkPlan> {
        let partitions = planner.conf.get(&SHUFFLE_PARTITIONS);
        let demanding = Pattern::Aggregate
            | Pattern::Join
            | Pattern::Sort
            | Pattern::Limit
            | Pattern::Window
            | Pattern::Repartition;
        Ok(plan.transform_up(demanding, |plan| {
            let distributed = match plan.kind() {
                // The query asked for this exchange, but the rows lie that way already.
                Exchange { shuffle: Shuffle::Hash { keys, partitions }, child, .. }
                    if hashed_partitions(child, keys) == Some(*partitions) =>
                {
                    return Some(child.clone());
                }
                Join(join) if join.is_shuffled() => co_partition(join.clone(), partitions),
                _ => meet_each(plan, plan.required_distribution(), |child, required| {
                    distribute(child, required, partitions)
                }),
            };
            Some(meet_each(&distributed, distributed.required_ordering(), sort))
        }))
    }
}

/// `plan`, with each input made to `meet` the requirement at its position.
fn meet_each<R>(
    plan: &SparkPlan,
    requirements: Vec<R>,
    meet: impl Fn(&SparkPlan, R) -> SparkPlan,
) -> SparkPlan {
    let mut requirements = requirements.into_iter();
    plan.map_children(|child| meet(child, requirements.next().expect("each child has a requirement")))
}

fn distribute(input: &SparkPlan, required: Distribution, partitions: usize) -> SparkPlan {
    let child = input.clone();
    let shuffle = match required {
        Distribution::Unspecified => return child,
        _ if input.output_partitioning().satisfies(&required) => return child,
        Distribution::Broadcast { keys, null_aware } => {
            return BroadcastExchange { keys, null_aware, child }.into();
        }
        Distribution::AllTuples => Shuffle::Single,
        Distribution::Clustered(keys) => Shuffle::Hash { keys, partitions },
        Distribution::Ordered(order) => Shuffle::Range { order, partitions },
    };
    child.shuffled(shuffle)
}

fn sort(input: &SparkPlan, order: Vec<SortOrder>) -> SparkPlan {
    if input.is_sorted_by(&order) { input.clone() } else { input.sort_locally(order) }
}

/// It is not enough that each side of a join is clustered: equal keys must be in the partition with the same
/// number on both. So both are hashed by all the keys, in the same order.
fn co_partition(mut join: crate::Join, partitions: usize) -> SparkPlan {
    let is_single = |input: &SparkPlan| input.output_partitioning().layouts == [Shuffle::Single];
    if is_single(&join.left)
        && is_single(&join.right)
        && join.input_sizes.iter().all(|size| *size <= MOST_SINGLE_PARTITION_BYTES)
    {
        return Join(join).into();
    }

    // The keys of a join can be in any order, so take one that saves an exchange.
    let sides = [(&join.left, &join.left_keys), (&join.right, &join.right_keys)];
    let existing = sides.into_iter().find_map(|(input, keys)| {
        input.output_partitioning().hash_keys().find_map(|hashed| permutation(keys, hashed))
    });
    if let Some(positions) = existing {
        for keys in [&mut join.left_keys, &mut join.right_keys] {
            *keys = positions.iter().map(|position| keys[*position].clone()).collect();
        }
    }
    let partitions = shared_partitions(&join, partitions);
    for (input, keys) in [(&mut join.left, &join.left_keys), (&mut join.right, &join.right_keys)] {
        if hashed_partitions(input, keys) == Some(partitions) || (partitions == 1 && is_single(input)) {
            continue;
        }
        let shuffle = Shuffle::Hash { keys: keys.clone(), partitions };
        *input = match input.kind() {
            // An exchange that clusters the rows well enough is adjusted, rather than followed by another.
            Exchange { origin, child, .. }
                if input.output_partitioning().satisfies(&Distribution::Clustered(keys.clone())) =>
            {
                Exchange { shuffle, origin: *origin, child: child.clone() }.into()
            }
            _ => input.shuffled(shuffle),
        };
    }
    Join(join).into()
}

/// How many partitions both sides get: as many as one has already, if that saves an exchange.
fn shared_partitions(join: &crate::Join, default: usize) -> usize {
    let sides = [(&join.left, &join.left_keys), (&join.right, &join.right_keys)];
    let counts = sides.map(|(input, keys)| hashed_partitions(input, keys));
    // An exchange costs the same whatever its number, so that is no reason to have fewer than usual.
    let is_settled = |side: usize| counts[side].is_some() && !matches!(sides[side].0.kind(), Exchange { .. });
    let least = if is_settled(0) || is_settled(1) { 1 } else { default };
    counts.into_iter().flatten().max().map_or(default, |most| most.max(least))
}

/// The number of partitions of `input`, if it is hashed by just these keys.
fn hashed_partitions(input: &SparkPlan, keys: &[Expr]) -> Option<usize> {
    let partitioning = input.output_partitioning();
    partitioning.partitions.filter(|_| partitioning.hash_keys().any(|hashed| same_keys(hashed, keys)))
}

/// Where in `keys` each of `wanted` is, if they are the same keys.
fn permutation(keys: &[Expr], wanted: &[Expr]) -> Option<Vec<usize>> {
    let mut positions: HashMap<&Expr, Vec<usize>> = HashMap::new();
    for (position, key) in keys.iter().enumerate().rev() {
        positions.entry(key.canonical()).or_default().push(position);
    }
    let found: Option<Vec<usize>> =
        wanted.iter().map(|key| positions.get_mut(key.canonical())?.pop()).collect();
    found.filter(|found| found.len() == keys.len())
}

#[cfg(test)]
mod tests {
    use catalyst_logical::JoinType::*;
    use catalyst_logical::Plan;
    use catalyst_tree::TreeNode;

    use crate::SparkPlanKind::Exchange;
    use crate::fixtures::*;

    fn exchanges(query: &Plan) -> usize {
        let plan = planned_with(query, &[NO_BROADCAST, NO_REUSE]);
        plan.nodes().filter(|plan| matches!(plan.kind(), Exchange { .. })).count()
    }

    #[test]
    fn an_exchange_serves_a_later_operator_through_an_alias() {
        let first = grouped(&table(), &["k"]);
        let renamed = first.project(vec![col(&first, "k").alias("a"), lit(1).alias("b")]);
        assert_eq!(exchanges(&grouped(&renamed, &["a", "b"])), 1);
        assert_eq!(exchanges(&grouped(&renamed, &["b"])), 2);
    }

    #[test]
    fn a_join_takes_its_keys_in_the_order_that_saves_an_exchange() {
        assert_eq!(exchanges(&joined(&table(), &grouped(&table(), &["v", "k"]), Inner, &["k", "v"])), 2);
    }

    #[test]
    fn a_side_that_is_hashed_by_only_some_keys_is_hashed_again() {
        let by_one_key = joined(&table(), &table(), LeftSemi, &["k"]);
        assert_eq!(exchanges(&joined(&by_one_key, &table(), Inner, &["k", "v"])), 4);
    }

    #[test]
    fn padding_with_nulls_spoils_a_partitioning() {
        let by_left_key = |join_type| grouped(&joined(&table(), &table(), join_type, &["k"]), &["k"]);
        assert_eq!(
            [Inner, LeftOuter, RightOuter, FullOuter].map(|kind| exchanges(&by_left_key(kind))),
            [2, 2, 3, 3]
        );
    }

    #[test]
    fn a_union_keeps_a_partitioning_that_all_its_inputs_share() {
        let regrouped = |other| grouped(&union(&grouped(&table(), &["k"]), &other), &["k"]);
        assert_eq!(exchanges(&regrouped(grouped(&table(), &["k"]))), 2);
        let other = table();
        assert_eq!(exchanges(&regrouped(other.project(vec![col(&other, "k")]))), 2);
        // Each range chooses its own boundaries.
        assert_eq!(exchanges(&grouped(&union(&range(9, 2), &range(5, 2)), &["id"])), 1);
    }

    #[test]
    fn single_partitions_are_joined_in_place_unless_one_is_large() {
        assert_eq!(exchanges(&joined(&range(9, 1), &range(5, 1), Inner, &["id"])), 0);
        assert_eq!(exchanges(&joined(&range(1 << 40, 1), &range(5, 1), Inner, &["id"])), 2);
    }

    #[test]
    fn dealing_rows_out_in_turn_clusters_nothing() {
        assert_eq!(exchanges(&grouped(&distributed(&table(), &[], 4), &["k"])), 2);
    }

    #[test]
    fn a_repartition_goes_only_if_the_rows_already_lie_that_way() {
        let again = |partitions| exchanges(&distributed(&grouped(&table(), &["k"]), &["k"], partitions));
        assert_eq!([again(4), again(5)], [1, 2]);
    }

    #[test]
    fn both_sides_of_a_join_get_the_larger_number_of_partitions() {
        for (asked, given) in [(7, "(k, 7)"), (3, "(k, 4)")] {
            let query = joined(&distributed(&table(), &["k"], asked), &table(), Inner, &["k"]);
            let plan = text(&planned_with(&query, &[NO_BROADCAST, NO_REUSE]));
            assert_eq!((plan.matches(given).count(), exchanges(&query)), (2, 2));
        }
    }
}
