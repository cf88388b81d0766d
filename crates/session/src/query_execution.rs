//! The life of one statement: parsed, analyzed, optimized, physical, and run.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use catalyst_analyzer::{Analyzer, Environment};
use catalyst_execution::{CommandContext, run_command, run_query};
use catalyst_logical::{Command, Plan};
use catalyst_planner::SparkPlan;
use catalyst_tree::Trace;
use catalyst_types::{Batch, Result, Row, SqlConf};

use crate::Session;

/// A statement's four plans, and the rules that led from each to the next.
///
/// It is analyzed when it is made, so that mistakes show at once. The later plans are made on first use, under
/// the settings of the moment that it was made.
pub struct QueryExecution {
    pub(crate) session: Session,
    pub(crate) conf: SqlConf,
    parsed: Plan,
    pub(crate) analyzed: Traced<Plan>,
    optimized: OnceLock<Result<Traced<Plan>>>,
    physical: OnceLock<Result<Traced<SparkPlan>>>,
}

/// A plan, and the changes that made it.
pub(crate) struct Traced<T> {
    pub plan: T,
    pub trace: Trace<T>,
}

impl<T> Traced<T> {
    fn run(phase: impl FnOnce(&mut Trace<T>) -> Result<T>) -> Result<Traced<T>> {
        let mut trace = Trace::default();
        Ok(Traced { plan: phase(&mut trace)?, trace })
    }
}

impl QueryExecution {
    pub(crate) fn new(session: &Session, parsed: Plan) -> Result<QueryExecution> {
        QueryExecution::under(session, session.conf(), parsed)
    }

    pub(crate) fn under(session: &Session, conf: SqlConf, parsed: Plan) -> Result<QueryExecution> {
        let analyzer =
            Analyzer::new(session.workspace.catalog.clone(), Arc::new(session.clone()), conf.clone());
        let analyzed = Traced::run(|trace| analyzer.analyze(&parsed, trace))?;
        Ok(QueryExecution {
            session: session.clone(),
            conf,
            parsed,
            analyzed,
            optimized: OnceLock::new(),
            physical: OnceLock::new(),
        })
    }

    /// The plan as it was written, full of unresolved names.
    pub fn parsed(&self) -> &Plan {
        &self.parsed
    }

    /// The plan with every name resolved and every type checked.
    pub fn analyzed(&self) -> &Plan {
        &self.analyzed.plan
    }

    /// A cheaper plan that gives the same rows.
    pub fn optimized(&self) -> Result<&Plan> {
        Ok(&self.optimization()?.plan)
    }

    /// The operators that will run.
    pub fn physical(&self) -> Result<&SparkPlan> {
        Ok(&self.planning()?.plan)
    }

    pub(crate) fn optimization(&self) -> Result<&Traced<Plan>> {
        let run = || Traced::run(|trace| self.session.optimize(self.analyzed(), &self.conf, trace));
        self.optimized.get_or_init(run).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn planning(&self) -> Result<&Traced<SparkPlan>> {
        let run = || Traced::run(|trace| catalyst_planner::plan(self.optimized()?, &self.conf, trace));
        self.physical.get_or_init(run).as_ref().map_err(Clone::clone)
    }

    /// Runs a query, and hands over its rows in order.
    pub(crate) fn run_query(&self, consume: &mut dyn FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()> {
        run_query(self.physical()?, &self.conf, &|query| self.plan_query(query), consume)
    }

    /// Analyzes a query that a command has written itself.
    fn analyze_query(&self, text: &str) -> Result<Plan> {
        let parsed = self.session.parse_view(text, &self.conf)?;
        Ok(QueryExecution::under(&self.session, self.conf.clone(), parsed)?.analyzed.plan)
    }

    /// Plans a query that comes up while this statement runs.
    fn plan_query(&self, query: &Plan) -> Result<SparkPlan> {
        let optimized = self.session.optimize(query, &self.conf, &mut Trace::default())?;
        catalyst_planner::plan(&optimized, &self.conf, &mut Trace::default())
    }

    /// Runs a command, and gives the rows that it answers with.
    pub(crate) fn run_command(&self) -> Result<Vec<Row>> {
        let cx = CommandContext {
            workspace: &self.session.workspace,
            conf: &self.conf,
            analyzed: self.analyzed(),
            analyze_query: &|text| self.analyze_query(text),
            plan_query: &|query| self.plan_query(query),
        };
        run_command(self.physical()?, &cx)
    }

    /// The settings that it is planned under.
    pub fn conf(&self) -> &SqlConf {
        &self.conf
    }

    /// The query inside a command that plans it only as it runs, as `CREATE TABLE ... AS` does.
    pub fn inner_query(&self) -> Result<Option<QueryExecution>> {
        let plans_late = |command: &&Command| {
            matches!(command, Command::CreateTable(_) | Command::InsertIntoDataSourceDir(_))
        };
        let query = self.analyzed().as_command().filter(plans_late).and_then(Command::query);
        query.map(|query| QueryExecution::under(&self.session, self.conf.clone(), query.clone())).transpose()
    }
}
