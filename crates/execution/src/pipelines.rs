//! Turns a lowered plan into morsels, running whatever must end before their first row can be made.
//!
//! A *pipeline* is a source and the streaming operators above it, up to the next breaker. So this recursion runs
//! the pipelines below the last breakers, and returns the top one, unstarted, for its caller to use up.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr, ExprKind, Generator, ReplicateRows};
use catalyst_logical::Plan;
use catalyst_planner::SparkPlanKind::*;
use catalyst_planner::{Aggregate, RowRange, SparkPlan};
use catalyst_tree::{Trace, TreeNode, with_stack};
use catalyst_types::{Batch, Error, Result, Row, SqlConf};

use crate::compile::Compiler;
use crate::lower::{Lowering, as_early_filter};
use crate::operators::aggregate::{Recipe, aggregate};
use crate::operators::sort::Sorter;
use crate::operators::{
    expand, explode, generate, join, limit, replicate, scan, select, top_n, values, window,
};
use crate::recursion::Recursion;
use crate::schedule::{Morsel, Operator, Order, collect};

/// Optimizes and plans a query that is only known while another runs, such as a round of a recursion.
pub type PlanQuery<'a> = &'a dyn Fn(&Plan) -> Result<SparkPlan>;

/// The state of one query while it runs.
pub struct Pipelines<'a> {
    pub conf: &'a SqlConf,
    plan_query: PlanQuery<'a>,
    compiler: Compiler,
    lowering: Lowering,
    /// The shared exchanges that have run, and their rows.
    shared: Vec<(SparkPlan, Vec<Batch>)>,
    /// The subqueries that have run, and their rows.
    pub subqueries: Vec<(SparkPlan, Vec<Row>)>,
}

