//! Turns a lowered plan into morsels, running whatever must end before their first row can be made.
//!
//! A *pipeline* is a source and the streaming operators above it, up to the next breaker. So this recursion runs
//! the pipelines below the last breakers, and returns the top one, unstarted, for its caller to use up.

mod joins;
mod streaming;
mod subqueries;

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::Plan;
use catalyst_planner::SparkPlanKind::*;
use catalyst_planner::{Aggregate, RowRange, SparkPlan};
use catalyst_tree::{Trace, TreeNode, with_stack};
use catalyst_types::settings::LEAF_NODE_PARALLELISM;
use catalyst_types::{Batch, Error, Result, Row, SqlConf};
pub use subqueries::too_many_rows;

use self::streaming::through;
use crate::compile::Compiler;
use crate::lower::{Lowering, as_early_filter};
use crate::memory::{Memory, Spool};
use crate::operators::aggregate::{Recipe, aggregate, set_apart};
use crate::operators::join::{BuiltKeys, RuntimeFilter};
use crate::operators::select::RenameFields;
use crate::operators::sort::Sorter;
use crate::operators::{expand, filter, limit, partitioned, scan, top_n, values, window};
use crate::profile;
use crate::recursion::Recursion;
use crate::schedule::{Morsel, Order};

/// Optimizes and plans a query that is only known while another runs, such as a round of a recursion.
pub type PlanQuery<'a> = &'a dyn Fn(&Plan) -> Result<SparkPlan>;

/// The state of one query while it runs.
struct RunningQuery<'a> {
    conf: &'a SqlConf,
    plan_query: PlanQuery<'a>,
    compiler: Compiler,
    lowering: Lowering,
    memory: Memory,
    /// Whether a function such as `rand` can tell how the rows are partitioned.
    keeps_partitions: bool,
    /// The shared exchanges that have run, and their rows.
    shared: Vec<(SparkPlan, Spool)>,
    /// The filters of the joins above, which wait for the operators that they go on to be started.
    runtime_filters: Vec<Arc<RuntimeFilter>>,
    built_keys: BuiltKeys,
    /// The subqueries that have run, and their rows.
    subqueries: Vec<(SparkPlan, Vec<Row>)>,
}

/// The morsels of the last pipeline of `plan`. All the others have run.
pub fn last_pipeline(plan: &SparkPlan, conf: &SqlConf, plan_query: PlanQuery) -> Result<Vec<Morsel>> {
    let mut query = RunningQuery {
        conf,
        plan_query,
        compiler: Compiler::new(conf),
        lowering: Lowering::new(plan),
        memory: Memory::new(conf),
        keeps_partitions: plan.nodes().any(partitioned::sees_partitions),
        shared: Vec::new(),
        runtime_filters: Vec::new(),
        built_keys: BuiltKeys::default(),
        subqueries: Vec::new(),
    };
    query.lower_and_start(plan)
}

