//! One self-contained page for stepping through a statement's rules.
//!
//! The page is a fixed frame, style and script, plus the dumps as JSON. The script puts text on the page only as
//! text, and the frame forbids every request, so nothing that a user wrote can run or load anything.

use catalyst_session::PlanPhase;
use indexmap::IndexSet;
use serde_json::{Map, Value as Json, json};

use crate::diff::{Edit, plan_edits};
use crate::{Dump, Operator, RULES, RuleStep};

/// The page for `dumps`, which should have their steps.
pub fn page(dumps: &[Dump]) -> String {
    let mut texts = Texts::default();
    let statements: Vec<_> = dumps.iter().map(|dump| statement(dump, &mut texts)).collect();
    let fired = |phase, name| {
        dumps.iter().flat_map(|dump| &dump.steps).any(|step| step.phase == phase && step.rule == name)
    };
    let rules: Map<_, _> = RULES
        .iter()
        .filter(|rule| fired(rule.phase, rule.name))
        .map(|rule| (rule_key(rule.phase, rule.name), json!({"path": rule.path, "comment": rule.comment})))
        .collect();
    let data =
        json!({"statements": statements, "rules": rules, "texts": texts.0.into_iter().collect::<Vec<_>>()});
    format!(
        include_str!("frame.html"),
        style = include_str!("style.css"),
        script = [
            include_str!("tree.js"),
            include_str!("columns.js"),
            include_str!("notes.js"),
            include_str!("timeline.js")
        ]
        .concat(),
        // With no `<` in it, the data cannot end its element.
        data = data.to_string().replace('<', "\\u003c"),
    )
}

/// Most operators outlive many steps, so the text of each is kept once and referred to by its position.
#[derive(Default)]
struct Texts<'a>(IndexSet<&'a str>);

impl<'a> Texts<'a> {
    fn of(&mut self, operator: &'a Operator) -> usize {
        self.0.insert_full(operator.without_stage()).0
    }

    fn tree(&mut self, plan: &'a [Operator]) -> Json {
        let row = |operator| {
            json!([self.of(operator), operator.parent, operator.stage(), u8::from(operator.is_inner)])
        };
        plan.iter().map(row).collect()
    }
}

fn rule_key(phase: PlanPhase, name: &str) -> String {
    format!("{}/{name}", phase.name())
}

/// A *frame* is a stop on the timeline: a step, or the plan that a phase ends with.
fn statement<'a>(dump: &'a Dump, texts: &mut Texts<'a>) -> Json {
    let mut frames = Vec::new();
    for (phase, plan) in &dump.plans {
        frames.extend(
            dump.steps.iter().filter(|step| step.phase == *phase).map(|step| step_frame(step, texts)),
        );
        frames.push(json!({"phase": phase.name(), "title": phase.title(), "tree": texts.tree(plan)}));
    }
    let columns = dump.glossary.columns.values().map(|column| {
        let notes = json!({"name": column.name, "type": column.data_type, "origin": column.origin, "inputs": column.inputs});
        (column.number.clone(), notes)
    });
    json!({
        "sql": dump.sql,
        "isInnerQuery": dump.is_inner_query,
        "frames": frames,
        "columns": columns.collect::<Map<_, _>>(),
        "fallbacks": Vec::from_iter(&dump.glossary.fallbacks),
    })
}

fn step_frame<'a>(step: &'a RuleStep, texts: &mut Texts<'a>) -> Json {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for edit in plan_edits(&step.before, &step.after) {
        match edit {
            Edit::Removed(row) => removed.push(row),
            Edit::Added(row) => added.push(row),
            Edit::Kept(_) => {}
        }
    }
    json!({
        "phase": step.phase.name(),
        "number": step.number,
        "batch": step.batch,
        "title": step.rule,
        "rule": rule_key(step.phase, step.rule),
        "before": texts.tree(&step.before),
        "removed": removed,
        "tree": texts.tree(&step.after),
        "added": added,
    })
}
