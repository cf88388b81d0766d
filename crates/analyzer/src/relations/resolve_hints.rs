//! Turns each hint into the operator that it asks for. A hint that nobody knows is dropped, as in Spark: no hint
//! can change a result.
//!
//! ```sql
//! SELECT /*+ BROADCAST(r), REPARTITION(2) */ * FROM range(9) AS l JOIN range(3) AS r USING (id)
//! ```

use catalyst_expressions::{Expr, ExprKind, Name};
use catalyst_logical::JoinStrategyHint::{self, *};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Result, bail};

use crate::Analyzer;
use crate::references::same_name;

pub(crate) struct ResolveHints;

impl Rule<Analyzer> for ResolveHints {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve(plan)
    }
}

fn resolve(plan: &Plan) -> Result<Plan> {
    plan.try_transform_up(Pattern::Hint | Pattern::Subquery, |node| {
        let PlanKind::UnresolvedHint { name, args, child } = node.kind() else {
            return node.try_map_subqueries(resolve).map(Some);
        };
        let child = child.clone();
        Ok(Some(match name.to_uppercase().as_str() {
            "BROADCAST" | "BROADCASTJOIN" | "MAPJOIN" => join_hint(Broadcast, args, &child)?,
            "MERGE" | "SHUFFLE_MERGE" | "MERGEJOIN" => join_hint(ShuffleMerge, args, &child)?,
            "SHUFFLE_HASH" => join_hint(ShuffleHash, args, &child)?,
            "SHUFFLE_REPLICATE_NL" => join_hint(ShuffleReplicateNestedLoop, args, &child)?,
            name @ ("COALESCE" | "REPARTITION" | "REPARTITION_BY_RANGE") => repartition(name, args, child)?,
            _ => child,
        }))
    })
}

fn join_hint(strategy: JoinStrategyHint, args: &[Expr], query: &Plan) -> Result<Plan> {
    let name = |arg: &Expr| match (arg.kind(), arg.as_literal().and_then(|value| value.as_str())) {
        (ExprKind::UnresolvedAttribute(parts), _) => Ok(parts[parts.len() - 1].clone()),
        (_, Some(text)) => Ok(text.into()),
        _ => bail!(
            "INVALID_HINT_PARAMETER",
            "A join hint takes the names of tables, not \"{}\".",
            arg.column_name()
        ),
    };
    let names: Vec<Name> = args.iter().map(name).collect::<Result<_>>()?;
    Ok(if names.is_empty() {
        PlanKind::ResolvedHint { strategy, child: query.clone() }.into()
    } else {
        mark(query, &names, strategy)
    })
}

/// Marks the relations of this query that have one of `names`. Those inside a subquery are out of its sight.
fn mark(plan: &Plan, names: &[Name], strategy: JoinStrategyHint) -> Plan {
    match plan.kind() {
        PlanKind::UnresolvedRelation(name) | PlanKind::SubqueryAlias { name, .. } => {
            let is_named = names.iter().any(|wanted| same_name(wanted, &name[name.len() - 1]));
            if is_named {
                PlanKind::ResolvedHint { strategy, child: plan.clone() }.into()
            } else {
                plan.clone()
            }
        }
        _ => plan.map_children(|child| mark(child, names, strategy)),
    }
}

/// `(partitions)`, `(partitions, columns...)` or `(columns...)`.
fn repartition(name: &str, args: &[Expr], child: Plan) -> Result<Plan> {
    let (shuffle, by_range) = (name != "COALESCE", name == "REPARTITION_BY_RANGE");
    let as_column = |arg: &Expr| match arg.as_literal().and_then(|value| value.as_str()) {
        Some(column) => ExprKind::UnresolvedAttribute(vec![column.into()]).into(),
        None => arg.clone(),
    };
    let count = args.first().and_then(|arg| arg.as_literal()?.as_integer());
    let keys: Vec<Expr> = args[usize::from(count.is_some())..].iter().map(as_column).collect();
    let are_columns = keys.iter().all(|key| matches!(key.kind(), ExprKind::UnresolvedAttribute(_)));
    Ok(match count.map(|count| usize::try_from(count).unwrap_or(0)) {
        Some(partitions @ 1..) if keys.is_empty() && !by_range => {
            PlanKind::Repartition { partitions, shuffle, child }.into()
        }
        partitions @ (None | Some(1..)) if shuffle && are_columns => {
            PlanKind::RepartitionByExpression { keys, by_range, partitions, child }.into()
        }
        _ => bail!(
            "INVALID_HINT_PARAMETER",
            "COALESCE takes a positive number. REPARTITION takes one, or columns, or both."
        ),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_hint_finds_its_table_or_is_dropped() {
        let plan = operators("SELECT /*+ COALESCE(2), MAPJOIN(O, nobody), FASTER */ id FROM orders AS o");
        assert_eq!(
            plan[..4],
            ["Repartition 2, false", "Project [id]", "ResolvedHint (strategy=broadcast)", "SubqueryAlias o"]
        );
    }

    #[test]
    fn rows_can_be_partitioned_by_ranges() {
        let plan = operators("SELECT /*+ REPARTITION_BY_RANGE(3, id) */ id FROM orders");
        assert_eq!(plan[0], "RepartitionByExpression [id ASC NULLS FIRST], 3");
    }
}
