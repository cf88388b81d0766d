//! Turns a lowered plan into morsels, running whatever must end before their first row can be made.
//!
//! A *pipeline* is a source and the streaming operators above it, up to the next breaker. So this recursion runs
//! the pipelines below the last breakers, and returns the top one, unstarted, for its caller to use up.

use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr, ExprKind, Generator, ReplicateRows};
use catalyst_planner::SparkPlanKind::*;
use catalyst_planner::{Aggregate, RowRange, SparkPlan};
use catalyst_tree::{Trace, TreeNode, with_stack};
use catalyst_types::{Batch, Error, Result, SqlConf};

use crate::compile::Compiler;
use crate::lower::{Lowering, as_early_filter};
use crate::operators::aggregate::{Recipe, aggregate};
use crate::operators::sort::Sorter;
use crate::operators::{generate, join, limit, replicate, scan, select, top_n, values};
use crate::schedule::{Morsel, Operator, collect};

/// The state of one query while it runs.
pub struct Pipelines<'a> {
    conf: &'a SqlConf,
    compiler: Compiler,
    lowering: Lowering,
    /// The shared exchanges that have run, and their rows.
    shared: Vec<(SparkPlan, Vec<Batch>)>,
}

impl Pipelines<'_> {
    /// The morsels of the last pipeline of `plan`.
    pub fn of(plan: &SparkPlan, conf: &SqlConf) -> Result<Vec<Morsel>> {
        Pipelines { conf, compiler: Compiler::new(conf), lowering: Lowering::new(plan), shared: Vec::new() }
            .lower_and_start(plan)
    }

    fn lower_and_start(&mut self, plan: &SparkPlan) -> Result<Vec<Morsel>> {
        self.start(&self.lowering.lower(plan, &mut Trace::default())?)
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

            Project { list, child } => Ok(through(self.start(child)?, compiler.list(list, child.output())?)),
            Filter { condition, child } => match as_early_filter(plan) {
                Some((groups, condition)) => self.aggregate(groups, Some(condition)),
                None => Ok(through(
                    self.start(child)?,
                    select::Filter(compiler.expression(condition, child.output())?),
                )),
            },
            Generate { generator, required, generated, child } => {
                self.generate(generator, required, generated, child)
            }
            Union(children) => self.union(children, plan.output()),
            Join(both) => join::join(both, self.start(&both.left)?, self.start(&both.right)?, compiler),

            Aggregate(groups) => self.aggregate(groups, None),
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
            | ColumnarToRow(_)
            | WholeStageCodegen { .. }
            | InputAdapter(_) => {
                Err(Error::internal("Lowering left an exchange or a stage marker in the plan."))
            }
            DataWritingCommand { .. } | ExecutedCommand(_) => {
                Err(Error::internal("A command is not a query."))
            }
        }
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
        Ok(through(aggregate(self.start(&groups.child)?, recipe)?, list))
    }

    fn generate(
        &mut self,
        generator: &Expr,
        required: &[Attribute],
        generated: &[Attribute],
        child: &SparkPlan,
    ) -> Result<Vec<Morsel>> {
        let (compiler, input, mut columns) = (self.compiler, child.output(), Expr::columns(required));
        let morsels = self.start(child)?;
        if let Some([count, copied @ ..]) = replicated(generator).filter(|_| compiler.vectorises) {
            columns.extend_from_slice(copied);
            let (count, columns) = (compiler.expression(count, input)?, compiler.list(&columns, input)?);
            return Ok(through(morsels, replicate::Replicate { count, columns }));
        }
        let (generator, required) = (generator.bind(input)?, compiler.list(&columns, input)?);
        Ok(through(morsels, generate::Generate { generator, required, generated: generated.to_vec() }))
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
