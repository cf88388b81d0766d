//! The part of `CTESubstitution` for `spark.sql.legacy.ctePrecedencePolicy`.
//!
//! Before Spark 3, each clause pasted its definitions over the names that it could reach, from the bottom of the
//! plan up. It reached into a subquery before that subquery's own clause had run, so there the outer name won.
//!
//! ```sql
//! WITH t AS (SELECT 1) SELECT (WITH t AS (SELECT 2) SELECT * FROM t)  -- was 1, and is now 2
//! ```

use catalyst_expressions::Name;
use catalyst_logical::limits::check_extent;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::{Error, Result, bail};

use crate::references::same_name;

/// `plan`, with each use of a definition replaced by a copy of it.
pub(super) fn paste_definitions(plan: &Plan) -> Result<Plan> {
    let pasted = plan.try_transform_up(Pattern::Cte, |clause| {
        let PlanKind::UnresolvedWith { definitions, recursive, child, .. } = clause.kind() else {
            return Ok(None);
        };
        if *recursive {
            bail!(
                "RECURSIVE_CTE_IN_LEGACY_MODE",
                "WITH RECURSIVE needs a ctePrecedencePolicy other than LEGACY."
            );
        }
        let mut earlier = Vec::new();
        for (name, definition) in definitions {
            earlier.push((name, paste(definition, &earlier)?));
        }
        paste(child, &earlier).map(Some)
    })?;
    // The definitions may have brought clauses of their own.
    if pasted.nodes().any(|node| matches!(node.kind(), PlanKind::UnresolvedWith { .. })) {
        return with_stack(|| paste_definitions(&pasted));
    }
    pasted.try_transform_up(Pattern::Cte, |node| node.try_map_subqueries(paste_definitions).map(Some))
}

fn paste(plan: &Plan, definitions: &[(&Name, Plan)]) -> Result<Plan> {
    let pasted = plan.try_transform_up(Pattern::UnresolvedRelation | Pattern::Subquery, |node| match node
        .kind()
    {
        PlanKind::UnresolvedRelation(parts) if parts.len() == 1 => {
            Ok(definitions.iter().find(|(name, _)| same_name(name, &parts[0])).map(|(_, body)| body.clone()))
        }
        _ => node.try_map_subqueries(|inner| paste_definitions(&paste(inner, definitions)?)).map(Some),
    })?;
    check_extent(pasted.extent()).map(|()| pasted)
}

/// Fails if a name has changed its meaning since then: if a subquery or a definition starts by defining one of the
/// `outer` names again. `is_start` says whether `plan` is at such a start. In a `FROM`, the inner name always won.
pub(super) fn check_unambiguous<'a>(plan: &'a Plan, outer: &[&'a Name], is_start: bool) -> Result<()> {
    if !plan.contains(Pattern::Cte) {
        return Ok(());
    }
    let PlanKind::UnresolvedWith { definitions, child, .. } = plan.kind() else {
        plan.subqueries()
            .try_for_each(|inner| with_stack(|| check_unambiguous(Plan::of(inner), outer, true)))?;
        return with_stack(|| {
            plan.children().into_iter().try_for_each(|child| check_unambiguous(child, outer, false))
        });
    };
    let mut names = outer.to_vec();
    for (name, definition) in definitions {
        if is_start && outer.iter().any(|other| same_name(other, name)) {
            let message = format!(
                "Nested WITH clauses both define `{name}`. Rename one, or set ctePrecedencePolicy to CORRECTED."
            );
            return Err(Error::new("AMBIGUOUS_ALIAS_IN_NESTED_CTE", message).at(definition.span()));
        }
        with_stack(|| check_unambiguous(definition.children()[0], &names, true))?;
        names.push(name);
    }
    with_stack(|| check_unambiguous(child, &names, false))
}
