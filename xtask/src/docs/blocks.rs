//! The blocks of a page that come from the code. A comment on the line before a fence says how to fill it.
//!
//! | comment | the block holds |
//! |---|---|
//! | `<!-- run -->` | Commands after `$ `, each followed by what it prints. A command continues after a `\`. |
//! | `<!-- quote PATH -->` | That file |
//! | `<!-- quote PATH from TEXT -->` | The item in that file whose first line starts with `TEXT` |

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::{Result, files_in, read};

/// Follows the pages of one directory as a reader would: each command sees the files that earlier ones made.
pub struct Reader {
    home: PathBuf,
    _scratch: TempDir,
}

impl Reader {
    /// Commands run in a scratch directory, which has a copy of `docs/examples` and of the SQL beside the pages.
    pub fn of(directory: &Path) -> Result<Reader> {
        // Plans cut a long path short, and some systems' own temporary directory has one.
        let scratch = tempfile::tempdir_in("/tmp")?;
        let home = scratch.path().canonicalize()?;
        for file in files_in("docs", "sql")? {
            let is_beside = file.parent() == Some(directory);
            let copy = home.join(if is_beside { file.strip_prefix(directory)? } else { &file });
            fs::create_dir_all(copy.parent().unwrap_or(&home))?;
            fs::write(copy, read(&file)?)?;
        }
        Ok(Reader { home, _scratch: scratch })
    }

    /// The page, with each generated block made again.
    pub fn refresh(&self, page: &str) -> Result<String> {
        let (mut lines, mut text) = (page.split_inclusive('\n'), String::new());
        while let Some(line) = lines.next() {
            text += line;
            let comment = line.trim_end().strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
            let Some(order) = comment.filter(|order| *order == "run" || order.starts_with("quote ")) else {
                continue;
            };
            text += lines
                .next()
                .filter(|line| line.starts_with("```"))
                .ok_or(format!("No block follows {line}"))?;
            let kept: String = lines.by_ref().take_while(|line| line.trim_end() != "```").collect();
            text += &order.strip_prefix("quote ").map_or_else(|| self.transcript(&kept), quote)?;
            text += "```\n";
        }
        Ok(text)
    }

    fn transcript(&self, kept: &str) -> Result<String> {
        let (mut lines, mut text) = (kept.lines(), String::new());
        while let Some(line) = lines.next() {
            let Some(mut command) = line.strip_prefix("$ ").map(String::from) else { continue };
            while command.ends_with('\\') {
                command = format!("{command}\n{}", lines.next().unwrap_or_default());
            }
            let printed = self.printed_by(&command)?;
            // A command that has begun to fail must not be accepted along with the other changes.
            if printed.contains("error: ") && !kept.contains("error: ") {
                return Err(
                    format!("`{command}` fails. If it should, put `error: ` under it.\n{printed}").into()
                );
            }
            text += &format!("$ {command}\n");
            text.extend(printed.trim_end().lines().map(|line| format!("{}\n", line.trim_end())));
        }
        Ok(text)
    }

    fn printed_by(&self, command: &str) -> Result<String> {
        let script = format!("exec 2>&1\ncatalyst() {{ \"$XTASK\" \"$@\"; }}\n{command}");
        let output = Command::new("sh")
            .args(["-c", &script])
            .current_dir(&self.home)
            .env("XTASK", env::current_exe()?)
            .env("HOME", &self.home)
            .envs([("TZ", "UTC"), ("LC_ALL", "C")])
            .stdin(Stdio::null())
            .output()?;
        Ok(String::from_utf8(output.stdout)?.replace(&*self.home.to_string_lossy(), "/..."))
    }
}

fn quote(what: &str) -> Result<String> {
    let Some((path, start)) = what.split_once(" from ") else { return read(what) };
    Ok(item(&read(path)?, start).ok_or(format!("{path} has no line that starts with `{start}`."))?)
}

/// From the first line that begins with `start` to the brace that is indented as far, without that indentation.
fn item(source: &str, start: &str) -> Option<String> {
    let mut lines = source.lines().skip_while(|line| !line.trim_start().starts_with(start)).peekable();
    let margin = lines.peek()?.split(start).next()?;
    let mut text = String::new();
    for line in lines.map(|line| line.strip_prefix(margin).unwrap_or(line)) {
        text += &format!("{line}\n");
        if line.starts_with('}') {
            break;
        }
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_marked_block_is_run_again() {
        let reader = Reader::of(Path::new("docs")).unwrap();
        let page = |printed| {
            format!("<!-- run -->\n```console\n$ echo \\\n  new\n{printed}\n```\n```\n$ echo\nold\n```\n")
        };
        assert_eq!(reader.refresh(&page("old")).unwrap(), page("new"));
        assert!(reader.refresh("<!-- run -->\n```console\n$ printf 'error%s no' :\n```\n").is_err());
    }

    #[test]
    fn an_item_ends_at_its_own_brace() {
        let source = "impl A {\n    fn f() {\n        if x {\n        }\n    }\n}\n";
        assert_eq!(item(source, "fn f").unwrap(), "fn f() {\n    if x {\n    }\n}\n");
        assert_eq!(item(source, "fn g"), None);
    }
}
