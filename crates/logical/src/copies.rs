//! Follows columns through a plan for as long as they are merely passed on or renamed.
//!
//! Such a copy keeps what was declared of its original: `c AS d` has the comment and the `CHAR` length of `c`, and
//! `upper(c)` has neither.

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind};
use catalyst_types::Lengths;
use hashbrown::HashMap;

use crate::{Plan, PlanKind};

impl Plan {
    /// Gives each copy of a column in `known` the same entry, unless it has one of its own.
    pub fn follow_copies<T: Clone>(&self, known: &mut HashMap<ExprId, T>) {
        let mut definitions = HashMap::new();
        let mut copies: HashMap<ExprId, Vec<ExprId>> = HashMap::new();
        let mut copy = |from: &Attribute, to: ExprId| copies.entry(from.id).or_default().push(to);
        for node in self.nodes_with_subqueries() {
            match node.kind() {
                PlanKind::WithCte { definitions: listed, .. } => {
                    definitions.extend(listed.iter().filter_map(|definition| match definition.kind() {
                        PlanKind::CteRelationDef { id, child, .. } => Some((*id, child.output())),
                        _ => None,
                    }));
                }
                PlanKind::CteRelationRef { id, .. } => {
                    let defined = definitions.get(id).copied().unwrap_or_default();
                    defined.iter().zip(node.output()).for_each(|(from, to)| copy(from, to.id));
                }
                PlanKind::Project { child, .. } if is_padded(child) => {
                    child.output().iter().zip(node.output()).for_each(|(from, to)| copy(from, to.id));
                }
                _ => node
                    .select_list()
                    .into_iter()
                    .flatten()
                    .filter_map(renamed)
                    .for_each(|(from, to)| copy(from, to)),
            }
        }
        let mut pending: Vec<ExprId> = known.keys().copied().collect();
        while let Some(from) = pending.pop() {
            for to in copies.remove(&from).unwrap_or_default() {
                let inherited = known[&from].clone();
                known.entry(to).or_insert(inherited);
                pending.push(to);
            }
        }
    }
}

/// Whether `plan` reads `CHAR` columns. The projection right above it then pads them, and does nothing else.
fn is_padded(plan: &Plan) -> bool {
    plan.output_of_table().any(|(_, field)| field.lengths.as_ref().and_then(Lengths::fixed).is_some())
}

/// The column that `item` only renames, and its new id. A view casts each of its columns to its own type.
fn renamed(item: &Expr) -> Option<(&Attribute, ExprId)> {
    let ExprKind::Alias { child, id, .. } = item.kind() else { return None };
    let source = match child.kind() {
        ExprKind::Cast(cast) if !cast.written && cast.child.data_type().same_type(&cast.to) => &cast.child,
        _ => child,
    };
    Some((source.as_attribute()?, *id))
}
