//! Spells out a `USING` or `NATURAL` join: an ordinary join on the named columns, and a projection that shows
//! each of them once, ahead of the rest.
//!
//! ```sql
//! SELECT * FROM range(3) AS l FULL JOIN range(5) AS r USING (id)
//! ```

use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprKind, Name};
use catalyst_logical::{JoinType, JoinUsing, Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, join};
use catalyst_types::{Error, Result};

use crate::Analyzer;
use crate::references::same_name;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveNaturalAndUsingJoin;

impl Rule<Analyzer> for ResolveNaturalAndUsingJoin {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Join, |node| {
            let PlanKind::UnresolvedUsingJoin { left, right, join_type, using } = node.kind() else {
                return Ok(None);
            };
            if !node.children_are_resolved() || !left.output_set().is_disjoint(right.output_set()) {
                return Ok(None);
            }
            let names = match using {
                JoinUsing::Columns(names) => names.clone(),
                JoinUsing::Natural => common_names(left, right),
            };
            let keys = names.iter().map(|name| Ok((key(name, left, "left")?, key(name, right, "right")?)));
            Ok(Some(merge(left, right, *join_type, &keys.collect::<Result<Vec<_>>>()?)))
        })
    }
}

fn common_names(left: &Plan, right: &Plan) -> Vec<Name> {
    let shared = left
        .output()
        .iter()
        .filter(|column| right.output().iter().any(|other| same_name(&column.name, &other.name)));
    shared.map(|column| column.name.clone()).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn key<'a>(name: &str, input: &'a Plan, side: &str) -> Result<&'a Attribute> {
    input.output().iter().find(|column| same_name(&column.name, name)).ok_or_else(|| {
        let columns = join(input.output().iter().map(|column| format!("`{}`", column.name)), ", ");
        Error::new(
            "UNRESOLVED_USING_COLUMN_FOR_JOIN",
            format!("The {side} side of the join has no column `{name}`. It has [{columns}]."),
        )
    })
}

fn merge(left: &Plan, right: &Plan, join_type: JoinType, keys: &[(&Attribute, &Attribute)]) -> Plan {
    let condition =
        Expr::all_of(keys.iter().map(|(left, right)| Expr::from(*left).equals(&Expr::from(*right))));
    let joined = left.join(right, join_type, condition);
    // A key is taken from a side that is never padded with NULLs, or else from whichever side has it.
    let merged = keys.iter().map(|&(left, right)| match join_type {
        JoinType::FullOuter => {
            let either = [left, right].map(|key| key.with_nullable(true).into());
            Expr::from(ExprKind::Coalesce(either.into())).alias(left.name.clone())
        }
        JoinType::RightOuter => right.into(),
        _ => left.into(),
    });
    let key_columns: AttributeSet = keys.iter().flat_map(|&(left, right)| [left, right]).collect();
    let others = joined.output().iter().filter(|column| !key_columns.contains(column)).map(Expr::from);
    joined.project(merged.chain(others).collect()).merging_join_keys()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_key_is_shown_once_but_each_side_can_still_be_named() {
        assert_eq!(columns("SELECT * FROM orders NATURAL JOIN range(1)"), "id: bigint, item: string");
        assert_eq!(
            columns("SELECT r.id, id FROM orders FULL JOIN range(1) AS r USING (id) WHERE orders.id > 0"),
            "id: bigint, id: bigint"
        );
        assert_eq!(
            refusal("SELECT * FROM orders JOIN range(1) USING (item)"),
            "UNRESOLVED_USING_COLUMN_FOR_JOIN"
        );
    }
}
