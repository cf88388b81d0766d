//! Weakens or removes an outer join whose extra work nobody sees.
//!
//! If a filter above rejects the rows that are padded with NULLs, the join need not make them. If nothing above
//! reads the optional side, the join can only repeat rows: it can go when it does not, or when that is harmless.
//!
//! ```sql
//! SELECT * FROM t LEFT JOIN u ON a = x WHERE y > 5
//! ```

use crate::duplicates::ignores_repeated_rows;
use crate::prelude::*;

pub(crate) struct EliminateOuterJoin;

impl Rule<Optimizer> for EliminateOuterJoin {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::Join, |node| {
            let input = match node.kind() {
                PlanKind::Filter { condition, child } => without_padding(node, condition, child),
                PlanKind::Aggregate { list, child, .. } if ignores_repeated_rows(list) => {
                    match child.kind() {
                        PlanKind::Project { child: join, .. } if child.expressions_are_deterministic() => {
                            Some(child.with_child(only_side_read(child, join)?))
                        }
                        _ => only_side_read(node, child),
                    }
                }
                PlanKind::Project { child, .. } => {
                    only_side_read(node, child).filter(|_| matches_at_most_once(child))
                }
                _ => None,
            };
            Some(node.with_child(input?))
        }))
    }
}

fn without_padding(filter: &Plan, condition: &Expr, join: &Plan) -> Option<Plan> {
    let PlanKind::Join { left, right, join_type, condition: on, hint } = join.kind() else { return None };
    let needs_real_rows = |side: &Plan| {
        let terms = condition.conjuncts();
        terms
            .iter()
            .chain(filter.constraints().iter())
            .any(|term| term.reads_only(side.output_set()) && rejects_nulls(term))
    };
    let pads =
        [join_type.pads_left() && !needs_real_rows(left), join_type.pads_right() && !needs_real_rows(right)];
    let weaker = match pads {
        _ if pads == [join_type.pads_left(), join_type.pads_right()] => return None,
        // An inner join would not report a second match.
        _ if *join_type == JoinType::LeftSingle => return None,
        [true, _] => JoinType::RightOuter,
        [_, true] => JoinType::LeftOuter,
        _ => JoinType::Inner,
    };
    let (left, right) = (left.clone(), right.clone());
    Some(join.replaced_by(PlanKind::Join {
        left,
        right,
        join_type: weaker,
        condition: on.clone(),
        hint: *hint,
    }))
}

/// Whether a row whose columns are all NULL fails `condition`. The way to find out is to try one.
fn rejects_nulls(condition: &Expr) -> bool {
    let on_nulls = condition.replace_attributes(|column| Some(Expr::null(column.data_type.clone())));
    !condition.contains(Pattern::Nondeterministic | Pattern::Subquery)
        && matches!(on_nulls.eval(&[]), Ok(Value::Null | Value::Boolean(false)))
}

/// The side whose rows a one-sided outer join all keeps, if `reader` reads nothing else.
fn only_side_read(reader: &Plan, join: &Plan) -> Option<Plan> {
    let (PlanKind::Join { left: kept, join_type: JoinType::LeftOuter, .. }
    | PlanKind::Join { right: kept, join_type: JoinType::RightOuter, .. }) = join.kind()
    else {
        return None;
    };
    reader.references().is_subset(kept.output_set()).then(|| kept.clone())
}

/// Whether a one-sided outer join repeats no row, because the keys of its optional side are unique.
fn matches_at_most_once(join: &Plan) -> bool {
    let PlanKind::Join { left, right, join_type, .. } = join.kind() else { return false };
    join.join_keys().is_some_and(|keys| {
        if join_type.pads_right() { right.is_unique_on(&keys.right) } else { left.is_unique_on(&keys.left) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_filter_that_rejects_padding_makes_it_inner() {
        after(EliminateOuterJoin, "SELECT * FROM t LEFT JOIN u ON a = x WHERE y > 5").has("Join Inner");
    }

    #[test]
    fn one_that_accepts_it_does_not() {
        after(EliminateOuterJoin, "SELECT * FROM t LEFT JOIN u ON a = x WHERE coalesce(y, 9) > 5")
            .is_unchanged();
    }
}
