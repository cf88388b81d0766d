//! Computes the rows of `VALUES`, once the functions in them are resolved.
//!
//! ```sql
//! VALUES (upper('tea')), ('jam')
//! ```

use catalyst_expressions::{Attribute, Expr};
use catalyst_functions::reads_clock;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{Dialect, Result};

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveInlineTables;

impl Rule<Analyzer> for ResolveInlineTables {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::UnresolvedRelation, |table| match table.kind() {
            PlanKind::UnresolvedInlineTable { names, rows }
                if rows.iter().flatten().all(|cell| cell.is_resolved()) =>
            {
                let computed = Plan::inline_table(names, rows, analyzer.dialect)?;
                let must_wait = rows.iter().flatten().flat_map(Expr::nodes).any(reads_clock);
                Ok(Some(if must_wait {
                    as_union(rows, computed.output(), analyzer.dialect)
                } else {
                    computed
                }))
            }
            _ => Ok(None),
        })
    }
}

/// The present is not fixed until the query is optimized, so rows that need it stay expressions.
fn as_union(rows: &[Vec<Expr>], columns: &[Attribute], dialect: Dialect) -> Plan {
    let item = |(cell, column): (&Expr, &Attribute)| {
        cell.without_alias().cast(column.data_type.clone(), dialect).alias(column.name.clone())
    };
    let select = |row: &Vec<Expr>| {
        Plan::from(PlanKind::OneRowRelation).project(row.iter().zip(columns).map(item).collect())
    };
    match rows {
        [only] => select(only),
        _ => PlanKind::Union(rows.iter().map(select).collect()).into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_column_gets_a_type_that_holds_all_its_values() {
        assert_eq!(columns("VALUES (array(1)), (array(2.5)), (NULL)"), "col1: array<decimal(11,1)>");
        assert_eq!(
            refusal("VALUES (upper('a')), (1)"),
            "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE"
        );
    }
}
