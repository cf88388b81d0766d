//! Dumps for programs.

use serde_json::{Map, Value as Json, json};

use crate::{Dump, Operator, RuleStep};

/// An array with an object for each dump. A plan is a flat list, in which each operator gives its parent's `id`.
pub fn json(dumps: &[Dump]) -> String {
    let dump = |dump: &Dump| {
        let plans: Map<_, _> =
            dump.plans.iter().map(|(phase, operators)| (phase.name().into(), plan(operators))).collect();
        let steps: Vec<_> = dump.steps.iter().map(step).collect();
        json!({"sql": dump.sql, "inner_query": dump.is_inner_query, "plans": plans, "steps": steps})
    };
    format!("{:#}\n", Json::from_iter(dumps.iter().map(dump)))
}

fn plan(operators: &[Operator]) -> Json {
    let node = |(id, operator): (usize, &Operator)| {
        json!({
            "id": id,
            "parent": operator.parent,
            "inner": operator.is_inner,
            "operator": operator.name(),
            "stage": operator.stage(),
            "text": operator.without_stage(),
        })
    };
    operators.iter().enumerate().map(node).collect()
}

fn step(step: &RuleStep) -> Json {
    json!({
        "number": step.number,
        "phase": step.phase.name(),
        "batch": step.batch,
        "rule": step.rule,
        "purpose": step.doc().map(|doc| doc.purpose()),
        "source": step.doc().map(|doc| doc.path),
        "before": plan(&step.before),
        "after": plan(&step.after),
    })
}
