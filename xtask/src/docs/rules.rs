//! `docs/rules.md`, from the comment at the top of each rule's file.

use std::fmt::Write;

use catalyst_session::PlanPhase;

use super::examples::{Effect, Example, SCHEMA};
use crate::{Result, read};

/// Each phase, its heading, and the file that lists its batches.
const PHASES: [(PlanPhase, &str, &str); 4] = [
    (PlanPhase::Analyzed, "Analyzer", "crates/analyzer/src/analyzer.rs"),
    (PlanPhase::Optimized, "Optimizer", "crates/optimizer/src/batches.rs"),
    (PlanPhase::Physical, "Planner", "crates/planner/src/preparations/mod.rs"),
    (PlanPhase::Pipelines, "Lowering", "crates/execution/src/lower/mod.rs"),
];

const INTRODUCTION: &str = "# Rules

Every rule, with an example and what the rule really does to it. `cargo xtask docs` writes this page from the comment
at the top of each rule's file, and a test fails if an example does not fire its rule. The [tour](tour/README.md)
explains how rules work.

The examples use these tables, which are empty. The clock stands at the start of 2000.
";

const TRYING: &str = "
To see every step of one, run `catalyst plan -i docs/examples/schema.sql --steps -e \"...\"`.

Rules are in the order that they run. One that is in several batches is listed where its example fires it.
";

pub fn page(examples: &[Example]) -> Result<String> {
    let mut index = format!("{INTRODUCTION}\n```sql\n{}```\n{TRYING}", read(SCHEMA)?);
    let (mut entries, mut seen) = (String::new(), Vec::new());
    for (phase, heading, list) in PHASES {
        write!(index, "\n| {heading} rule | batch | what it does |\n|---|---|---|\n")?;
        write!(entries, "\n## {heading}\n\nThe batches are in [`{list}`](../{list}).\n")?;
        let list = read(list)?;
        let mut members: Vec<_> = examples.iter().filter(|example| example.rule.phase == phase).collect();
        members.sort_by_cached_key(|example| place_in(&list, example));
        for example in members {
            // The second heading with the same text gets a number in its anchor.
            let name = example.rule.name;
            let anchor = name.to_lowercase() + if seen.contains(&name) { "-1" } else { "" };
            seen.push(name);
            let purpose = without_links(&example.rule.purpose()).replace('|', "\\|");
            writeln!(index, "| [{name}](#{anchor}) | {} | {purpose} |", batch(example, &list))?;
            entries += &entry(example);
        }
    }
    Ok(index + &entries)
}

fn batch<'a>(example: &Example, list: &'a str) -> &'a str {
    match example.effect {
        Effect::Rewrite { batch, .. } => batch,
        // A refusal leaves no trace. Its batch's name is the last string before its own name.
        Effect::Refusal(_) => {
            let before = list.split(&format!("&{}", example.rule.name)).next().unwrap_or_default();
            before.rsplit('"').nth(1).unwrap_or_default()
        }
    }
}

/// Batches are private to their crates, so their order is read from the source that lists them.
fn place_in(list: &str, example: &Example) -> impl Ord + use<> {
    let batch = batch(example, list);
    let code = list.split("#[cfg(test)]").next().unwrap_or_default();
    let name = example.caller.unwrap_or(example.rule.name);
    let place =
        |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '"').position(|word| word == name);
    let start = code.find(&format!("\"{batch}\""));
    let own_text = start.and_then(|start| code[start..].split("Batch::").next());
    // A batch lists its rules, or names a constant that does.
    let place = own_text.and_then(place).or_else(|| code.rsplit("\nconst ").find_map(place));
    // The planner's last batch is written first.
    (batch == "Reuse", start, place, example.caller.is_some())
}

fn entry(Example { rule, caller, effect, .. }: &Example) -> String {
    let caller = caller.map(|caller| format!(", called by `{caller}`")).unwrap_or_default();
    let effect = match effect {
        Effect::Rewrite { before, after, .. } if before == after => {
            format!(
                "It changes something that plans do not print, such as a column's type or nullability:\n\n```text\n{after}```"
            )
        }
        Effect::Rewrite { before, after, .. } => {
            format!("```text\n-- before\n{before}\n-- after\n{after}```")
        }
        Effect::Refusal(error) => format!("```text\n{error}\n```"),
    };
    let (name, path, comment) = (rule.name, rule.path, without_links(rule.comment));
    format!("\n### {name}\n\n[`{path}`](../{path}){caller}\n\n{comment}\n\n{effect}\n")
}

/// Only rustdoc can follow a link to an item, such as ``[`Plan`]`` or ``[`Plan`](crate::Plan)``.
fn without_links(comment: &str) -> String {
    let mut pieces = comment.split("[`");
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        text += &match piece.split_once("`]") {
            Some((item, rest)) => {
                let after_target = rest.strip_prefix('(').and_then(|target| target.split_once(')'));
                format!("`{item}`{}", after_target.map_or(rest, |(_, rest)| rest))
            }
            None => format!("[`{piece}"),
        };
    }
    text
}
