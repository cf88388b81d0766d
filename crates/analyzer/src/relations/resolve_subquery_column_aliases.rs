//! Renames a subquery's columns by position.
//!
//! ```sql
//! SELECT y FROM (SELECT 1, 2) AS t(x, y)
//! ```

use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule};
use catalyst_types::{Error, Result};

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveSubqueryColumnAliases;

impl Rule<Analyzer> for ResolveSubqueryColumnAliases {
    fn apply(&self, plan: &Plan, _: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |node| {
            let PlanKind::UnresolvedColumnAliases { names, function, child } = node.kind() else {
                return Ok(None);
            };
            if !child.is_resolved() {
                return Ok(None);
            }
            if names.len() != child.output().len() {
                let condition = if function.is_some() {
                    "NUM_TABLE_VALUE_ALIASES_MISMATCH"
                } else {
                    "ASSIGNMENT_ARITY_MISMATCH"
                };
                return Err(Error::new(
                    condition,
                    format!("{} names were given for {} columns.", names.len(), child.output().len()),
                ));
            }
            let renamed = |(column, name): (&Attribute, &Name)| Expr::from(column).alias(name.clone());
            Ok(Some(child.project(child.output().iter().zip(names).map(renamed).collect())))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn every_column_needs_a_name() {
        assert_eq!(columns("SELECT * FROM orders AS o(x, y)"), "x: bigint, y: string");
        assert_eq!(refusal("SELECT * FROM orders AS o(x)"), "ASSIGNMENT_ARITY_MISMATCH");
    }
}
