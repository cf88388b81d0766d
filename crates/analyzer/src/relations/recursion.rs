//! Turns the definition of a CTE that reads itself into a loop.
//!
//! It must be `anchor UNION ALL step`. The anchor gives the first rows. Then the step runs again and again, each
//! time reading only the rows of the round before, until it gives none.

use catalyst_expressions::Name;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{Result, bail};

/// `definition`, with its union made a loop if it refers to the CTE `id`, which is itself.
pub(super) fn as_loop(definition: &Plan, id: u64, max_level: Option<i32>) -> Result<Plan> {
    if reads(definition, id) { find_union(definition, id, max_level, None) } else { Ok(definition.clone()) }
}

fn is_reference(node: &Plan, wanted: u64) -> bool {
    matches!(node.kind(), PlanKind::CteRelationRef { id, .. } if *id == wanted)
}

fn reads(plan: &Plan, id: u64) -> bool {
    plan.nodes_with_subqueries().any(|node| is_reference(node, id))
}

fn find_union(plan: &Plan, id: u64, max_level: Option<i32>, columns: Option<&Vec<Name>>) -> Result<Plan> {
    match plan.kind() {
        PlanKind::SubqueryAlias { child, .. } => {
            Ok(plan.with_child(find_union(child, id, max_level, columns)?))
        }
        PlanKind::UnresolvedColumnAliases { names, child, .. } => {
            Ok(plan.with_child(find_union(child, id, max_level, Some(names))?))
        }
        PlanKind::WithCte { definitions, child } => {
            if definitions.iter().any(|definition| reads(definition, id)) {
                bail!(
                    "INVALID_RECURSIVE_CTE",
                    "A recursive CTE can read itself only in the query after its UNION ALL."
                );
            }
            Ok(plan.replaced_by(PlanKind::WithCte {
                definitions: definitions.clone(),
                child: find_union(child, id, max_level, columns)?,
            }))
        }
        PlanKind::Union(inputs)
            if let [anchor, step] = &inputs[..]
                && !reads(anchor, id) =>
        {
            check_places(step, id)?;
            // The step reads the rows under the names that the CTE declares.
            let step = step.transform_up_with_subqueries(Pattern::Cte, |node| {
                let names = columns.filter(|_| is_reference(node, id))?.clone();
                Some(PlanKind::UnresolvedColumnAliases { names, function: None, child: node.clone() }.into())
            });
            Ok(plan.replaced_by(PlanKind::UnionLoop {
                id,
                anchor: anchor.clone(),
                step,
                output_ids: Vec::new(),
                limit: None,
                max_level,
            }))
        }
        PlanKind::Distinct(union)
            if matches!(union.kind(), PlanKind::Union(_)) && !reads(union.children()[0], id) =>
        {
            bail!("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "A recursive CTE needs UNION ALL, not UNION.")
        }
        _ => bail!(
            "INVALID_RECURSIVE_CTE",
            "A recursive CTE must be a query that does not read it, then UNION ALL, then one that does."
        ),
    }
}

/// A step sees one round's rows at a time, so it cannot ask what is true of all of them.
fn check_places(step: &Plan, id: u64) -> Result<()> {
    let needs_all_rows = |node: &Plan| match node.kind() {
        PlanKind::Join { left, right, join_type, .. }
        | PlanKind::UnresolvedUsingJoin { left, right, join_type, .. } => {
            let keeps_unmatched_left = join_type.pads_right() || join_type.is_semi_or_anti();
            (keeps_unmatched_left && reads(right, id)) || (join_type.pads_left() && reads(left, id))
        }
        PlanKind::Sort { child, .. } => reads(child, id),
        _ => false,
    };
    if step.nodes_with_subqueries().any(needs_all_rows) {
        bail!(
            "INVALID_RECURSIVE_REFERENCE.PLACE",
            "A recursive CTE cannot be sorted in its own step, or be the optional side of a join."
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn only_a_union_all_can_recur() {
        let query = |body| format!("WITH RECURSIVE t(n) AS ({body}) TABLE t");
        assert_eq!(columns(&query("SELECT 1L UNION ALL SELECT 2 FROM t WHERE n < 2")), "n: bigint");
        assert_eq!(refusal(&query("SELECT 1 UNION TABLE t")), "UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE");
        assert_eq!(refusal(&query("TABLE t UNION ALL SELECT 1")), "INVALID_RECURSIVE_CTE");
        assert_eq!(
            refusal(&query("SELECT 1 UNION ALL SELECT max(n) FROM t")),
            "INVALID_RECURSIVE_REFERENCE.PLACE"
        );
    }
}
