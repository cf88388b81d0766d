//! Recognising two plans that give the same rows, although their columns have other names and ids.

use std::hash::{Hash, Hasher};

use crate::prelude::*;

/// A plan without its names and ids: each operator on its own, parents first, reading columns by position.
#[derive(PartialEq)]
pub(crate) struct Fingerprint(Vec<PlanKind>);

impl Fingerprint {
    /// `None` if the plan need not give the same rows twice.
    pub fn of(plan: &Plan) -> Option<Fingerprint> {
        if plan.contains(Pattern::Nondeterministic) {
            return None;
        }
        plan.nodes().map(anonymous).collect::<Option<_>>().map(Fingerprint)
    }
}

fn anonymous(node: &Plan) -> Option<PlanKind> {
    let input: Vec<Attribute> = node.input().cloned().collect();
    let bound = node
        .try_map_expressions(|expr| expr.without_alias().bind(&input).map(|expr| expr.canonical().clone()));
    let mut kind = bound.ok()?.map_children(|_| PlanKind::OneRowRelation.into()).kind().clone();
    let defined: &mut [Attribute] = match &mut kind {
        PlanKind::LocalRelation { output, .. }
        | PlanKind::Relation { output, .. }
        | PlanKind::HiveTableRelation { output, .. } => output,
        PlanKind::Range(range) => std::slice::from_mut(&mut range.output),
        PlanKind::Generate(generate) => &mut generate.generated,
        _ => &mut [],
    };
    for column in defined {
        (column.name, column.id.0, column.qualifier) = Default::default();
    }
    Some(kind)
}

impl Eq for Fingerprint {}

impl Hash for Fingerprint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for kind in &self.0 {
            match kind {
                PlanKind::Project { list, .. } => list.hash(state),
                PlanKind::Filter { condition, .. } => condition.hash(state),
                PlanKind::LocalRelation { rows, .. } => rows.hash(state),
                PlanKind::Relation { source, .. } => source.location.hash(state),
                other => std::mem::discriminant(other).hash(state),
            }
        }
    }
}
