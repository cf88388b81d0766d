//! Giving columns new ids, and keeping the operators above in step.
//!
//! A plan that uses the same subplan twice, as a self-join does, needs a copy with its own ids.

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind};
use catalyst_tree::{Pattern, Patterns, TreeNode, with_stack};
use hashbrown::HashMap;

use crate::{Generate, Plan, PlanKind};

impl Plan {
    /// Like [`transform_up`](TreeNode::transform_up), for a rewrite that may change the ids or types of an
    /// operator's columns, though not their number. References in the operators above follow by position.
    pub fn transform_up_with_new_output(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Plan) -> Option<Plan>,
    ) -> Plan {
        self.renew_up(patterns.into(), &mut rewrite)
    }

    fn renew_up(&self, patterns: Patterns, rewrite: &mut dyn FnMut(&Plan) -> Option<Plan>) -> Plan {
        if !self.contains(patterns) {
            return self.clone();
        }
        let plan = with_stack(|| self.map_children(|child| child.renew_up(patterns, rewrite)));
        let plan = plan.map_subqueries(|inner| inner.renew_up(patterns, rewrite)).following(self);
        rewrite(&plan).unwrap_or(plan)
    }

    /// Points this operator's references at the columns that its inputs give now, given the operator as it was `before`.
    fn following(self, before: &Plan) -> Plan {
        if self.is_same(before) {
            return self;
        }

        let inputs = |plan: &Plan| -> Vec<Plan> {
            plan.children().into_iter().chain(plan.subqueries().map(Plan::of)).cloned().collect()
        };
        let (old_inputs, new_inputs) = (inputs(before), inputs(&self));
        let mut renewed: HashMap<ExprId, &Attribute> = HashMap::new();
        for (old, new) in old_inputs.iter().zip(&new_inputs) {
            if old.output().len() == new.output().len() {
                for (old, new) in old.output().iter().zip(new.output()) {
                    // If two inputs had the same column, a reference goes to the one that still has it, or else to the first.
                    if new.id == old.id || !renewed.contains_key(&old.id) {
                        renewed.insert(old.id, new);
                    }
                }
            }
        }
        renewed.retain(|old, new| *old != new.id);
        if renewed.is_empty() {
            return self;
        }
        let renew = |old: &Attribute| {
            let new = renewed.get(&old.id)?;
            Some(Attribute { id: new.id, data_type: new.data_type.clone(), ..old.clone() })
        };
        let renew_outer = |expr: &Expr| match expr.kind() {
            ExprKind::OuterReference(old) => Some(ExprKind::OuterReference(renew(old)?).into()),
            _ => None,
        };
        let mut plan = self.map_expressions(|expr| expr.replace_attributes(|old| renew(old).map(Expr::from)));
        // An `Expand` names the columns that it passes on.
        if let PlanKind::Expand { projections, output, child } = plan.kind() {
            let output = output.iter().map(|old| renew(old).unwrap_or_else(|| old.clone())).collect();
            plan = plan.replaced_by(PlanKind::Expand {
                projections: projections.clone(),
                output,
                child: child.clone(),
            });
        }
        plan.map_subqueries(|inner| inner.transform_expressions_up(Pattern::OuterReference, renew_outer))
    }

    /// The ids of the columns that this operator itself brings into being.
    pub fn defined_ids(&self) -> Vec<ExprId> {
        match self.kind() {
            PlanKind::Project { list, .. }
            | PlanKind::Aggregate { list, .. }
            | PlanKind::Window { list, .. } => list
                .iter()
                .filter_map(
                    |item| if let ExprKind::Alias { id, .. } = item.kind() { Some(*id) } else { None },
                )
                .collect(),
            PlanKind::Generate(_) | PlanKind::Expand { .. } | PlanKind::UnionLoop { .. } => {
                let is_new = |column: &&Attribute| !self.children()[0].output_set().contains(column);
                self.output().iter().filter(is_new).map(|column| column.id).collect()
            }
            PlanKind::Command(_) => Vec::new(),
            _ if self.children().is_empty() => self.output().iter().map(|column| column.id).collect(),
            _ => Vec::new(),
        }
    }

    /// This operator, with fresh ids for the columns that it [defines](Self::defined_ids).
    pub fn with_fresh_ids(&self) -> Plan {
        self.with_ids_from(ExprId::fresh)
    }

    pub(crate) fn with_ids_from(&self, mut next: impl FnMut() -> ExprId) -> Plan {
        let mut kind = self.kind().clone();
        match &mut kind {
            PlanKind::LocalRelation { output, .. }
            | PlanKind::Relation { output, .. }
            | PlanKind::HiveTableRelation { output, .. }
            | PlanKind::UnionLoopRef { output, .. }
            | PlanKind::Generate(Generate { generated: output, .. })
            | PlanKind::CteRelationRef { output: Some(output), .. } => {
                // A column that is listed twice stays one column.
                let mut fresh = HashMap::new();
                output
                    .iter_mut()
                    .for_each(|column| column.id = *fresh.entry(column.id).or_insert_with(&mut next));
            }
            PlanKind::Expand { output, child, .. } => {
                output
                    .iter_mut()
                    .filter(|column| !child.output_set().contains(column))
                    .for_each(|column| column.id = next());
            }
            PlanKind::UnionLoop { output_ids, .. } => output_ids.fill_with(&mut next),
            PlanKind::Range(range) => range.output.id = next(),
            PlanKind::Project { list, .. }
            | PlanKind::Aggregate { list, .. }
            | PlanKind::Window { list, .. } => {
                for item in list {
                    if let ExprKind::Alias { child, name, .. } = item.kind() {
                        *item = child.alias_with_id(name.clone(), next());
                    }
                }
            }
            _ => return self.clone(),
        }
        self.replaced_by(kind)
    }
}

#[cfg(test)]
mod tests {
    use catalyst_expressions::lit;
    use catalyst_types::DataType;

    use super::*;

    #[test]
    fn a_fresh_copy_is_whole_and_shares_nothing() {
        let n = Attribute::new("n", DataType::Int, false);
        let table = Plan::local(std::slice::from_ref(&n), Vec::new());
        let plan = table
            .filter(Expr::from(&n).equals(&lit(1)))
            .project(vec![(&n).into(), Expr::from(&n).alias("m")]);
        let copy = plan.transform_up_with_new_output(Pattern::Any, |node| Some(node.with_fresh_ids()));
        assert_eq!(copy.schema(), plan.schema());
        assert!(copy.output_set().is_disjoint(plan.output_set()));
        assert!(copy.nodes().all(|node| node.missing_input().is_empty()));
    }
}
