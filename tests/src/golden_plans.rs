//! The four plans of each statement in `golden/*.sql`, as snapshots. Review changes with `cargo insta review`.

use std::collections::HashMap;
use std::path::Path;

use catalyst_session::ExplainMode;
use regex::{Captures, Regex};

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

/// `CREATE` and `SET` statements are run, and the others are explained.
fn plans_of(script: &str) -> String {
    let (sandbox, mut plans) = (Sandbox::new(), String::new());
    for sql in statements(script) {
        if sql.starts_with("CREATE") || sql.starts_with("SET") {
            sandbox.run(sql);
        } else {
            let explained = sandbox
                .session
                .plan(sql)
                .and_then(|execution| execution.explain(ExplainMode::Extended))
                .unwrap();
            plans +=
                &format!("{sql}\n\n{}\n", renumber(&explained.replace(sandbox.root().to_str().unwrap(), "")));
        }
    }
    plans
}

/// Ids depend on what else the process has done, so each kind is counted again from one.
fn renumber(plans: &str) -> String {
    ["#", "plan_id=", "CTERelation(?:Def|Ref) "].iter().fold(plans.into(), |plans, prefix| {
        let mut numbers = HashMap::new();
        let renumbered = |id: &Captures| {
            let next = numbers.len() + 1;
            format!("{}{}", &id[1], numbers.entry(id[2].to_string()).or_insert(next))
        };
        Regex::new(&format!(r"({prefix})(\d+)")).unwrap().replace_all(&plans, renumbered).into_owned()
    })
}
