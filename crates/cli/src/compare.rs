//! `catalyst plan --compare`: how our plans differ from those of a real Spark. Nothing is run or stored on either side.

use std::cell::Cell;
use std::collections::HashMap;

use catalyst_connect::Client;
use catalyst_inspect::describe_change;
use catalyst_session::logical::Command;
use catalyst_session::logical::command::{CreateTempViewUsing, CreateView, ViewType};
use catalyst_session::types::settings::{
    ANSI_ENABLED, AUTO_BROADCAST_JOIN_THRESHOLD, SHUFFLE_PARTITIONS, WAREHOUSE_DIR,
};
use catalyst_session::types::{Error, Result, SqlConf};
use catalyst_session::{ExplainMode, Job, PlanPhase, Session, substitute_variables};
use regex::{Captures, Regex};

use crate::failure::Failure;
use crate::output::{self, Output};
use crate::remote;
use crate::script::Script;

/// What says nothing about a plan: the numbers of its exchanges, where its files are, and Java's hash codes.
const NOISE: &str = r"(plan_id=)\d+|(\[id=#)\d+|(Location: )\w+\(\d+ paths\)\[[^\]]*\]|(org\.apache\.spark\.)[\w.$/]+@[0-9a-f]+";
/// An id, after the name of its column if it has one, and the mark of its kind.
const ID: &str = r"(\w*?)(#|CTERelation(?:Def|Ref) |UnionLoop(?:Ref)? |_common_expr_)(\d+)";

pub struct Comparison {
    spark: Client,
    draft: Session,
}

impl Comparison {
    /// Both sides plan under the settings of a snapshot.
    pub fn start(url: &str, session: &Session) -> Result<Comparison> {
        let spark = Client::connect(url, remote::token()?)?;
        let draft = session.for_snapshots()?;
        let conf = draft.conf();
        let shapes_plans = |key: &&str| {
            SqlConf::takes_effect(key) && key.starts_with("spark.sql.") && *key != WAREHOUSE_DIR.key
        };
        let usual = [ANSI_ENABLED.key, AUTO_BROADCAST_JOIN_THRESHOLD.key, SHUFFLE_PARTITIONS.key];
        for key in conf.changed().map(|(key, _)| key).filter(shapes_plans).chain(usual) {
            spark.set(key, &conf.text(key).unwrap_or_default())?;
        }
        spark.set("spark.sql.adaptive.enabled", "false").map(|()| Comparison { spark, draft })
    }

    /// Goes through a script's declarations.
    pub fn declare(&self, script: &Script) -> Result<(), Failure> {
        script.run_with(&self.draft, |sql| self.take_declaration(sql).map(drop))
    }

    /// Says whether it is one. Spark is told only of those that end with its session, so it must have the tables already.
    fn take_declaration(&self, sql: &str) -> Result<bool> {
        let parsed = Session::parse(sql, &self.draft.conf())?;
        let Some(command) = parsed.as_command().filter(|command| command.can_be_drafted()) else {
            return Ok(false);
        };
        if let Command::Set { .. }
        | Command::Reset { .. }
        | Command::Use { .. }
        | Command::Variables(_)
        | Command::CreateView(CreateView { view_type: ViewType::LocalTempView, .. })
        | Command::CreateTempViewUsing(CreateTempViewUsing {
            view_type: ViewType::LocalTempView, ..
        }) = command
        {
            self.spark.sql(&substitute_variables(sql, &self.draft.conf())?, &Job::default())?;
        }
        self.draft.sql(sql).map(|_| true)
    }

