//! Chooses how to join, from the condition and the estimated size of each side.
//!
//! | | a side is small | both are large |
//! |---|---|---|
//! | there are equal keys | broadcast hash join | sort-merge join |
//! | there are none | broadcast nested loops | Cartesian product, or nested loops if it is not an inner join |
//!
//! Small means at most `spark.sql.autoBroadcastJoinThreshold`. Broadcasting that side leaves the other where
//! it is.
//!
//! A hint comes before the sizes, if the join can be done as it asks. `NOT IN` has a hash join of its own.

use catalyst_expressions::{ComparisonOp, Expr, ExprKind};
use catalyst_logical::{EquiJoinKeys, JoinHint, JoinStrategyHint, JoinType, Plan};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::{AUTO_BROADCAST_JOIN_THRESHOLD, NULL_AWARE_ANTI_JOIN};

use crate::BuildSide::{Left, Right};
use crate::JoinStrategy::*;
use crate::{BuildSide, Join, JoinStrategy, Planner, SparkPlan, SparkPlanKind};

pub(super) fn plan(
    planner: &Planner,
    left: &Plan,
    right: &Plan,
    join_type: JoinType,
    condition: Option<&Expr>,
    hint: JoinHint,
) -> Result<SparkPlan> {
    let extract = |condition| EquiJoinKeys::extract(left, right, condition, planner.conf.dialect().zone);
    let not_in = condition.filter(|_| join_type == JoinType::LeftAnti).and_then(equal_or_unknown);
    let not_in = not_in.filter(|_| planner.conf.get(&NULL_AWARE_ANTI_JOIN));
    let not_in = not_in.map(|equality| extract(Some(equality))).filter(|keys| keys.left.len() == 1);
    let null_aware = not_in.is_some();
    let mut keys = not_in.unwrap_or_else(|| extract(condition));

    let sizes = [left.size_in_bytes(), right.size_in_bytes()];
    let threshold = planner.conf.get(&AUTO_BROADCAST_JOIN_THRESHOLD).0 as f64;
    let has_keys = !keys.left.is_empty();
    let strategy = if null_aware {
        BroadcastHash(Right)
    } else {
        follow(hint, join_type, has_keys, sizes)
            .unwrap_or_else(|| choose(join_type, has_keys, sizes, threshold))
    };
    if matches!(strategy, BroadcastNestedLoop(_) | CartesianProduct) {
        // These check the whole condition. Any keys only narrow down the pairs, so they must be safe to compute twice.
        keys.rest = condition.cloned();
        if condition
            .is_some_and(|condition| condition.contains(Pattern::Subquery | Pattern::Nondeterministic))
        {
            (keys.left, keys.right) = (Vec::new(), Vec::new());
        }
    }
    let join = Join {
        strategy,
        join_type,
        left_keys: keys.left,
        right_keys: keys.right,
        condition: keys.rest,
        null_aware,
        input_sizes: sizes.map(|size| size as u64),
        left: planner.plan(left)?,
        right: planner.plan(right)?,
    };
    Ok(SparkPlanKind::Join(join).into())
}

/// The `a = b` of `a = b OR isnull(a = b)`, which is what `a NOT IN (SELECT b ...)` is joined on.
fn equal_or_unknown(condition: &Expr) -> Option<&Expr> {
    let ExprKind::Or(equality, unknown) = condition.kind() else { return None };
    let is_comparison = matches!(equality.kind(), ExprKind::Comparison { op: ComparisonOp::Equal, .. });
    (is_comparison && unknown.semantic_eq(&equality.test_null())).then_some(equality)
}

/// The sides that could be held in memory, the smaller first.
fn smaller_first(join_type: JoinType, [left, right]: [f64; 2]) -> Vec<BuildSide> {
    match join_type {
        // A second match can only be noticed while the left row is at hand.
        JoinType::LeftSingle => vec![Right],
        _ if right <= left => vec![Right, Left],
        _ => vec![Left, Right],
    }
}

/// Nested loops can hold either side, at the price of a second pass if it does not suit the join.
fn nested_loops(join_type: JoinType, sides: &[BuildSide]) -> Option<JoinStrategy> {
    sides.iter().find(|side| side.suits(join_type)).or(sides.first()).copied().map(BroadcastNestedLoop)
}

/// What `hint` asks for, if that is possible.
fn follow(hint: JoinHint, join_type: JoinType, has_keys: bool, sizes: [f64; 2]) -> Option<JoinStrategy> {
    let asking = |strategy| {
        let mut sides = smaller_first(join_type, sizes);
        sides.retain(|side| side.pick(hint.left, hint.right) == Some(strategy));
        sides
    };
    let is_asked = |strategy| !asking(strategy).is_empty();
    let broadcast = asking(JoinStrategyHint::Broadcast);
    let preferred = if has_keys {
        let can_merge = is_asked(JoinStrategyHint::ShuffleMerge) && join_type != JoinType::LeftSingle;
        // Within one partition, a hash table can remember which of its rows were matched.
        let can_hash =
            |side: &BuildSide| side.suits(join_type) || join_type.pads_left() || join_type.pads_right();
        (broadcast.into_iter().find(|side| side.suits(join_type)).map(BroadcastHash))
            .or(can_merge.then_some(SortMerge))
            .or(asking(JoinStrategyHint::ShuffleHash).into_iter().find(can_hash).map(ShuffledHash))
    } else {
        nested_loops(join_type, &broadcast)
    };
    let can_replicate = is_asked(JoinStrategyHint::ShuffleReplicateNestedLoop) && join_type.is_inner();
    preferred.or(can_replicate.then_some(CartesianProduct))
}

