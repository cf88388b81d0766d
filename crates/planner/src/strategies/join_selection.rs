//! Chooses how to join, from the condition and the estimated size of each side.
//!
//! | | a side is small | both are large |
//! |---|---|---|
//! | there are equal keys | broadcast hash join | sort-merge join |
//! | there are none | broadcast nested loops | Cartesian product, or nested loops if it is not an inner join |
//!
//! Small means at most `spark.sql.autoBroadcastJoinThreshold`. Broadcasting that side leaves the other where
//! it is.

use catalyst_expressions::Expr;
use catalyst_logical::{EquiJoinKeys, JoinType, Plan};
use catalyst_types::Result;
use catalyst_types::settings::AUTO_BROADCAST_JOIN_THRESHOLD;

use crate::BuildSide::{Left, Right};
use crate::{BuildSide, Join, JoinStrategy, Planner, SparkPlan, SparkPlanKind};

pub(super) fn plan(
    planner: &Planner,
    left: &Plan,
    right: &Plan,
    join_type: JoinType,
    condition: Option<&Expr>,
) -> Result<SparkPlan> {
    let keys = EquiJoinKeys::extract(left, right, condition, planner.conf.dialect().zone);
    let sizes = [left.size_in_bytes(), right.size_in_bytes()];
    let threshold = planner.conf.get(&AUTO_BROADCAST_JOIN_THRESHOLD).0 as f64;
    let has_keys = !keys.left.is_empty();
    let join = Join {
        strategy: choose(join_type, has_keys, sizes, threshold),
        join_type,
        left_keys: keys.left,
        right_keys: keys.right,
        condition: if has_keys { keys.rest } else { condition.cloned() },
        input_sizes: sizes.map(|size| size as u64),
        left: planner.plan(left)?,
        right: planner.plan(right)?,
    };
    Ok(SparkPlanKind::Join(join).into())
}

fn choose(join_type: JoinType, has_keys: bool, [left, right]: [f64; 2], threshold: f64) -> JoinStrategy {
    let smaller_first = if right <= left { [Right, Left] } else { [Left, Right] };
    let is_small = |side: &BuildSide| side.first(left, right).0 <= threshold;
    let suits = |side: &BuildSide| side.suits(join_type);
    let small = || smaller_first.into_iter().filter(is_small);
    if has_keys {
        return small().find(suits).map_or(JoinStrategy::SortMerge, JoinStrategy::BroadcastHash);
    }
    // Nested loops can hold either side, at the price of a second pass if it does not suit the join.
    match small().find(suits).or_else(|| small().next()) {
        Some(side) => JoinStrategy::BroadcastNestedLoop(side),
        None if join_type.is_inner() => JoinStrategy::CartesianProduct,
        None => JoinStrategy::BroadcastNestedLoop(
            smaller_first.into_iter().find(suits).unwrap_or(smaller_first[0]),
        ),
    }
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::ComparisonOp::NullSafeEqual;
    use catalyst_logical::JoinType::*;

    use super::{Left, Right, choose};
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
}