impl RunningQuery<'_> {
    /// The morsels of the last pipeline of the query, or of a part of it that runs apart.
    fn lower_and_start(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        let lowered = self.lowering.lower(plan, &mut Trace::default())?;
        let plan = self.without_subqueries(&lowered)?;
        self.start(&plan)
    }

    fn start(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        self.start_for(plan, Order::Kept)
    }

    /// Starts `plan` for a reader that may not mind the order of its rows, which saves an `Expand` some work.
    fn start_for(&mut self, plan: &SparkPlan, order: Order) -> Result<Vec<Morsel>> {
        if let Some(at) = self.runtime_filters.iter().position(|filter| filter.place.is_same(plan)) {
            let filter = self.runtime_filters.remove(at);
            return profile::operator(
                || format!("Runtime filter on {}", filter.column()),
                || {
                    profile::streams_input(0);
                    let mut morsels = self.start_for(plan, order)?;
                    morsels.iter_mut().for_each(|morsel| morsel.push_test(filter.clone()));
                    Ok(morsels)
                },
            );
        }
        let conf = self.conf;
        let label = || match as_early_filter(plan) {
            Some(_) => format!("Filtered {}: {}", plan.children()[0].describe(conf), plan.describe(conf)),
            None => plan.describe(conf),
        };
        with_stack(|| profile::operator(label, || self.start_operator(plan, order)))
    }

    fn start_operator(&mut self, plan: &SparkPlan, wanted: Order) -> Result<Vec<Morsel>> {
        let compiler = self.compiler;
        match plan.kind() {
            OneRowRelation => Ok(values::rows(&[Vec::new()], &[])),
            LocalTableScan { output, rows } if self.keeps_partitions => {
                values::rows_in_slices(rows, output, self.conf.get(&LEAF_NODE_PARALLELISM))
            }
            LocalTableScan { output, rows } => Ok(values::rows(rows, output)),
            Range { range, slices } if self.keeps_partitions => values::range_in_slices(range, *slices),
            Range { range, .. } => Ok(values::range(range)),
            FileScan(files) => scan::files(files, self.conf),
            HiveTableScan(table) => scan::hive_table(table, self.conf),
            ReusedExchange { exchange, .. } => self.shared(exchange),
            UnionLoop { id, anchor, step, output, limit, max_level } => {
                let recursion = Recursion { id: *id, anchor, step, limit: *limit, max_level: *max_level };
                let rows = profile::opaque(|| recursion.run(self.conf, self.plan_query))?;
                profile::holds(|| rows.iter().map(Batch::bytes).sum());
                Ok(through(Morsel::of_batches(&rows), Arc::new(RenameFields(output.clone()))))
            }

            Project { child, .. } | Generate { child, .. } => self.start_and_stream(child, plan),
            Filter { condition, child } => match as_early_filter(plan) {
                Some((groups, condition)) => self.aggregate(groups, Some(condition)),
                None if partitioned::is_nondeterministic(plan) => self.start_and_stream(child, plan),
                None => self.filter(condition, child),
            },
            Expand { projections, output, child } => {
                let projections = projections.iter().map(|list| compiler.list(list, child.output()));
                let expand = expand::Expand {
                    projections: projections.collect::<Result<_>>()?,
                    output: output.clone(),
                    keeps_order: wanted != Order::Any,
                };
                profile::streams_input(0);
                Ok(through(self.start(child)?, Arc::new(expand)))
            }
            Union(children) => Ok(self.union(children, plan.output())?.into_iter().flatten().collect()),
            Join(both) => self.join(both),

            Aggregate(groups) => self.aggregate(groups, None),
            Window(catalyst_planner::Window { list, partition, order, child }) => {
                window::Window::new(list, partition, order, child.output(), compiler)?
                    .run(self.start(child)?, &self.memory.store())
            }
            Sort { order, child, .. } => Sorter::new(&[], order, child.output(), compiler)?
                .sort(self.start(child)?, &self.memory.store()),
            TakeOrderedAndProject { rows, order, child, .. } => {
                let best = top_n::top_n(
                    self.start(child)?,
                    child.output(),
                    order,
                    *rows,
                    compiler,
                    &self.memory.store(),
                )?;
                self.stream(best, plan)
            }
            LocalLimit { limit, child } => limit::limit(
                self.start(child)?,
                child.output(),
                RowRange { limit: Some(*limit), offset: 0 },
                &self.memory.store(),
            ),
            GlobalLimit { rows, child } | CollectLimit { rows, child } => {
                limit::limit(self.start(child)?, child.output(), *rows, &self.memory.store())
            }

            Exchange { .. }
            | BroadcastExchange { .. }
            | Coalesce { .. }
            | WindowGroupLimit(_)
            | Sample { .. }
            | Subquery { .. }
            | ReusedSubquery(_)
            | ColumnarToRow(_)
            | WholeStageCodegen { .. }
            | InputAdapter(_) => {
                Err(Error::internal(format!("Lowering left `{}` in the plan.", plan.describe(self.conf))))
            }
            DataWritingCommand { .. } | ExecutedCommand(_) => {
                Err(Error::internal("A command is not a query."))
            }
        }
    }

    fn shared(&mut self, exchange: &SparkPlan) -> Result<Vec<Morsel>> {
        if let Some((_, rows)) = self.shared.iter().find(|(done, _)| done.is_same(exchange)) {
            return Ok(rows.morsels());
        }
        let input = self.lower_and_start(exchange.children()[0])?;
        let rows = Spool::collect(input, exchange.output(), self.memory.store())?;
        self.shared.push((exchange.clone(), rows.clone()));
        Ok(rows.morsels())
    }

    /// The morsels of each of `children`.
    fn union(&mut self, children: &[SparkPlan], output: &[Attribute]) -> Result<Vec<Vec<Morsel>>> {
        let start = |child: &SparkPlan| {
            let agrees =
                child.output().iter().zip(output).all(|(own, merged)| own.data_type == merged.data_type);
            let rows = self.start(child)?;
            Ok(if agrees { rows } else { through(rows, Arc::new(RenameFields(output.to_vec()))) })
        };
        children.iter().map(start).collect()
    }

    fn filter(&mut self, condition: &Expr, child: &SparkPlan) -> Result<Vec<Morsel>> {
        profile::streams_input(0);
        let mut rows = self.start(child)?;
        match filter::push_into_scans(&mut rows, condition, child.output(), self.compiler)? {
            Some(condition) => self.stream(rows, &Filter { condition, child: child.clone() }.into()),
            None => Ok(rows),
        }
    }

    fn aggregate(&mut self, groups: &Aggregate, having: Option<&Expr>) -> Result<Vec<Morsel>> {
        let recipe = Recipe::new(groups, having, self.compiler)?;
        let (rows, bystanders) = match (groups.child.kind(), having) {
            (Union(children), Some(having)) if recipe.order == Order::Any => {
                set_apart(groups, having, children, self.union(children, groups.child.output())?)
            }
            _ => (self.start_for(&groups.child, recipe.order)?, Vec::new()),
        };
        let rows = aggregate(rows, bystanders, recipe, self.memory.store())?;
        self.stream(rows, &Aggregate(groups.clone()).into())
    }

    fn start_and_stream(&mut self, child: &SparkPlan, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        profile::streams_input(0);
        let rows = self.start(child)?;
        self.stream(rows, plan)
    }

    fn stream(&self, morsels: Vec<Morsel>, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        streaming::add(morsels, plan, self.compiler)
    }
}
