//! Casts the inputs of `UNION`, `EXCEPT` and `INTERSECT`, column by column, to a type that holds them all.
//!
//! ```sql
//! SELECT 1 EXCEPT ALL SELECT 2.5
//! ```

use catalyst_expressions::widening::widest;
use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Dialect, Result};

use super::implicit_cast::column_as;
use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct WidenSetOperationTypes;

impl Rule<Analyzer> for WidenSetOperationTypes {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Union | Pattern::Except | Pattern::Intersect, |operator| {
            let is_set_operation = matches!(
                operator.kind(),
                PlanKind::Union(_) | PlanKind::Except { .. } | PlanKind::Intersect { .. }
            );
            if !is_set_operation || operator.is_resolved() || !operator.children_are_resolved() {
                return Ok(None);
            }
            let inputs = operator.children();
            let width = inputs[0].output().len();
            if inputs.iter().any(|input| input.output().len() != width) {
                return Ok(None);
            }
            let column_type = |index: usize| {
                widest(inputs.iter().map(|input| &input.output()[index].data_type), analyzer.dialect.ansi)
            };
            let types: Vec<Option<DataType>> = (0..width).map(column_type).collect();
            Ok(Some(operator.map_children(|input| widen(input, &types, analyzer.dialect))))
        })
    }
}

/// A column with no common type is left alone, for the final check to report.
fn widen(input: &Plan, types: &[Option<DataType>], dialect: Dialect) -> Plan {
    let item = |(column, wanted): (&Attribute, &Option<DataType>)| {
        column_as(column, wanted.as_ref().unwrap_or(&column.data_type), dialect)
    };
    let list: Vec<Expr> = input.output().iter().zip(types).map(item).collect();
    if list.iter().all(|item| item.as_attribute().is_some()) { input.clone() } else { input.project(list) }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_column_is_widened_on_its_own() {
        assert_eq!(
            columns("SELECT 1 AS a, NULL AS b, 'x' AS c INTERSECT ALL SELECT 2.5, 1L, 'y'"),
            "a: decimal(11,1), b: bigint, c: string"
        );
        assert_eq!(refusal("SELECT 1 UNION SELECT DATE '2024-01-01'"), "INCOMPATIBLE_COLUMN_TYPE");
    }
}
