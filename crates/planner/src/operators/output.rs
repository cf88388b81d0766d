//! The columns that each operator gives.

use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprKind};
use catalyst_logical::union_output;
use catalyst_tree::{TreeNode, with_stack};
use catalyst_types::Schema;
use hashbrown::HashMap;

use crate::SparkPlan;
use crate::SparkPlanKind::*;

impl SparkPlan {
    /// The columns, in order.
    pub fn output(&self) -> &[Attribute] {
        self.0.cache().output.get_or_init(|| with_stack(|| self.compute_output()))
    }

    /// The names and types of the columns.
    pub fn schema(&self) -> Schema {
        self.output().iter().map(Attribute::field).collect()
    }

    fn compute_output(&self) -> Vec<Attribute> {
        match self.kind() {
            OneRowRelation => Vec::new(),
            LocalTableScan { output, .. } | ReusedExchange { output, .. } => output.clone(),
            Expand { output, .. } | UnionLoop { output, .. } => output.clone(),
            ReusedSubquery(first) => first.output().to_vec(),
            Window(window) => {
                let added = window.list.iter().filter_map(Expr::to_attribute);
                window.child.output().iter().cloned().chain(added).collect()
            }
            Range { range, .. } => vec![range.output.clone()],
            FileScan(scan) => scan.output.clone(),
            HiveTableScan(scan) => {
                let declared: HashMap<_, _> =
                    scan.table_columns.iter().map(|column| (column.id, column)).collect();
                scan.output.iter().map(|column| declared[&column.id].clone()).collect()
            }
            Project { list, .. }
            | TakeOrderedAndProject { list, .. }
            | Aggregate(crate::Aggregate { list, .. }) => {
                list.iter().filter_map(Expr::to_attribute).collect()
            }
            Filter { condition, child } => {
                let known = never_null(condition);
                let narrow =
                    |column: &Attribute| column.with_nullable(column.nullable && !known.contains(column));
                child.output().iter().map(narrow).collect()
            }
            Generate { required, generated, .. } => [required.as_slice(), generated].concat(),
            Join(join) => join.join_type.output(join.left.output(), join.right.output()),
            Union(children) => union_output(children.iter().map(SparkPlan::output)),
            DataWritingCommand { command, .. } | ExecutedCommand(command) => {
                Attribute::from_fields(&command.fields())
            }
            _ => self.children()[0].output().to_vec(),
        }
    }
}

/// The columns that `condition` tests with `IS NOT NULL`, alone or inside an expression that a NULL would
/// make NULL.
fn never_null(condition: &Expr) -> AttributeSet {
    let terms = condition.conjuncts();
    let passes_nulls_on = |expr: &Expr| expr.nodes().all(Expr::is_null_intolerant);
    let tested = terms.iter().filter_map(|term| match term.kind() {
        ExprKind::IsNotNull(tested) if passes_nulls_on(tested) => Some(tested),
        _ => None,
    });
    tested.flat_map(Expr::attributes).collect()
}
