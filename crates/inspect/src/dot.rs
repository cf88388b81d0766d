//! Dumps for Graphviz.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::diff::{Edit, plan_edits};
use crate::{Dump, Operator};

/// How many characters go on a line of a box, and how many lines a box may have.
const BOX: (usize, usize) = (60, 12);

/// A graph for each step, with the operators that it changed filled in, and then one for each plan. Arrows point the
/// way that rows flow, and each stage is a cluster.
pub fn dot(dumps: &[Dump]) -> String {
    let mut text = String::new();
    for dump in dumps {
        for step in &dump.steps {
            text += &graph(
                &format!("Step {}: {}", step.number, step.rule),
                &step.after,
                &plan_edits(&step.before, &step.after),
            );
        }
        text.extend(dump.plans.iter().map(|(phase, plan)| graph(phase.title(), plan, &[])));
    }
    text
}

fn graph(title: &str, plan: &[Operator], edits: &[Edit]) -> String {
    let mut text = format!(
        "digraph {{\n  label=\"{}\"; labelloc=t; ordering=out;\n  node [shape=box, fontname=monospace, fontsize=10];\n  edge [dir=back];\n",
        escaped(title)
    );
    let mut stages: BTreeMap<usize, String> = BTreeMap::new();
    for (id, operator) in plan.iter().enumerate() {
        _ = writeln!(text, "  n{id} [label=\"{}\"];", label(operator.without_stage()));
        if let Some(parent) = operator.parent {
            _ = writeln!(
                text,
                "  n{parent} -> n{id}{};",
                if operator.is_inner { " [style=dashed]" } else { "" }
            );
        }
        if let Some(stage) = operator.stage() {
            _ = write!(stages.entry(stage).or_default(), " n{id};");
        }
    }
    for edit in edits {
        if let Edit::Added(id) = edit {
            _ = writeln!(text, "  n{id} [style=filled, fillcolor=palegreen];");
        }
    }
    for (stage, members) in stages {
        _ = writeln!(
            text,
            "  subgraph cluster_{stage} {{ label=\"stage {stage}\"; style=rounded;{members} }}"
        );
    }
    text + "}\n"
}

/// Left-aligned lines. `\l` ends one.
fn label(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let lines = characters.chunks(BOX.0).take(BOX.1).map(|line| escaped(&String::from_iter(line)) + "\\l");
    lines.chain((characters.len() > BOX.0 * BOX.1).then(|| "...\\l".into())).collect()
}

/// Graphviz reads backslash sequences and HTML's entities in a label.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_users_text_cannot_end_its_label() {
        assert_eq!(super::label("a\"]; b [label=\"\\N&lt;"), r#"a\"]; b [label=\"\\N&amp;lt;\l"#);
    }
}