impl Pipelines<'_> {
    /// The morsels of the last pipeline of `plan`.
    pub fn of(plan: &SparkPlan, conf: &SqlConf, plan_query: PlanQuery) -> Result<Vec<Morsel>> {
        let (compiler, lowering) = (Compiler::new(conf), Lowering::new(plan));
        Pipelines { conf, plan_query, compiler, lowering, shared: Vec::new(), subqueries: Vec::new() }
            .lower_and_start(plan)
    }

    /// The morsels of the last pipeline of the query, or of a part of it that runs apart.
    pub fn lower_and_start(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        let lowered = self.lowering.lower(plan, &mut Trace::default())?;
        let plan = self.without_subqueries(&lowered)?;
        self.start(&plan)
    }

    fn start(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        with_stack(|| self.start_operator(plan))
    }

    fn start_operator(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        let compiler = self.compiler;
        match plan.kind() {
            OneRowRelation => Ok(values::rows(&[Vec::new()], &[])),
            LocalTableScan { output, rows } => Ok(values::rows(rows, output)),
            Range { range, .. } => Ok(values::range(range)),
            FileScan(files) => scan::files(files, self.conf),
            HiveTableScan(table) => scan::hive_table(table, self.conf),
            ReusedExchange { exchange, .. } => self.shared(exchange),
            UnionLoop { id, anchor, step, output, limit, max_level } => {
                let recursion = Recursion { id: *id, anchor, step, limit: *limit, max_level: *max_level };
                let rows = Morsel::of_batches(&recursion.run(self.conf, self.plan_query)?);
                Ok(through(rows, select::RenameFields(output.clone())))
            }

            Project { list, child } => Ok(through(self.start(child)?, compiler.list(list, child.output())?)),
            Filter { condition, child } => match as_early_filter(plan) {
                Some((groups, condition)) => self.aggregate(groups, Some(condition)),
                None => Ok(through(
                    self.start(child)?,
                    select::Filter(compiler.expression(condition, child.output())?),
                )),
            },
            Generate { generator, required, generated, outer, child } => {
                self.generate(generator, required, generated, *outer, child)
            }
            Expand { .. } => self.start_for(plan, Order::Kept),
            Union(children) => self.union(children, plan.output()),
            Join(both) => join::join(both, self.start(&both.left)?, self.start(&both.right)?, compiler),

            Aggregate(groups) => self.aggregate(groups, None),
            Window(catalyst_planner::Window { list, partition, order, child }) => {
                window::Window::new(list, partition, order, child.output(), compiler)?.run(self.start(child)?)
            }
            Sort { order, child, .. } => {
                Sorter::new(order, child.output(), compiler)?.sort(self.start(child)?)
            }
            TakeOrderedAndProject { rows, order, list, child } => {
                let best =
                    top_n::top_n(self.start(child)?, &Sorter::new(order, child.output(), compiler)?, *rows)?;
                Ok(through(best, compiler.list(list, child.output())?))
            }
            LocalLimit { limit, child } => {
                limit::limit(self.start(child)?, RowRange { limit: Some(*limit), offset: 0 })
            }
            GlobalLimit { rows, child } | CollectLimit { rows, child } => {
                limit::limit(self.start(child)?, *rows)
            }

            Exchange { .. }
            | BroadcastExchange { .. }
            | Coalesce { .. }
            | WindowGroupLimit(_)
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

    /// Starts `plan` for a reader that may not mind the order of its rows, which saves an `Expand` some work.
    fn start_for(&mut self, plan: &SparkPlan, order: Order) -> Result<Vec<Morsel>> {
        let Expand { projections, output, child } = plan.kind() else { return self.start(plan) };
        let projections = projections.iter().map(|list| self.compiler.list(list, child.output()));
        let (projections, keeps_order) = (projections.collect::<Result<_>>()?, order == Order::Kept);
        Ok(through(self.start(child)?, expand::Expand { projections, output: output.clone(), keeps_order }))
    }

    fn shared(&mut self, exchange: &SparkPlan) -> Result<Vec<Morsel>> {
        if let Some((_, batches)) = self.shared.iter().find(|(done, _)| done.is_same(exchange)) {
            return Ok(Morsel::of_batches(batches));
        }
        let batches = collect(self.lower_and_start(exchange.children()[0])?)?;
        let morsels = Morsel::of_batches(&batches);
        self.shared.push((exchange.clone(), batches));
        Ok(morsels)
    }

    fn union(&mut self, children: &[SparkPlan], output: &[Attribute]) -> Result<Vec<Morsel>> {
        let mut morsels = Vec::new();
        for child in children {
            let agrees =
                child.output().iter().zip(output).all(|(own, merged)| own.data_type == merged.data_type);
            let rows = self.start(child)?;
            morsels.extend(if agrees { rows } else { through(rows, select::RenameFields(output.to_vec())) });
        }
        Ok(morsels)
    }

    fn aggregate(&mut self, groups: &Aggregate, having: Option<&Expr>) -> Result<Vec<Morsel>> {
        let recipe = Recipe::new(groups, having, self.compiler)?;
        let list = self.compiler.list(&groups.list, &groups.group_columns())?;
        Ok(through(aggregate(self.start_for(&groups.child, recipe.order)?, recipe)?, list))
    }

    fn generate(
        &mut self,
        generator: &Expr,
        required: &[Attribute],
        generated: &[Attribute],
        outer: bool,
        child: &SparkPlan,
    ) -> Result<Vec<Morsel>> {
        let (compiler, input, mut columns) = (self.compiler, child.output(), Expr::columns(required));
        let morsels = self.start(child)?;
        if let Some([count, copied @ ..]) = replicated(generator).filter(|_| compiler.vectorises && !outer) {
            columns.extend_from_slice(copied);
            let (count, columns) = (compiler.expression(count, input)?, compiler.list(&columns, input)?);
            return Ok(through(morsels, replicate::Replicate { count, columns }));
        }
        let required = compiler.list(&columns, input)?;
        if let Some((shape, collection)) = explode::exploded(generator).filter(|_| compiler.vectorises) {
            let collection = compiler.expression(collection, input)?;
            return Ok(through(morsels, explode::Explode { shape, collection, required, outer }));
        }
        let generator = generator.bind(input)?;
        Ok(through(morsels, generate::Generate { generator, required, generated: generated.to_vec(), outer }))
    }
}

/// The arguments, if `expr` is a well-typed call of `replicaterows`.
pub fn replicated(expr: &Expr) -> Option<&[Expr]> {
    match expr.kind() {
        ExprKind::Generator { generator, args }
            if generator.name() == ReplicateRows.name() && expr.is_resolved() =>
        {
            Some(args)
        }
        _ => None,
    }
}

/// Adds a streaming operator to a pipeline.
fn through(mut morsels: Vec<Morsel>, operator: impl Operator + 'static) -> Vec<Morsel> {
    let operator: Arc<dyn Operator> = Arc::new(operator);
    morsels.iter_mut().for_each(|morsel| morsel.push(operator.clone()));
    morsels
}
