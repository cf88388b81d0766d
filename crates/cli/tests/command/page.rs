//! `catalyst plan --html`, in a real browser. Run it with `cargo test -p catalyst-cli -- --ignored`.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::{Sandbox, text};

const HOSTILE: &str = "</script><img src=x onerror=document.title=1><!--";

#[test]
#[ignore = "needs chromium on PATH"]
fn the_page_steps_through_the_rules() {
    let joins: String = (1..30).map(|n| format!(" JOIN range({n}) AS t{n} USING (id)")).collect();
    let script = format!(
        "SELECT id + 1 AS n, '{HOSTILE}' AS `{HOSTILE}` FROM range(9) WHERE string(id) <> 'Brand#1' EXCEPT ALL SELECT 5, 'x';
        SELECT * FROM range(9){joins}"
    );
    let sandbox = Sandbox::of("plan");
    assert_eq!(sandbox.rows(&["--html", "plan.html", "-e", &script], ""), "");
    let driver = format!(
        "<script>const HOSTILE = unescape('{}');\n{}</script></body>",
        HOSTILE.replace('<', "%3C"),
        include_str!("page.js")
    );
    let page = sandbox.read("plan.html").replace("</body>", &driver);
    let sandbox = sandbox.with_file("driven.html", page);

    let directory = sandbox.0.path();
    let is_root = directory.metadata().unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--no-first-run", "--window-size=1400,800", "--dump-dom"])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
        ])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", directory.join("profile").display()))
        .arg(directory.join("driven.html"))
        .env("HOME", directory)
        .output()
        .expect("chromium is on PATH");
    let verdict =
        text(&output.stdout).split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    assert_eq!(verdict.map(|(title, _)| title), Some("passed"), "{}", text(&output.stderr));
}
