//! Recognising two plans that give the same rows, although their columns have other names and ids.

use std::hash::{Hash, Hasher};

use catalyst_expressions::ExprId;

use crate::columns::passes_on;
use crate::prelude::*;

/// A plan without its names and ids: each operator on its own, parents first, reading columns by position.
#[derive(PartialEq)]
pub struct Fingerprint(Vec<PlanKind>);

impl Fingerprint {
    /// `None` if the plan need not give the same rows twice.
    pub fn of(plan: &Plan) -> Option<Fingerprint> {
        operators(plan)
            .collect::<Option<_>>()
            .filter(|_| !plan.contains(Pattern::Nondeterministic))
            .map(Fingerprint)
    }
}

/// Whether two plans always give the same rows. It stops at the first operators that differ.
pub(crate) fn same_result(a: &Plan, b: &Plan) -> bool {
    !a.contains(Pattern::Nondeterministic)
        && operators(a).eq(operators(b))
        && operators(a).all(|operator| operator.is_some())
}

fn operators(plan: &Plan) -> impl Iterator<Item = Option<PlanKind>> {
    let only_renames =
        |node: &Plan| matches!(node.kind(), PlanKind::Project { list, child } if passes_on(list, child));
    plan.nodes().filter(move |node| !only_renames(node)).map(anonymous)
}

fn anonymous(node: &Plan) -> Option<PlanKind> {
    let input: Vec<Attribute> = node.input().cloned().collect();
    let bound = node.try_map_expressions(|expr| {
        let value = expr.without_alias().bind(&input)?.canonical().clone();
        Result::<_>::Ok(if matches!(expr.kind(), ExprKind::Alias { .. }) {
            value.alias_with_id("", ExprId(0))
        } else {
            value
        })
    });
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
