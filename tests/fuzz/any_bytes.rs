//! Lets libFuzzer drive the target that the variable `PARSER` names, with its corpus in `corpus/$PARSER`.
#![no_main]

#[path = "../src/any_bytes/targets.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use targets::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("PARSER").unwrap_or_default();
    let found = TARGETS.iter().find(|target| target.name == name);
    found.unwrap_or_else(|| panic!("PARSER must be one of {:?}", TARGETS.map(|target| target.name)))
});

fn write_seeds() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(CHOSEN.name);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in (CHOSEN.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| drop((CHOSEN.read)(bytes)));
