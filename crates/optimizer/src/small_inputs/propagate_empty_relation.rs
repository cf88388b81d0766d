//! Simplifies the operators above an input that is known to have no rows.
//!
//! Most give no rows either. A union loses that input, and an outer join becomes a projection of NULLs. An
//! aggregate without `GROUP BY` stays, since it gives a row even for an empty input.
//!
//! ```sql
//! SELECT * FROM t JOIN (SELECT * FROM u WHERE false) ON a = x
//! ```

use crate::columns::{empty_like, standing_in, with_ids_of};
use crate::prelude::*;

pub(crate) struct PropagateEmptyRelation;

impl Rule<Optimizer> for PropagateEmptyRelation {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        let mut top = plan;
        while let PlanKind::Project { child, .. } | PlanKind::Filter { child, .. } = top.kind() {
            top = child;
        }
        Ok(plan.transform_up(Pattern::LocalRelation | Pattern::Join, |node| match node.kind() {
            PlanKind::Union(inputs) if inputs.iter().any(is_empty) => {
                Some(without_empty_inputs(node, inputs))
            }
            PlanKind::Join { join_type: JoinType::LeftSingle | JoinType::Existence(_), .. } => None,
            PlanKind::Join { .. } => simplify_join(node),
            // The last repartition says how many files to write, even of no rows.
            PlanKind::Repartition { .. } | PlanKind::RepartitionByExpression { .. } if node.is_same(top) => {
                None
            }
            _ => (makes_no_rows_of_none(node) && is_empty(node.children()[0])).then(|| empty_like(node)),
        }))
    }
}

/// Whether an operator with one input is dropped when that is empty. Of the generators, Spark drops only `explode`.
fn makes_no_rows_of_none(operator: &Plan) -> bool {
    use PlanKind::*;
    match operator.kind() {
        Aggregate { grouping, .. } => !grouping.is_empty(),
        Generate(generate) => match generate.generator.kind() {
            ExprKind::Generator { generator, .. } => generator.name() == "explode",
            _ => false,
        },
        Project { .. }
        | Filter { .. }
        | Sort { .. }
        | Window { .. }
        | Expand { .. }
        | GlobalLimit { .. }
        | LocalLimit { .. }
        | Offset { .. }
        | Repartition { .. }
        | RepartitionByExpression { .. } => true,
        _ => false,
    }
}

fn is_empty(plan: &Plan) -> bool {
    matches!(plan.kind(), PlanKind::LocalRelation { rows, .. } if rows.is_empty())
}

fn has_rows(plan: &Plan) -> bool {
    matches!(plan.kind(), PlanKind::LocalRelation { rows, .. } if !rows.is_empty())
}

fn without_empty_inputs(union: &Plan, inputs: &[Plan]) -> Plan {
    let mut inputs: Vec<Plan> = inputs.iter().filter(|input| !is_empty(input)).cloned().collect();
    let rest = match &mut inputs[..] {
        [] => return empty_like(union),
        [only] => only.clone(),
        [first, ..] => {
            *first = first.with_distinct_ids();
            PlanKind::Union(inputs).into()
        }
    };
    // The first input, whose ids the union had, may be gone.
    with_ids_of(&rest, union)
}

fn simplify_join(join: &Plan) -> Option<Plan> {
    use JoinType::*;
    let PlanKind::Join { left, right, join_type, condition, .. } = join.kind() else { return None };
    if !is_empty(left) && !is_empty(right) && *condition != Some(lit(false)) {
        let all_match = condition.is_none() && has_rows(right);
        return match join_type {
            LeftSemi if all_match => Some(left.clone()),
            LeftAnti if all_match => Some(empty_like(join)),
            _ => None,
        };
    }
    // No row has a match, so only the unmatched rows that this kind of join keeps are left.
    let keeps_left = (join_type.pads_right() || *join_type == LeftAnti) && !is_empty(left);
    let keeps_right = join_type.pads_left() && !is_empty(right);
    let nulls = |side: &Plan| -> Vec<Expr> {
        side.output()
            .iter()
            .map(|column| standing_in(&Expr::null(column.data_type.clone()), column))
            .collect()
    };
    match (keeps_left, keeps_right) {
        (false, false) => Some(empty_like(join)),
        (true, false) if *join_type == LeftAnti => Some(left.clone()),
        (true, false) => Some(left.extended(nulls(right))),
        (false, true) => Some(right.project([nulls(left), Expr::columns(right.output())].concat())),
        (true, true) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn an_inner_join_with_nothing_is_empty() {
        after(PropagateEmptyRelation, "SELECT * FROM t JOIN (SELECT * FROM u WHERE false) ON a = x")
            .has("LocalRelation <empty>, [a, b, s, x, y, z]");
    }

    #[test]
    fn a_count_of_nothing_is_still_a_row() {
        after(PropagateEmptyRelation, "SELECT count(*) FROM t WHERE false").is_unchanged();
    }
}
