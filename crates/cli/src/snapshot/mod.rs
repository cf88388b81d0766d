//! `catalyst snapshot`: keeps a `NAME.plan` beside each `NAME.sql` of a directory, and tells when one is out of date.

mod directory;

use std::fs;
use std::path::{Path, PathBuf};

use catalyst_inspect::describe_change;
use catalyst_session::Session;
use directory::{Directory, plan_file, read_plan};

use crate::failure::Failure;
use crate::output::Output;
use crate::script::Script;
use crate::setup::Settings;

/// The options of `catalyst snapshot`.
#[derive(clap::Args)]
pub struct Options {
    action: Action,
    /// Holds the queries, each in a NAME.sql, and the DDL and settings that they share in schema.sql
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Writes each NAME.plan that is missing or out of date, and deletes those with no query
    Update,
    /// Fails if update would change anything, and says what
    Check,
}

/// How a `.plan` file is out of date.
enum Difference {
    Missing(String),
    Changed { kept: String, planned: String },
    Orphaned,
}

/// Goes through every query, even after one has failed.
pub fn run(options: &Options) -> Result<(), Failure> {
    let directory = Directory::read(&options.directory)?;
    let shared = Session::in_directory(&options.directory, options.settings.conf()?)?.for_snapshots()?;
    if let Some(schema) = &directory.schema {
        Script::read(schema)?.run(&shared)?;
    }

    // Each query has a session of its own, so that it cannot change the plan of the next.
    let of_queries =
        directory.queries.iter().map(|query| (plan_file(query), compare(query, &shared.draft())));
    let orphans = directory
        .orphans
        .iter()
        .map(|plan| (plan.clone(), read_plan(plan).map(|_| Some(Difference::Orphaned))));
    let (mut differences, mut failures) = (0, 0);
    for (path, difference) in of_queries.chain(orphans) {
        let Some(difference) = difference.transpose() else { continue };
        match difference.and_then(|difference| act(&path, &difference, options)) {
            Ok(()) => differences += 1,
            Err(failure) => {
                failure.report();
                failures += 1;
            }
        }
    }

    let (queries, name) = (directory.queries.len(), options.directory.display());
    match (options.action, differences, failures) {
        (_, _, 1..) => Err(Failure(format!("{failures} of the files in {name} failed, as shown above."))),
        (_, 0, _) => options.output.print(&format!("Plans up to date: {queries}.\n")),
        (Action::Update, ..) => Ok(()),
        (Action::Check, ..) => Err(Failure(format!(
            "Snapshots out of date: {differences}. To accept the changes, run: catalyst snapshot update {name}"
        ))),
    }
}

fn compare(query: &Path, session: &Session) -> Result<Option<Difference>, Failure> {
    let planned = Script::read(query)?.plan(session, |sql| session.snapshot(sql))?.join("\n");
    Ok(match read_plan(&plan_file(query))? {
        None => Some(Difference::Missing(planned)),
        // Git may have changed the line ends of a file that it checked out.
        Some(kept) if kept.lines().eq(planned.lines()) => None,
        Some(kept) => Some(Difference::Changed { kept, planned }),
    })
}

fn act(path: &Path, difference: &Difference, options: &Options) -> Result<(), Failure> {
    use Difference::*;
    if options.action == Action::Update {
        let done = match difference {
            Missing(planned) | Changed { planned, .. } => fs::write(path, planned),
            Orphaned => fs::remove_file(path),
        };
        done.map_err(Failure::writing(path))?;
    }
    let name = path.display();
    options.output.print(&match (options.action, difference) {
        (Action::Update, Missing(_)) => format!("created {name}\n"),
        (Action::Update, Changed { .. }) => format!("updated {name}\n"),
        (Action::Update, Orphaned) => format!("deleted {name}\n"),
        (Action::Check, Missing(_)) => format!("missing {name}\n"),
        (Action::Check, Orphaned) => format!("orphaned {name}: no query has that name\n"),
        (Action::Check, Changed { kept, planned }) => {
            format!("changed {name}\n{}\n", describe_change(kept, planned, options.output.is_coloured()))
        }
    })
}
