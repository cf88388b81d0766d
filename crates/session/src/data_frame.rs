//! A query as a value, to be built on, explained or run.

use std::ops::ControlFlow;
use std::sync::Arc;

use catalyst_catalog::TempView;
use catalyst_logical::Plan;
use catalyst_logical::command::ExplainMode;
use catalyst_types::{Batch, Dialect, Result, Row, Schema};

use crate::{Fingerprint, QueryExecution, session_commands, show};

/// The rows of a query, which are computed each time that they are asked for, or those that a command answered
/// with. Cloning one is cheap.
///
/// Each method that builds on it analyzes the new query at once, so that is where a mistake is reported.
#[derive(Clone)]
pub struct DataFrame {
    execution: Arc<QueryExecution>,
    /// A command runs only once, so its answer is kept.
    answer: Option<Vec<Row>>,
}

impl DataFrame {
    pub(crate) fn new(execution: QueryExecution) -> Result<DataFrame> {
        let answer = execution
            .analyzed()
            .as_command()
            .map(|command| session_commands::run(command, &execution))
            .transpose()?;
        Ok(DataFrame { execution: Arc::new(execution), answer })
    }

    /// The plan that other queries build on.
    pub fn rows(&self) -> Plan {
        let analyzed = self.execution.analyzed();
        self.answer
            .as_ref()
            .map_or_else(|| analyzed.clone(), |answer| Plan::local(analyzed.output(), answer.clone()))
    }

    pub(crate) fn derive(&self, plan: impl Into<Plan>) -> Result<DataFrame> {
        self.execution.session.data_frame(plan.into())
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.execution.conf.dialect()
    }

    /// The names and types of the columns.
    pub fn schema(&self) -> Schema {
        self.execution.analyzed().schema()
    }

    /// The four plans. For a command, they are the command's own, even after it has run.
    pub fn query_execution(&self) -> &QueryExecution {
        &self.execution
    }

    /// Equal for two queries that are sure to give the same rows. `None` if even this one need not do so twice.
    pub fn fingerprint(&self) -> Result<Option<Fingerprint>> {
        self.execution.optimized().map(Fingerprint::of)
    }

    /// Lets SQL in this session refer to these rows as `name`.
    pub fn create_or_replace_temp_view(&self, name: &str) -> Result<()> {
        let view = TempView::Plan(self.rows(), Default::default());
        self.execution.session.workspace.catalog.create_temp_view(vec![name.into()], view, true)
    }

    /// Runs the query and hands over its rows in order, as Arrow columns, until `consume` breaks or fails.
    pub fn for_each_batch(&self, mut consume: impl FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()> {
        match &self.answer {
            Some(answer) => {
                consume(Batch::from_rows(answer, self.schema().iter().map(|field| &field.data_type)))
                    .map(drop)
            }
            None => self.execution.run_query(&mut consume),
        }
    }

    /// Runs the query and gives all of its rows.
    pub fn collect(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.for_each_batch(|batch| {
            rows.extend(batch.to_rows());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(rows)
    }

    /// Runs the query and counts its rows.
    pub fn count(&self) -> Result<u64> {
        let rows = self.aggregate(&[], &["count(*)"])?.collect()?;
        Ok(rows[0][0].as_integer().map_or(0, i64::unsigned_abs))
    }

    /// Prints the first 20 rows as a table, with cells cut to 20 characters.
    pub fn show(&self) -> Result<()> {
        self.show_string(20, 20).map(|table| print!("{table}"))
    }

    /// The first `rows` rows as a table. Cells are cut to `truncate` characters, unless that is zero.
    pub fn show_string(&self, rows: usize, truncate: usize) -> Result<String> {
        Ok(show::table(&self.schema(), &self.head(rows)?, rows, truncate, self.dialect()))
    }

    /// Like [`show_string`](Self::show_string), with a line for each cell.
    pub fn show_vertically(&self, rows: usize, truncate: usize) -> Result<String> {
        Ok(show::records(&self.schema(), &self.head(rows)?, rows, truncate, self.dialect()))
    }

    /// One more row than is shown tells whether there are any that are not.
    fn head(&self, shown: usize) -> Result<Vec<Row>> {
        self.limit(shown.saturating_add(1).try_into().unwrap_or(i32::MAX))?.collect()
    }

    /// Prints what `EXPLAIN` would.
    pub fn explain(&self, mode: ExplainMode) -> Result<()> {
        self.execution.explain(mode).map(|text| println!("{text}"))
    }
}