/// The table at the top of this file.
fn choose(join_type: JoinType, has_keys: bool, sizes: [f64; 2], threshold: f64) -> JoinStrategy {
    let sides = smaller_first(join_type, sizes);
    let mut small = sides.clone();
    small.retain(|side| side.pick(sizes[0], sizes[1]) <= threshold);
    if has_keys {
        // A merge join cannot check that there is a single match.
        let shuffled = if join_type == JoinType::LeftSingle { BroadcastNestedLoop(Right) } else { SortMerge };
        return small.into_iter().find(|side| side.suits(join_type)).map_or(shuffled, BroadcastHash);
    }
    let large = if join_type.is_inner() { None } else { nested_loops(join_type, &sides) };
    nested_loops(join_type, &small).or(large).unwrap_or(CartesianProduct)
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::ComparisonOp::NullSafeEqual;
    use catalyst_logical::JoinType::*;

    use super::{JoinHint, JoinStrategyHint, Left, Right, choose, follow};
    use crate::JoinStrategy::*;
    use crate::fixtures::*;

    #[test]
    fn the_smaller_side_is_broadcast_if_it_suits_the_join() {
        assert_eq!(choose(Inner, true, [1.0, 2.0], 10.0), BroadcastHash(Left));
        assert_eq!(choose(Inner, true, [2.0, 2.0], 10.0), BroadcastHash(Right));
        assert_eq!(choose(LeftOuter, true, [1.0, 2.0], 10.0), BroadcastHash(Right));
        assert_eq!(choose(LeftAnti, true, [1.0, 20.0], 10.0), SortMerge);
        assert_eq!(choose(FullOuter, true, [1.0, 2.0], 10.0), SortMerge);
    }

    #[test]
    fn a_join_with_no_keys_tries_every_pair() {
        assert_eq!(choose(Inner, false, [20.0, 20.0], 10.0), CartesianProduct);
        assert_eq!(choose(LeftOuter, false, [1.0, 2.0], 10.0), BroadcastNestedLoop(Right));
        assert_eq!(choose(LeftOuter, false, [1.0, 20.0], 10.0), BroadcastNestedLoop(Left));
        assert_eq!(choose(LeftOuter, false, [20.0, 30.0], 10.0), BroadcastNestedLoop(Right));
        assert_eq!(choose(FullOuter, false, [20.0, 30.0], 10.0), BroadcastNestedLoop(Left));
    }

    #[test]
    fn equalities_become_keys_whichever_way_they_are_written() {
        let (a, b) = (table(), table());
        let condition =
            col(&b, "k").compare(NullSafeEqual, &col(&a, "k")).and(&col(&a, "v").equals(&lit(1i64)));
        let expected = "\
*(1) BroadcastHashJoin [coalesce(k, 0), isnull(k)], [coalesce(k, 0), isnull(k)], LeftAnti, BuildRight, (v = 1), false, false
:- *(1) LocalTableScan [k, v, s, d]
+- BroadcastExchange HashedRelationBroadcastMode(List(coalesce(input[0, int, true], 0), isnull(input[0, int, true])),false)
   +- LocalTableScan [k, v, s, d]
";
        assert_eq!(text(&planned(&a.join(&b, LeftAnti, Some(condition)))), expected);
    }

    #[test]
    fn a_hint_is_followed_only_where_it_can_be() {
        let on_left =
            |hint, join_type| follow(JoinHint { left: Some(hint), right: None }, join_type, true, [9.0, 1.0]);
        assert_eq!(on_left(JoinStrategyHint::Broadcast, Inner), Some(BroadcastHash(Left)));
        assert_eq!(on_left(JoinStrategyHint::Broadcast, LeftOuter), None);
        assert_eq!(on_left(JoinStrategyHint::ShuffleHash, LeftOuter), Some(ShuffledHash(Left)));
        assert_eq!(on_left(JoinStrategyHint::ShuffleHash, LeftSemi), None);
        assert_eq!(on_left(JoinStrategyHint::ShuffleMerge, LeftSingle), None);
        assert_eq!(on_left(JoinStrategyHint::ShuffleReplicateNestedLoop, FullOuter), None);
    }

    #[test]
    fn not_in_is_a_null_aware_hash_join_and_its_look_alikes_are_not() {
        let (a, b) = (table(), table());
        let equal = |name| col(&a, name).equals(&col(&b, name));
        let first_line = |join_type, unknown| {
            let query = a.join(&b, join_type, Some(equal("k").or(&equal(unknown).test_null())));
            text(&planned_with(&query, &[NO_BROADCAST])).lines().next().unwrap().to_string()
        };
        assert_eq!(
            first_line(LeftAnti, "k"),
            "*(1) BroadcastHashJoin [k], [k], LeftAnti, BuildRight, true, false"
        );
        assert!(first_line(LeftAnti, "v").contains("NestedLoop"));
        assert!(first_line(LeftSemi, "k").contains("NestedLoop"));
    }
}
