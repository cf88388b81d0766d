//! Cuts inputs short below a limit.
//!
//! To give n rows, a union needs at most n from each input, and an outer join at most n from the side that it
//! keeps. Only the limit on each partition is copied down: the original stays, and gives the exact count.
//!
//! ```sql
//! SELECT a FROM t UNION ALL SELECT x FROM u LIMIT 5
//! ```

use super::row_count::{as_limit, row_count, total_count};
use crate::duplicates::as_group_only;
use crate::joins::rejoin;
use crate::prelude::*;

pub(crate) struct LimitPushDown;

impl Rule<Optimizer> for LimitPushDown {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Limit | Pattern::Join, |node| match node.kind() {
            PlanKind::LocalLimit { limit, child } => match child.kind() {
                PlanKind::Union(_) => Some(node.with_child(child.map_children(|input| cut(input, limit)))),
                PlanKind::Offset { offset, child: input } => {
                    Some(child.with_child(local_limit(input, total_count(limit, offset)?)))
                }
                PlanKind::UnionLoop { .. } => stop_early(child, limit),
                PlanKind::Project { child: input, .. }
                    if matches!(input.kind(), PlanKind::UnionLoop { .. }) =>
                {
                    Some(child.with_child(stop_early(input, limit)?))
                }
                PlanKind::Project { child: join, .. } => {
                    Some(node.with_child(child.with_child(cut_join(join, limit)?)))
                }
                _ => Some(node.with_child(cut_join(child, limit)?)),
            },
            PlanKind::GlobalLimit { .. } => {
                let (one, child) = as_limit(node).filter(|(limit, _)| **limit == lit(1))?;
                Some(first_group(child)?.limit(one.clone()))
            }
            // With no condition, all that matters is whether the right side has a row.
            PlanKind::Join { left, right, join_type, condition: None, .. }
                if join_type.is_semi_or_anti() && !right.gives_at_most(1) =>
            {
                Some(rejoin(node, left, &cut(right, &lit(1)), None))
            }
            _ => None,
        }))
    }
}

fn local_limit(plan: &Plan, limit: Expr) -> Plan {
    PlanKind::LocalLimit { limit, child: plan.clone() }.into()
}

/// `plan` with at most `limit` rows in each partition.
fn cut(plan: &Plan, limit: &Expr) -> Plan {
    if plan.max_rows_per_partition().is_some_and(|rows| row_count(limit).is_none_or(|limit| rows <= limit)) {
        return plan.clone();
    }
    match plan.kind() {
        PlanKind::GlobalLimit { child, .. } => local_limit(child, limit.clone()),
        _ => local_limit(plan, limit.clone()),
    }
}

/// A recursive CTE that stops once it has `wanted` rows. It might never stop otherwise.
fn stop_early(recursion: &Plan, wanted: &Expr) -> Option<Plan> {
    let wanted = i32::try_from(row_count(wanted)?).ok()?;
    let mut kind = recursion.kind().clone();
    if let PlanKind::UnionLoop { limit, .. } = &mut kind {
        *limit = Some(limit.filter(|own| (0..wanted).contains(own)).unwrap_or(wanted));
    }
    Some(recursion.replaced_by(kind))
}

fn cut_join(join: &Plan, limit: &Expr) -> Option<Plan> {
    let PlanKind::Join { left, right, join_type, condition, .. } = join.kind() else { return None };
    let (left, right) = match (join_type, condition) {
        (JoinType::LeftSemi | JoinType::LeftAnti, None) => (cut(left, limit), cut(right, &lit(1))),
        (JoinType::LeftSingle | JoinType::Existence(_), _) => return None,
        (_, None) => (cut(left, limit), cut(right, limit)),
        (JoinType::LeftOuter, _) => (cut(left, limit), right.clone()),
        (JoinType::RightOuter, _) => (left.clone(), cut(right, limit)),
        _ => return None,
    };
    Some(rejoin(join, &left, &right, condition.clone()))
}

/// Any one distinct row of an input is simply its first row.
fn first_group(plan: &Plan) -> Option<Plan> {
    let ungrouped =
        |plan| as_group_only(plan).map(|(list, input)| local_limit(input, lit(1)).project(list.to_vec()));
    match plan.kind() {
        PlanKind::Project { child, .. } => Some(plan.with_child(ungrouped(child)?)),
        _ => ungrouped(plan),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn each_input_of_a_union_is_cut() {
        after(LimitPushDown, "SELECT a FROM t UNION ALL SELECT x FROM u LIMIT 5")
            .has("Union false, false LocalLimit 5 Project [a] t LocalLimit 5 Project [x] u");
    }

    #[test]
    fn an_inner_join_may_need_every_row() {
        after(LimitPushDown, "SELECT * FROM t JOIN u ON a = x LIMIT 5").is_unchanged();
    }
}