    /// Prints a verdict on each of `phases` of each statement that reads or writes rows.
    pub fn report(&self, script: &Script, phases: &[PlanPhase], output: &Output) -> Result<(), Failure> {
        if phases.contains(&PlanPhase::Pipelines) {
            return Err(Failure("Spark has no pipelines to compare.".into()));
        }
        let (compared, different) = (Cell::new(0), Cell::new(0));
        script.run_with(&self.draft, |sql| {
            if self.take_declaration(sql)? {
                return Ok(());
            }
            let ours = self.draft.plan(sql)?.explain(ExplainMode::Extended)?;
            let theirs = self.explained_by_spark(sql)?;
            let mut text = format!("{}{sql};\n\n", if compared.get() > 0 { "\n" } else { "" });
            for phase in phases {
                let [ours, theirs] = [&ours, &theirs].map(|plans| comparable(section(plans, *phase), sql));
                compared.update(|count| count + 1);
                if ours == theirs {
                    text += &format!("== {} == the same\n", phase.title());
                } else {
                    different.update(|count| count + 1);
                    let change = describe_change(&theirs, &ours, output.is_coloured());
                    text += &format!("== {} == from Spark's (-) to ours (+)\n{change}", phase.title());
                }
            }
            output::write(text.as_bytes()).map(drop)
        })?;
        match (compared.get(), different.get()) {
            (0, _) => Err(Failure("There is no query to compare.".into())),
            (_, 0) => Ok(()),
            (compared, different) => {
                Err(Failure(format!("Plans that differ from Spark's: {different} of {compared}.")))
            }
        }
    }

    fn explained_by_spark(&self, sql: &str) -> Result<String> {
        let explain = format!("EXPLAIN EXTENDED {}", substitute_variables(sql, &self.draft.conf())?);
        let job = Job::default();
        let rows = self
            .spark
            .sql(&explain, &job)
            .and_then(|rows| remote::collect(&rows, &job, usize::MAX))
            .map_err(Error::without_span)?;
        let text = Vec::from_iter(rows.iter().filter_map(|row| row.first()?.as_str())).join("\n");
        // Where Spark cannot plan a statement, its error is the answer.
        if !text.contains(PlanPhase::Physical.title()) || text.contains("\norg.apache.spark.sql.") {
            let cause = text
                .lines()
                .find(|line| line.contains("Exception") || line.starts_with('['))
                .unwrap_or(&text);
            return Err(Error::new("REMOTE_ERROR", format!("Spark cannot plan this: {cause}")));
        }
        Ok(text)
    }
}

/// One plan of those that `EXPLAIN EXTENDED` gives.
fn section(plans: &str, phase: PlanPhase) -> &str {
    let (_, rest) = plans.split_once(&format!("== {} ==\n", phase.title())).unwrap_or_default();
    rest.split("\n== ").next().unwrap_or_default()
}

/// A plan with no noise, and with its ids counted from 1. What looks like an id in `sql`, such as `'Brand#12'`, is none.
fn comparable(plan: &str, sql: &str) -> String {
    let [noise, id] = [NOISE, ID].map(|pattern| Regex::new(pattern).expect("the pattern is valid"));
    let mut numbers = HashMap::new();
    let plan = noise.replace_all(plan, "$1$2$3$4...");
    let plan = id.replace_all(&plan, |found: &Captures| {
        if !found[1].is_empty() && sql.contains(&found[0]) {
            return found[0].to_string();
        }
        let of_kind: &mut HashMap<_, _> = numbers.entry(found[2].chars().next()).or_default();
        let next = of_kind.len() + 1;
        format!("{}{}{}", &found[1], &found[2], of_kind.entry(found[3].to_string()).or_insert(next))
    });
    Vec::from_iter(plan.lines().map(str::trim_end).filter(|line| !line.is_empty())).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_renumbered_and_literals_are_not() {
        let plan = "Filter (a#70 = Brand#12) \n+- Exchange hashpartitioning(b#9L, a#70), [plan_id=33]\n\n";
        assert_eq!(
            comparable(plan, "... WHERE a = 'Brand#12'"),
            "Filter (a#1 = Brand#12)\n+- Exchange hashpartitioning(b#2L, a#1), [plan_id=...]"
        );
    }
}
