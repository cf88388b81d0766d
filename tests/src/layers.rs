//! The crates depend on each other only as the table in `docs/architecture.md` says.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

/// The table's rows, in order: each crate, and those that it stands on.
fn table() -> Vec<(&'static str, Vec<&'static str>)> {
    let (_, rest) = include_str!("../../docs/architecture.md").split_once("| stands on |\n").unwrap();
    let row = |line: &'static str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        (cells[1].trim_matches('`'), cells[3].split(", ").filter(|name| !name.is_empty()).collect())
    };
    rest.lines().skip(1).take_while(|line| line.starts_with('|')).map(row).collect()
}

/// What a crate stands on, what those stand on, and so on down.
fn below(name: &str) -> BTreeSet<&'static str> {
    let (_, direct) =
        table().into_iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("{name} has no row"));
    direct.into_iter().flat_map(|lower| below(lower).into_iter().chain([lower])).collect()
}

/// Each crate under `crates/`, and those of ours that it needs other than for its tests.
fn crates() -> Vec<(String, Vec<String>)> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let metadata = Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout;
    let metadata: Json = serde_json::from_slice(&metadata).unwrap();
    let ours = |package: &Json| Some(package["name"].as_str()?.strip_prefix("catalyst-")?.to_string());
    let describe = |package: &Json| {
        let needed = package["dependencies"].as_array()?.iter().filter(|needed| needed["kind"] != "dev");
        Some((ours(package).filter(|name| name != "tests")?, needed.filter_map(ours).collect()))
    };
    metadata["packages"].as_array().unwrap().iter().filter_map(describe).collect()
}

#[test]
fn each_crate_needs_just_what_the_table_says() {
    let (crates, table) = (crates(), table());
    assert_eq!(crates.len(), table.len(), "each crate has one row");
    for (name, needed) in &crates {
        let allowed = below(name);
        for lower in needed {
            assert!(allowed.contains(lower.as_str()), "{name} needs {lower}, which is not below it");
        }
        for listed in &table.iter().find(|row| row.0 == name).unwrap().1 {
            assert!(needed.iter().any(|lower| lower == listed), "{name} does not need {listed}");
        }
    }
}

#[test]
fn the_phases_do_not_know_each_other_or_the_file_formats() {
    let phases = ["parser", "analyzer", "optimizer", "planner"];
    for phase in phases {
        for other in phases.iter().chain(&["storage", "formats"]) {
            assert!(!below(phase).contains(other), "{phase} stands on {other}");
        }
    }
}

#[test]
fn the_exercises_need_only_the_session_crate() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap() {
        let source = fs::read_to_string(entry.unwrap().path()).unwrap();
        for path in source.lines().filter_map(|line| line.strip_prefix("use ")) {
            assert!(path.starts_with("catalyst_session::") || path.starts_with("std::"), "use {path}");
        }
    }
}
