//! Names each item of a select list that the user did not name.
//!
//! ```sql
//! SELECT id + 1 FROM range(1)
//! ```

use catalyst_expressions::{Expr, ExprKind, Name};
use catalyst_logical::Plan;
use catalyst_tree::{Pattern, Rule};
use catalyst_types::Result;

use crate::Analyzer;
use crate::reshaping::is_generator;
use crate::traverse::resolve_expressions;

pub(crate) struct ResolveAliases;

impl Rule<Analyzer> for ResolveAliases {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_expressions(plan, Pattern::UnresolvedAlias, |item| {
            Ok(match item.kind() {
                // A generator names its own columns.
                ExprKind::UnresolvedAlias(child) if child.is_resolved() && !is_generator(child) => {
                    Some(if child.to_attribute().is_some() {
                        child.clone()
                    } else {
                        child.alias(name_for(child))
                    })
                }
                _ => None,
            })
        })
    }
}

/// A cast of a column keeps that column's name. Anything else is called by its own text.
fn name_for(item: &Expr) -> Name {
    match item.kind() {
        ExprKind::Cast(cast) if let Some(column) = cast.child.as_attribute() => column.name.clone(),
        ExprKind::OuterReference(column) => column.name.clone(),
        _ => item.column_name().into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_name_shows_only_the_casts_that_were_written() {
        assert_eq!(
            columns("SELECT id + 1, CAST(id AS INT), CAST(1 AS STRING) FROM orders"),
            "(id + 1): bigint, id: int, CAST(1 AS STRING): string"
        );
    }
}
