//! `catalyst plan`: shows the plans of statements, in a session that can write nothing.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use catalyst_inspect::{Dump, RULES};
use catalyst_session::{PlanPhase, Session};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::compare::Comparison;
use crate::failure::Failure;
use crate::output::Output;
use crate::script::Script;
use crate::setup::{Settings, Sources};

/// The options of `catalyst plan`.
#[derive(clap::Args)]
#[command(after_help = "With neither -e nor -f, statements are read from standard input.\n\
    The warehouse's tables are seen. CREATE, DROP, USE and SET take effect in memory, and are shown only if they come last.")]
pub struct Options {
    #[command(flatten)]
    sources: Sources,
    /// Show only these plans, and the steps towards them [default: the first four, or all with --steps]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = phase_parser())]
    phase: Vec<PlanPhase>,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show each rule that changed the plan, with a diff
    #[arg(long)]
    steps: bool,
    /// Show only the steps of this rule
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    rule: Vec<String>,
    /// Write a page for stepping through the rules, and print nothing
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    html: Option<PathBuf>,
    /// Show how the plans differ from those of the Apache Spark at this address, and fail if they do
    #[arg(long, value_name = "sc://HOST:PORT", conflicts_with_all = ["format", "steps", "rule", "html"])]
    compare: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Dot,
}

fn phase_parser() -> impl TypedValueParser<Value = PlanPhase> {
    PossibleValuesParser::new(PlanPhase::ALL.map(PlanPhase::name))
        .try_map(|name| PlanPhase::named(&name).ok_or("no such phase"))
}

/// Plans the statements, and stops at the first that cannot be.
pub fn run(options: &Options) -> Result<(), Failure> {
    options.rule.iter().try_for_each(|name| require_rule(name))?;
    let session = Session::new(options.settings.conf()?)?.draft();
    let comparison = options.compare.as_deref().map(|url| Comparison::start(url, &session)).transpose()?;
    options.sources.prepare(|script| match &comparison {
        Some(comparison) => comparison.declare(script),
        None => script.run(&session),
    })?;
    let script = match options.sources.script()? {
        Some(script) => script,
        None if io::stdin().is_terminal() => {
            return Err(Failure("Give a statement with -e, or a file with -f.".into()));
        }
        None => Script::from_standard_input()?,
    };

    let with_steps = options.steps || options.html.is_some() || !options.rule.is_empty();
    let is_wanted = |phase: &PlanPhase| match options.phase.is_empty() {
        true => with_steps || *phase != PlanPhase::Pipelines,
        false => options.phase.contains(phase),
    };
    let phases: Vec<_> = PlanPhase::ALL.into_iter().filter(is_wanted).collect();
    if let Some(comparison) = comparison {
        return comparison.report(&script, &phases, &options.output);
    }
    let dumps = script.plan(&session, |sql| Dump::of(&session, sql, &phases, with_steps))?;
    let mut dumps: Vec<_> = dumps.into_iter().flatten().collect();
    if !options.rule.is_empty() {
        keep_chosen_rules(&mut dumps, options);
    }

    match (&options.html, options.format) {
        (Some(path), _) => {
            std::fs::write(path, catalyst_inspect::page(&dumps)).map_err(Failure::writing(path))
        }
        (None, Format::Text) => {
            options.output.print(&catalyst_inspect::text(&dumps, options.output.is_coloured()))
        }
        (None, Format::Json) => options.output.print(&catalyst_inspect::json(&dumps)),
        (None, Format::Dot) => options.output.print(&catalyst_inspect::dot(&dumps)),
    }
}

fn require_rule(name: &str) -> Result<(), Failure> {
    if RULES.iter().any(|rule| rule.name.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let distance = |rule: &&str| strsim::levenshtein(&rule.to_lowercase(), &name.to_lowercase());
    let nearest = RULES.iter().map(|rule| rule.name).min_by_key(distance).unwrap_or_default();
    Err(Failure(format!("There is no rule {name}. Did you mean {nearest}?")))
}

fn keep_chosen_rules(dumps: &mut [Dump], options: &Options) {
    for dump in dumps.iter_mut() {
        dump.steps.retain(|step| options.rule.iter().any(|name| name.eq_ignore_ascii_case(step.rule)));
        if options.phase.is_empty() && options.html.is_none() {
            dump.plans.clear();
        }
    }
    if dumps.iter().all(|dump| dump.steps.is_empty()) {
        let _ = writeln!(io::stderr(), "note: {} did not change the plan.", options.rule.join(" and "));
    }
}
