//! Pads the shorter side when a `CHAR(n)` column is compared with a constant or with another `CHAR` column.
//!
//! A `CHAR(4)` holds `'tea '`, and the SQL standard says that this equals `'tea'`.
//!
//! ```sql
//! CREATE TABLE codes (code CHAR(4)) USING parquet;
//! SELECT * FROM codes WHERE code = 'tea'
//! ```

use catalyst_expressions::{Expr, ExprKind};
use catalyst_functions::{BETWEEN, Occasion, fit_lengths};
use catalyst_logical::{CharColumns, Plan};
use catalyst_tree::{Pattern, Rule, TreeNode, with_stack};
use catalyst_types::{DataType, Dialect, Lengths, Result, Value};

use crate::Analyzer;

pub(crate) struct ApplyCharTypePadding;

impl Rule<Analyzer> for ApplyCharTypePadding {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let columns = CharColumns::of(plan);
        if columns.is_empty() {
            return Ok(plan.clone());
        }
        let padder = Padder { columns, dialect: analyzer.dialect };
        Ok(plan.transform_up_with_subqueries(Pattern::Any, |node| {
            Some(node.map_expressions(|expr| padder.expression(expr)))
        }))
    }
}

struct Padder {
    columns: CharColumns,
    dialect: Dialect,
}

impl Padder {
    fn expression(&self, expr: &Expr) -> Expr {
        match expr.kind() {
            // Spark does not see the comparisons inside these two.
            ExprKind::Replaceable { function, .. } if function.is(&BETWEEN) || function.name == "nullif" => {
                expr.clone()
            }
            ExprKind::Comparison { .. } | ExprKind::In { .. }
                if let Some(lengths) = self.operand_lengths(expr) =>
            {
                self.pad_operands(expr, &lengths)
            }
            _ => with_stack(|| expr.map_children(|child| self.expression(child))),
        }
    }

    /// The length of each operand, if they are all `CHAR` columns, or one such column and constants.
    fn operand_lengths(&self, test: &Expr) -> Option<Vec<Option<Lengths>>> {
        let operands = test.children();
        let mut lengths: Vec<_> = operands.iter().map(|operand| self.declared(operand)).collect();
        let columns = lengths.iter().flatten().count();
        let column_is_tested = lengths[0].is_some() || matches!(test.kind(), ExprKind::Comparison { .. });
        if columns == operands.len() {
            return Some(lengths);
        }
        if columns != 1 || !column_is_tested || *operands[0].data_type() != DataType::String {
            return None;
        }
        for (operand, length) in operands.iter().zip(&mut lengths).filter(|(_, length)| length.is_none()) {
            let constant: Value = operand.is_foldable().then(|| operand.eval(&[]).ok())??;
            *length = constant.as_str().map(|text| Lengths::Char(text.chars().count() as u32));
        }
        Some(lengths)
    }

    fn declared(&self, operand: &Expr) -> Option<Lengths> {
        let (ExprKind::Attribute(column) | ExprKind::OuterReference(column)) = operand.kind() else {
            return None;
        };
        self.columns.get(column)?.fixed()
    }

    fn pad_operands(&self, test: &Expr, lengths: &[Option<Lengths>]) -> Expr {
        let longest = lengths.iter().flatten().cloned().reduce(|longest, next| longest.longer(&next));
        let mut lengths = lengths.iter();
        test.map_children(|operand| {
            let own = lengths.next().and_then(Option::as_ref);
            match own.zip(longest.as_ref()).and_then(|(own, longest)| own.exceeded_by(longest)) {
                Some(wanted) => fit_lengths(operand, &wanted, Occasion::Comparing, self.dialect),
                None => operand.clone(),
            }
        })
    }
}
