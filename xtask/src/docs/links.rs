//! Finds the links and source paths in a page that lead nowhere.

use std::path::Path;

use crate::{Result, in_repository, read};

/// Code that starts with one of these is taken for a path from the repository's root.
const SOURCE_DIRECTORIES: [&str; 5] = ["crates/", "docs/", "tests/", "xtask/", ".ci/"];

/// A message for each.
pub fn broken_in(page: &Path) -> Result<Vec<String>> {
    let broken = broken(page, &read(page)?);
    Ok(broken
        .iter()
        .map(|target| format!("{} points at {target}, which is not there.", page.display()))
        .collect())
}

fn broken(page: &Path, text: &str) -> Vec<String> {
    let mut broken = Vec::new();
    for line in prose(text) {
        // The pieces of a line are in turn plain text and code.
        let plain = line.split('`').step_by(2);
        let code = line.split('`').skip(1).step_by(2);
        let links =
            plain.flat_map(|piece| piece.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        broken.extend(
            links.filter(|link| !link.contains("://") && !leads_somewhere(page, link)).map(String::from),
        );
        let paths = code.filter(|code| is_source_path(code));
        broken.extend(paths.filter(|path| !in_repository(path).exists()).map(String::from));
    }
    broken
}

/// The lines outside fenced blocks.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n```").step_by(2).flat_map(str::lines)
}

/// A pattern, such as `tests/golden/NAME.sql`, is no path.
fn is_source_path(code: &str) -> bool {
    SOURCE_DIRECTORIES.iter().any(|directory| code.starts_with(directory))
        && !code.contains([' ', '*', '{', '<'])
        && !code.contains("NAME")
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    if anchor.is_empty() {
        return in_repository(target).exists();
    }
    read(target).is_ok_and(|text| anchors(&text).iter().any(|found| found == anchor))
}

/// As GitHub makes them: a heading in lower case, without punctuation, and with a number if it is not the first.
fn anchors(text: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(text).filter(|line| line.starts_with('#')) {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        let anchor = words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "");
        anchors.push(if anchors.contains(&anchor) { anchor + "-1" } else { anchor });
    }
    anchors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_heading_or_path_is_found() {
        let text = "[a](../README.md) [`b`](gone.md) [c](../README.md#catalyst-rs) [d](../README.md#gone)\n\
            `crates/tree` `crates/gone` `a[0](b)`\n```\n[e](in_a_block.md)\n```\n[f](https://spark.apache.org)";
        assert_eq!(broken(Path::new("docs/page.md"), text), ["gone.md", "../README.md#gone", "crates/gone"]);
    }
}
