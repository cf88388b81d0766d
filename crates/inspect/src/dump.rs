//! Everything that is shown about one statement, already printed. Each format is made from this.

use catalyst_session::tree::Outline;
use catalyst_session::types::Result;
use catalyst_session::types::ambient::Scope;
use catalyst_session::types::settings::without_secrets;
use catalyst_session::{PlanPhase, QueryExecution, Session};

use crate::RuleDoc;
use crate::columns::Glossary;

/// The plans of a statement, and the steps that led to them. Its ids count from 1.
pub struct Dump {
    /// The statement as it was written, but for its secrets.
    pub sql: String,
    /// Whether these are the plans of the query inside the statement, which is planned only as the statement runs.
    pub is_inner_query: bool,
    /// The plan of each phase that was asked for.
    pub plans: Vec<(PlanPhase, Vec<Operator>)>,
    /// The changes made on the way to those phases, if they were asked for.
    pub steps: Vec<RuleStep>,
    pub(crate) glossary: Glossary,
}

/// One line of a plan. A plan is a list of these, with each operator before its inputs.
#[derive(Clone, PartialEq)]
pub struct Operator {
    /// The branches that are drawn before it.
    pub margin: String,
    /// Its name and arguments.
    pub text: String,
    /// The position of the operator that it hangs from.
    pub parent: Option<usize>,
    /// Whether its parent holds it, as a subquery, rather than reading from it.
    pub is_inner: bool,
}

/// One change that a rule made.
pub struct RuleStep {
    /// Its place among all the statement's steps, from 1.
    pub number: usize,
    /// The plan that was being made.
    pub phase: PlanPhase,
    /// The batch that the rule ran in.
    pub batch: &'static str,
    /// The rule's name.
    pub rule: &'static str,
    /// The plan that the rule was given.
    pub before: Vec<Operator>,
    /// The plan that it gave back.
    pub after: Vec<Operator>,
}

impl Dump {
    /// Plans a statement as far as the last of `phases`, and runs nothing. It gives a second dump if the statement
    /// holds a query that is planned apart from it.
    pub fn of(session: &Session, sql: &str, phases: &[PlanPhase], with_steps: bool) -> Result<Vec<Dump>> {
        let empty = |is_inner_query| Dump {
            sql: without_secrets(sql),
            is_inner_query,
            plans: Vec::new(),
            steps: Vec::new(),
            glossary: Glossary::default(),
        };
        Scope::default().run(|| {
            // A statement that does not analyze can still be shown as it was parsed.
            if phases == [PlanPhase::Parsed] {
                let conf = session.conf();
                let plans = vec![(PlanPhase::Parsed, operators(&Session::parse(sql, &conf)?.outline(&conf)))];
                return Ok(vec![Dump { plans, ..empty(false) }]);
            }
            let statement = session.plan(sql)?;
            let query = statement.inner_query()?;
            let executions = [(&statement, false)].into_iter().chain(query.iter().map(|query| (query, true)));
            let dump = |(execution, is_inner_query)| {
                let mut dump = empty(is_inner_query);
                phases.iter().try_for_each(|phase| dump.add(execution, *phase, with_steps)).map(|()| dump)
            };
            executions.map(dump).collect()
        })
    }

    fn add(&mut self, execution: &QueryExecution, phase: PlanPhase, with_steps: bool) -> Result<()> {
        let steps = if with_steps { execution.steps_up_to(phase)? } else { Vec::new() };
        for (number, step) in (1..).zip(steps).filter(|(_, step)| step.phase == phase) {
            let firing = step.firing.map(|plan| operators(&plan.outline(execution.conf())));
            self.glossary.add(&step.firing.after, execution.conf());
            let batch = firing.batch;
            let rule = firing.rule;
            let before = firing.before;
            let after = firing.after;
            self.steps.push(RuleStep { number, phase, batch, rule, before, after });
        }
        self.plans.push((phase, operators(&execution.outline(phase)?)));
        Ok(())
    }
}

pub(crate) fn operators(outline: &Outline) -> Vec<Operator> {
    let mut operators = Vec::new();
    outline.for_each_line(|line| {
        let (margin, text) = (line.margin.into(), line.text.into());
        operators.push(Operator { margin, text, parent: line.parent, is_inner: line.is_inner });
    });
    operators
}

impl Operator {
    /// The number of the compiled stage that it is in.
    pub fn stage(&self) -> Option<usize> {
        self.text.strip_prefix("*(")?.split_once(") ")?.0.parse().ok()
    }

    /// Its text after the mark of its stage.
    pub(crate) fn without_stage(&self) -> &str {
        without_stage(&self.text)
    }

    /// Its kind, such as `Filter`.
    pub fn name(&self) -> &str {
        name_in(self.without_stage())
    }
}

pub(crate) fn without_stage(text: &str) -> &str {
    text.strip_prefix("*(").and_then(|rest| rest.split_once(") ")).map_or(text, |(_, rest)| rest)
}

/// The first word of an operator's text. A `'` or a `!` before it is a mark.
pub(crate) fn name_in(text: &str) -> &str {
    text.trim_start_matches(['\'', '!']).split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

impl RuleStep {
    /// What the rule says of itself. A rule from outside this project has no such text.
    pub fn doc(&self) -> Option<&'static RuleDoc> {
        RuleDoc::find(self.phase, self.rule)
    }
}
