//! The four plans of each statement in `golden/*.sql`, as snapshots. Review changes with `cargo insta review`.
//!
//! The plans in `golden/rules/` come from the rules' examples. `cargo xtask docs` writes and checks those.

use std::path::Path;

use crate::sandbox::{Sandbox, statements};

#[test]
fn plans_match_their_snapshots() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("golden");
    let scripts = std::fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path());
    for script in scripts.filter(|path| path.extension().is_some_and(|extension| extension == "sql")) {
        let plans = plans_of(&std::fs::read_to_string(&script).unwrap());
        insta::with_settings!({ snapshot_path => &directory, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(script.file_stem().unwrap().to_str().unwrap(), plans);
        });
    }
}

/// `CREATE` and `SET` statements are run, and the others are planned.
fn plans_of(script: &str) -> String {
    let (sandbox, mut plans) = (Sandbox::new(), String::new());
    let session = sandbox.session.for_snapshots().unwrap();
    session.set("catalyst.snapshot.phases", "parsed,analyzed,optimized,physical").unwrap();
    for sql in statements(script) {
        if sql.starts_with("CREATE") || sql.starts_with("SET") {
            session.sql(sql).unwrap();
        } else {
            plans += &format!("{sql}\n\n{}\n", session.snapshot(sql).unwrap());
        }
    }
    plans
}
