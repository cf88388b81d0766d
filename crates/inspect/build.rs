//! Copies the comment at the top of each rule's file into this crate, so that a rule is explained in one place.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

/// Where rules are, under `crates/`, and the plan that they work towards.
const HOMES: [(&str, &str); 4] = [
    ("analyzer/src", "Analyzed"),
    ("optimizer/src", "Optimized"),
    ("planner/src", "Physical"),
    ("execution/src/lower", "Pipelines"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut list = String::new();
    for (home, phase) in HOMES {
        println!("cargo::rerun-if-changed=../{home}");
        for entry in WalkDir::new(Path::new("..").join(home)).sort_by_file_name() {
            let file = entry?.into_path();
            if file.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let source = fs::read_to_string(&file)?;
            let comment: Vec<_> = source.lines().map_while(|line| line.strip_prefix("//!")).collect();
            let comment = comment
                .iter()
                .map(|line| line.strip_prefix(' ').unwrap_or(line))
                .collect::<Vec<_>>()
                .join("\n");
            let path =
                Path::new("crates").join(file.strip_prefix("..")?).to_string_lossy().replace('\\', "/");
            // The strategies are no rule, but they are a step.
            let strategies = path.ends_with("/strategies/mod.rs").then_some("Strategies");
            for name in source.lines().filter_map(rule_implemented_by).chain(strategies) {
                writeln!(
                    list,
                    "RuleDoc {{ name: {name:?}, phase: PlanPhase::{phase}, path: {path:?}, comment: {comment:?} }},"
                )?;
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), format!("&[\n{list}]"))?)
}

fn rule_implemented_by(line: &str) -> Option<&str> {
    line.strip_prefix("impl Rule<")?.split_once("> for ")?.1.split(' ').next()
}
