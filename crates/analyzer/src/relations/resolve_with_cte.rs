//! Gives each reference to a CTE the columns of its definition, once that is resolved.
//!
//! ```sql
//! WITH ones AS (SELECT 1 AS n) SELECT n FROM ones
//! ```

use catalyst_expressions::widening::wider;
use catalyst_expressions::{Attribute, Expr, ExprId};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Dialect, Result, bail};
use hashbrown::HashMap;

use crate::Analyzer;
use crate::traverse::resolve_operators;

#[allow(clippy::upper_case_acronyms)] // Spark's name
pub(crate) struct ResolveWithCTE;

impl Rule<Analyzer> for ResolveWithCTE {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Cte | Pattern::UnionLoop, |node| match node.kind() {
            PlanKind::WithCte { definitions, .. } => {
                Ok(Some(with_columns_of(&definitions.iter().filter_map(resolved_definition).collect(), node)))
            }
            PlanKind::UnionLoop { anchor, .. } if anchor.is_resolved() => {
                resolve_loop(node, analyzer.dialect).map(Some)
            }
            _ => Ok(None),
        })
    }
}

/// `plan`, in which each reference to one of `definitions` has its columns.
pub(crate) fn with_columns_of(definitions: &HashMap<u64, Plan>, plan: &Plan) -> Plan {
    fill_in(plan, &|id, unlimited| {
        let definition = definitions.get(&id)?;
        let output = Some(definition.output().to_vec());
        let max_rows = definition.max_rows();
        Some(PlanKind::CteRelationRef { id, output, max_rows, unlimited })
    })
}

/// Replaces each unresolved reference for which `resolve` has something.
fn fill_in(plan: &Plan, resolve: &dyn Fn(u64, bool) -> Option<PlanKind>) -> Plan {
    match plan.kind() {
        _ if plan.is_resolved() || !plan.contains(Pattern::Cte) => plan.clone(),
        PlanKind::CteRelationRef { id, unlimited, .. } => {
            resolve(*id, *unlimited).map_or(plan.clone(), Plan::from)
        }
        _ => {
            plan.map_children(|child| fill_in(child, resolve)).map_subqueries(|inner| fill_in(inner, resolve))
        }
    }
}

/// The anchor of a recursive CTE fixes its columns. The step reads those, and must give the same.
fn resolve_loop(node: &Plan, dialect: Dialect) -> Result<Plan> {
    let mut kind = node.kind().clone();
    let PlanKind::UnionLoop { id, anchor, step, output_ids, .. } = &mut kind else { return Ok(node.clone()) };
    let later_rows = |column: &Attribute| Attribute {
        nullable: true,
        data_type: column.data_type.as_nullable(),
        ..column.with_fresh_id()
    };
    *step = fill_in(step, &|own, _| {
        (own == *id).then(|| PlanKind::UnionLoopRef {
            id: own,
            output: anchor.output().iter().map(later_rows).collect(),
        })
    });
    if step.is_resolved() {
        check_not_aggregated(step, *id)?;
        *step = fitted(step, anchor, dialect)?;
        *output_ids = anchor.output().iter().map(|_| ExprId::fresh()).collect();
    }
    Ok(node.replaced_by(kind))
}

/// A step sees one round's rows at a time, so it cannot aggregate or rank those of the CTE `cte`.
fn check_not_aggregated(step: &Plan, cte: u64) -> Result<()> {
    let is_last_round = |node: &Plan| matches!(node.kind(), PlanKind::UnionLoopRef { id, .. } if *id == cte);
    let reads_all_rows = |node: &Plan| {
        matches!(node.kind(), PlanKind::Aggregate { .. } | PlanKind::Window { .. })
            && node.nodes().any(is_last_round)
    };
    if step.nodes_with_subqueries().any(reads_all_rows) {
        bail!(
            "INVALID_RECURSIVE_REFERENCE.PLACE",
            "A recursive CTE cannot be aggregated or ranked in its own step."
        );
    }
    Ok(())
}

/// `step`, with its columns cast to the types of those of `anchor`.
fn fitted(step: &Plan, anchor: &Plan, dialect: Dialect) -> Result<Plan> {
    if step.output().len() != anchor.output().len() {
        bail!("NUM_COLUMNS_MISMATCH", "Both parts of a recursive CTE need the same number of columns.");
    }
    let fit = |(first, later): (&Attribute, &Attribute)| {
        let (wanted, given) = (&first.data_type, &later.data_type);
        match wider(wanted, given, dialect.ansi) {
            _ if wanted.same_structure(given) => Ok(later.into()),
            Some(both) if both.same_type(wanted) => {
                Ok(Expr::from(later).cast(both, dialect).alias(later.name.clone()))
            }
            _ => bail!(
                "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
                "`{}` starts as {}, which cannot hold the step's {}.",
                first.name,
                wanted.sql(),
                given.sql()
            ),
        }
    };
    let list: Vec<Expr> = anchor.output().iter().zip(step.output()).map(fit).collect::<Result<_>>()?;
    Ok(if list.iter().all(|item| item.as_attribute().is_some()) { step.clone() } else { step.project(list) })
}

/// The id and the query of a definition, once that is resolved.
pub(crate) fn resolved_definition(definition: &Plan) -> Option<(u64, Plan)> {
    match definition.kind() {
        PlanKind::CteRelationDef { id, child, .. } if child.is_resolved() => Some((*id, child.clone())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn columns_pass_along_a_chain_of_definitions() {
        assert_eq!(
            columns("WITH a(x) AS (SELECT 1L), b AS (SELECT x AS y FROM a) SELECT * FROM b"),
            "y: bigint"
        );
        assert_eq!(
            refusal("WITH a AS (SELECT nope) SELECT * FROM a"),
            "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
        );
    }
}
