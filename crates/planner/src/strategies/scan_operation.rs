//! Plans a run of projections and filters, and lets a scan below them read only what they use.
//!
//! ```sql
//! SELECT item FROM orders WHERE price > 1  -- reads two columns, and tells the reader about the condition
//! ```

use catalyst_expressions::{Attribute, AttributeSet, Expr, ExprSet};
use catalyst_logical::{PartitionedBy, Plan, PlanKind};
use catalyst_types::Result;

use super::{file_source_strategy, hive_table_scans};
use crate::{Planner, SparkPlan, SparkPlanKind};

/// What is done to a relation's rows straight after they are read: `conditions` in turn, and then `list`.
pub(super) struct ScanOperation {
    pub conditions: Vec<Expr>,
    pub list: Vec<Expr>,
}

impl ScanOperation {
    /// Takes in as many of `operators` as it can, from the last, which is the one that reads `relation`.
    fn collect(relation: &Plan, operators: &mut Vec<&Plan>) -> ScanOperation {
        let mut operation = ScanOperation { conditions: Vec::new(), list: Expr::columns(relation.output()) };
        // Anything can be moved below a projection that only picks columns.
        while operation.list.iter().all(|item| item.as_attribute().is_some()) {
            match operators.pop().map(Plan::kind) {
                Some(PlanKind::Project { list, .. }) => operation.list = list.clone(),
                Some(PlanKind::Filter { condition, .. }) => operation.conditions.push(condition.clone()),
                _ => break,
            }
        }
        operation
    }

    /// Removes the terms that can be checked in any order. A nondeterministic condition must see just the
    /// rows that it would have seen, so those after it are left.
    fn take_terms(&mut self) -> Vec<Expr> {
        let deterministic =
            self.conditions.iter().take_while(|condition| condition.is_deterministic()).count();
        let count = deterministic.max(1).min(self.conditions.len());
        self.conditions.drain(..count).flat_map(|condition| condition.conjuncts()).collect()
    }

    /// Like [`take_terms`](Self::take_terms), and gives first the conditions that prune by the partition `columns`.
    /// Pruning is exact, so the terms that read nothing else are not checked again.
    pub fn take_partition_filters(&mut self, columns: &[Attribute]) -> (Vec<Expr>, Vec<Expr>) {
        let mut terms = self.take_terms();
        let filters = ExprSet::from_iter(PartitionedBy::conditions(&terms, columns));
        terms.retain(|term| !filters.contains(term));
        (filters.into_iter().collect(), terms)
    }

    /// The columns that it reads.
    pub fn references(&self) -> AttributeSet {
        self.list.iter().chain(&self.conditions).flat_map(Expr::attributes).collect()
    }

    /// Does it to the rows of `scan`, starting with the `terms` that were taken from it.
    pub fn over(self, terms: impl IntoIterator<Item = Expr>, scan: SparkPlan) -> SparkPlan {
        Expr::all_of(terms).into_iter().chain(self.conditions).fold(scan, filter).project(self.list)
    }
}

pub(super) fn plan(planner: &Planner, top: &Plan) -> Result<SparkPlan> {
    let (mut operators, mut input) = (Vec::new(), top);
    while let PlanKind::Project { child, .. } | PlanKind::Filter { child, .. } = input.kind() {
        operators.push(input);
        input = child;
    }
    let bottom = match input.kind() {
        PlanKind::Relation { source, output } => file_source_strategy::plan(
            source,
            output,
            ScanOperation::collect(input, &mut operators),
            &planner.conf,
        ),
        PlanKind::HiveTableRelation { table, partitioned_by, output, .. } => hive_table_scans::plan(
            table,
            partitioned_by,
            output,
            ScanOperation::collect(input, &mut operators),
        ),
        _ => planner.plan(input)?,
    };
    Ok(operators.into_iter().rev().fold(bottom, |child, operator| match operator.kind() {
        PlanKind::Project { list, .. } => child.project(list.clone()),
        _ => filter(child, operator.expressions()[0].clone()),
    }))
}

fn filter(child: SparkPlan, condition: Expr) -> SparkPlan {
    SparkPlanKind::Filter { condition, child }.into()
}
