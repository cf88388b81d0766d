//! `cargo xtask docs`: refreshes all that the manual takes from the code, and the golden plan of each rule.
//!
//! It never touches `tests/answers`, so accepting a new plan cannot change what counts as Spark's answer.

mod blocks;
mod chart;
mod examples;
mod functions;
mod links;
mod rules;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use catalyst_inspect::describe_change;
use examples::Example;

use crate::{Result, files_in, in_repository, read};

const GOLDEN_PLANS: &str = "tests/golden/rules";

#[derive(clap::Args)]
pub struct Options {
    /// Write nothing, and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

/// The text that each file should have, by its path from the root. `None` is for one that should not be there.
type Files = BTreeMap<PathBuf, Option<String>>;

pub fn run(options: &Options) -> Result<()> {
    let (files, mut faults) = (wanted_files()?, Vec::new());
    for (path, wanted) in &files {
        let kept = read(path).ok();
        if kept == *wanted {
            continue;
        }
        if options.check {
            let change = change(path, &kept.unwrap_or_default(), wanted.as_deref().unwrap_or_default());
            faults.push(format!(
                "{} is stale. To accept this, run `cargo xtask docs`.\n{change}",
                path.display()
            ));
            continue;
        }
        let file = in_repository(path);
        wanted.as_ref().map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text))?;
        eprintln!("refreshed {}", path.display());
    }
    for page in pages()? {
        faults.extend(links::broken_in(&page)?);
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// In the order that their commands run: a directory's `README.md` comes first.
fn pages() -> Result<Vec<PathBuf>> {
    let mut pages = [vec!["README.md".into()], files_in("docs", "md")?].concat();
    pages.sort_by_key(|page: &PathBuf| (page.parent().map(PathBuf::from), !page.ends_with("README.md")));
    Ok(pages)
}

fn wanted_files() -> Result<Files> {
    let mut files: Files = files_in(GOLDEN_PLANS, "plan")?.into_iter().map(|plan| (plan, None)).collect();
    for directory in pages()?.chunk_by(|a, b| a.parent() == b.parent()) {
        let reader = blocks::Reader::of(directory[0].parent().unwrap_or(Path::new("")))?;
        for page in directory {
            let text =
                reader.refresh(&read(page)?).map_err(|error| format!("{}: {error}", page.display()))?;
            files.insert(page.clone(), Some(text));
        }
    }
    let examples = Example::of_every_rule()?;
    for Example { rule, snapshot, .. } in &examples {
        let name = format!("{}.{}.plan", rule.name, rule.phase.name());
        files.insert(Path::new(GOLDEN_PLANS).join(name), snapshot.clone());
    }
    files.insert("docs/rules.md".into(), Some(rules::page(&examples)?));
    files.insert("docs/functions.md".into(), Some(functions::page()?));
    files.insert("docs/images/performance.svg".into(), Some(chart::of(&read("docs/performance.md")?)));
    Ok(files)
}

fn change(path: &Path, kept: &str, wanted: &str) -> String {
    if path.starts_with(GOLDEN_PLANS) {
        return describe_change(kept, wanted, false);
    }
    let same = kept.lines().zip(wanted.lines()).take_while(|(kept, wanted)| kept == wanted).count();
    let [kept, wanted] = [kept, wanted].map(|text| text.lines().nth(same).unwrap_or_default());
    format!("The first change is on line {}:\n- {kept}\n+ {wanted}\n", same + 1)
}
