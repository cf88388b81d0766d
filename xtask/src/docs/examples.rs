//! Plans the example in each rule's comment, and insists that it fires the rule.

use catalyst_inspect::{RULES, RuleDoc};
use catalyst_session::types::ambient::Scope;
use catalyst_session::types::settings::SNAPSHOT_PHASES;
use catalyst_session::types::{Error, SqlConf};
use catalyst_session::{PlanPhase, Session, split_statements};

use crate::{Result, read};

/// The tables that every example can use.
pub const SCHEMA: &str = "docs/examples/schema.sql";

/// Rules that another rule calls, with that rule. A trace has only the caller's name.
const CALLERS: [(&str, &str); 6] = [
    ("ComputeCurrentTime", "FinishAnalysis"),
    ("InsertMapSortInGroupingExpressions", "FinishAnalysis"),
    ("PullOutGroupingExpressions", "FinishAnalysis"),
    ("SpecialDatetimeValues", "FinishAnalysis"),
    ("PushPredicateThroughJoin", "PushDownPredicates"),
    ("PushPredicateThroughNonJoin", "PushDownPredicates"),
];

/// Defaults that come from the machine, or that would cut a plan short.
const SETTINGS: [(&str, &str); 3] = [
    ("spark.sql.session.timeZone", "UTC"),
    ("spark.sql.leafNodeDefaultParallelism", "4"),
    ("spark.sql.maxMetadataStringLength", "1000000"),
];

/// What a rule does to its example.
pub struct Example {
    pub rule: &'static RuleDoc,
    pub caller: Option<&'static str>,
    pub effect: Effect,
    /// The plan at the end of the rule's phase, if the example gets that far.
    pub snapshot: Option<String>,
}

pub enum Effect {
    /// The first change that it makes.
    Rewrite { batch: &'static str, before: String, after: String },
    /// A rule named `Check...` changes no plan. It only refuses some.
    Refusal(Error),
}

impl Example {
    pub fn of_every_rule() -> Result<Vec<Example>> {
        let (schema, mut examples, mut faults) = (read(SCHEMA)?, Vec::new(), Vec::new());
        for rule in RULES {
            match Example::of(rule, &schema) {
                Ok(example) => examples.push(example),
                Err(error) => faults.push(format!("{}: {error}", rule.path)),
            }
        }
        if faults.is_empty() { Ok(examples) } else { Err(faults.join("\n").into()) }
    }

    /// An example's last statement is planned. Those before it are run.
    fn of(rule: &'static RuleDoc, schema: &str) -> Result<Example> {
        let statements = split_statements(rule.example().unwrap_or_default());
        let (last, earlier) = statements.split_last().ok_or("its comment has no example in SQL")?;
        let scratch = tempfile::tempdir()?;
        let directory = scratch.path().canonicalize()?;
        let mut conf = SqlConf::default();
        SETTINGS.iter().try_for_each(|(key, value)| conf.set(key, value))?;
        // What the optimizer gains may show only in a scan's columns and filters.
        let phases =
            if rule.phase == PlanPhase::Optimized { "optimized,physical" } else { rule.phase.name() };
        conf.set(SNAPSHOT_PHASES.key, phases)?;
        let session = Session::in_directory(&directory, conf)?;
        for statement in split_statements(schema).iter().chain(earlier) {
            session.sql(statement.text)?;
        }

        let caller = CALLERS.iter().find(|(called, _)| *called == rule.name).map(|(_, caller)| *caller);
        let snapshot = match session.snapshot(last.text) {
            Err(error) if rule.name.starts_with("Check") => {
                return Ok(Example { rule, caller, effect: Effect::Refusal(error), snapshot: None });
            }
            snapshot => Some(snapshot?),
        };
        let effect =
            Scope::frozen(vec![(directory, ".")]).run(|| rewrite(&session, last.text, rule, caller))?;
        Ok(Example { rule, caller, effect, snapshot })
    }
}

fn rewrite(session: &Session, sql: &str, rule: &RuleDoc, caller: Option<&str>) -> Result<Effect> {
    let execution = session.plan(sql)?;
    let mut steps = execution.steps_up_to(rule.phase)?.into_iter().filter(|step| step.phase == rule.phase);
    let missed = || format!("its example does not fire {}", rule.name);
    let step = steps.find(|step| step.firing.rule == caller.unwrap_or(rule.name)).ok_or_else(missed)?;
    let firing = step.firing.map(|plan| plan.outline(execution.conf()).to_string());
    // `FinishAnalysis` drops an alias from nearly any plan, so the sign of a rule that it calls is a new operator.
    let is_new = |line: &str| !firing.before.contains(line.trim_start_matches([' ', ':', '+', '-']));
    if caller.is_some() && !firing.after.lines().any(is_new) {
        return Err(missed().into());
    }
    Ok(Effect::Rewrite { batch: firing.batch, before: firing.before, after: firing.after })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_that_does_not_fire_its_rule_is_a_fault() {
        for name in ["RewriteExceptAll", "ComputeCurrentTime"] {
            let comment = "```sql\nSELECT a FROM t\n```";
            let rule = Box::leak(Box::new(RuleDoc { name, phase: PlanPhase::Optimized, path: "", comment }));
            let fault = Example::of(rule, &read(SCHEMA).unwrap()).err().unwrap();
            assert_eq!(fault.to_string(), format!("its example does not fire {name}"));
        }
    }
}
