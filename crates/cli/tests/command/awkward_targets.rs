//! Overwrites where the file system gets in the way. Each script runs in namespaces of its own, where it may mount.

use std::process::Command;

use crate::{Sandbox, text};

/// `write N` replaces `disk/out` with that many rows, and `count` reads them back. Both obey permissions, even for root.
const COMMANDS: &str = r#"
    sql() { unshare --user "$CATALYST" sql -e "$1" 2>&1 | head -n 1; }
    write() { sql "INSERT OVERWRITE DIRECTORY 'disk/out' USING csv SELECT md5(string(id)) FROM range($1)"; }
    count() { sql 'SELECT count(*) FROM csv.`disk/out`'; }
    hidden() { find disk -name '.*' | wc -l; }
    mkdir -p disk/out
"#;

fn lines_of(script: &str) -> Vec<String> {
    let sandbox = Sandbox::of("sql");
    let output = Command::new("unshare")
        .args(["--map-root-user", "--mount", "sh", "-ec", &format!("{COMMANDS}{script}")])
        .current_dir(&sandbox.0)
        .env("HOME", sandbox.0.path())
        .env("CATALYST", env!("CARGO_BIN_EXE_catalyst"))
        .output()
        .unwrap();
    assert_eq!(text(&output.stderr), "");
    text(&output.stdout).lines().map(String::from).collect()
}

#[test]
#[ignore = "needs Linux's user namespaces"]
fn a_full_disk_keeps_the_old_rows_and_its_space() {
    for mounted in ["disk", "disk/out"] {
        let script = "write 10; write 100000; count; hidden; write 20000; count";
        let lines = lines_of(&format!("mount -t tmpfs -o size=1m tmpfs {mounted}; {script}"));
        assert!(lines[0].contains("No space left on device") && lines[0].contains("disk/out"), "{lines:?}");
        assert_eq!(lines[1..], ["10", "0", "20000"]);
    }
}

#[test]
#[ignore = "needs Linux's user namespaces"]
fn a_target_that_cannot_be_exchanged_is_replaced_and_keeps_its_permissions() {
    let link = "mv disk/out disk/real; ln -s real disk/out";
    for obstacle in
        ["chmod 555 disk", "mount -t tmpfs tmpfs disk/out", "mount --bind disk/out disk/out", link]
    {
        let script =
            "chmod 750 disk/out; write 1; write 2; count; hidden; stat -L -c %a disk/out; chmod 755 disk";
        assert_eq!(lines_of(&format!("{obstacle}; {script}")), ["2", "0", "750"], "{obstacle}");
    }
}

#[test]
#[ignore = "needs Linux's user namespaces"]
fn a_read_only_target_is_left_as_it_is() {
    let lines = lines_of("write 1; chmod 555 disk/out; write 2; count; hidden; chmod 755 disk/out");
    assert!(lines[0].contains("Permission denied"), "{lines:?}");
    assert_eq!(lines[1..], ["1", "0"]);
}
