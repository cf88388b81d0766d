//! Physical plans as `EXPLAIN` shows them.

mod exchange;
mod formatted;
mod pushed_filter;
mod scan;

use std::fmt::{self, Display};

use catalyst_expressions::ExprId;
use catalyst_logical::{Plan, bracketed, operator_line as line, ranking_call, shown_condition, truncated};
use catalyst_tree::{Outline, TreeNode, join, with_stack};
use catalyst_types::SqlConf;
use hashbrown::HashMap;

use crate::SparkPlanKind::*;
use crate::{AggregateMode, AggregateStrategy, JoinStrategy, RowRange, SparkPlan, SparkPlanKind};

impl Display for SparkPlan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.outline(&SqlConf::default()).fmt(f)
    }
}

impl fmt::Debug for SparkPlan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl SparkPlan {
    /// The whole plan, ready to print. `*(n)` marks the operators of a compiled stage.
    pub fn outline(&self, conf: &SqlConf) -> Outline {
        Printer { conf, plan_ids: HashMap::new() }.outline(self, None)
    }

    /// This operator alone, on one line.
    pub fn describe(&self, conf: &SqlConf) -> String {
        Printer { conf, plan_ids: HashMap::new() }.line(self)
    }
}

struct Printer<'a> {
    conf: &'a SqlConf,
    /// The number of each exchange so far, by its address, which is how a `ReusedExchange` names it.
    plan_ids: HashMap<*const SparkPlanKind, usize>,
}

impl Printer<'_> {
    fn outline(&mut self, plan: &SparkPlan, stage: Option<usize>) -> Outline {
        with_stack(|| match plan.kind() {
            WholeStageCodegen { stage, child } => self.outline(child, Some(*stage)),
            InputAdapter(child) => self.outline(child, None),
            ExecutedCommand(command) => Outline::new(self.line(plan), Vec::new())
                .with_inner(vec![Plan::from(command.clone()).outline(self.conf)]),
            UnionLoop { anchor, step, .. } => Outline::new(self.line(plan), Vec::new())
                .with_inner(vec![anchor.outline(self.conf), step.outline(self.conf)]),
            _ => {
                let line = join(stage.map(|stage| format!("*({stage}) ")), "") + &self.line(plan);
                let inner = shown_subqueries(plan).map(|subquery| self.outline(subquery, None)).collect();
                let children = plan.children().into_iter().map(|child| self.outline(child, stage)).collect();
                Outline::new(line, children).with_inner(inner)
            }
        })
    }

    fn line(&mut self, plan: &SparkPlan) -> String {
        let conf = self.conf;
        match plan.kind() {
            OneRowRelation => "Scan OneRowRelation[]".into(),
            LocalTableScan { output, rows } if rows.is_empty() => {
                line("LocalTableScan", ["<empty>".into(), bracketed(output, conf)])
            }
            LocalTableScan { output, .. } => line("LocalTableScan", [bracketed(output, conf)]),
            Range { range, slices } => {
                format!("Range ({}, {}, step={}, splits={slices})", range.start, range.end, range.step)
            }
            FileScan(scan) => scan::file_scan(scan, conf),
            HiveTableScan(scan) => scan::hive_table_scan(scan, conf),
            Project { list, .. } => line("Project", [bracketed(list, conf)]),
            Filter { condition, .. } => format!("Filter {}", shown_condition(condition)),
            Generate { generator, required, generated, outer, .. } => line(
                "Generate",
                [
                    generator.to_string(),
                    bracketed(required, conf),
                    outer.to_string(),
                    bracketed(generated, conf),
                ],
            ),
            Expand { projections, output, .. } => {
                let projections = projections.iter().map(|list| bracketed(list, conf));
                line("Expand", [bracketed(projections, conf), bracketed(output, conf)])
            }
            Window(crate::Window { list, partition, order, .. }) => {
                line("Window", [bracketed(list, conf), bracketed(partition, conf), bracketed(order, conf)])
            }
            WindowGroupLimit(crate::WindowGroupLimit {
                partition, order, function, limit, partial, ..
            }) => {
                let mode = if *partial { "Partial" } else { "Final" };
                let ranking = format!("{}, {limit}, {mode}", ranking_call(*function, order));
                line("WindowGroupLimit", [bracketed(partition, conf), bracketed(order, conf), ranking])
            }
            UnionLoop { id, output, limit, max_level, .. } => {
                let bounds = limit.iter().chain(max_level).map(ToString::to_string);
                line(
                    "UnionLoop",
                    [ExprId(*id).to_string(), bracketed(output, conf)].into_iter().chain(bounds),
                )
            }
            Coalesce { partitions, .. } => format!("Coalesce {partitions}"),
            Subquery { .. } | ReusedSubquery(_) => subquery_line(plan),
            Aggregate(aggregate) => aggregate_line(aggregate, plan, conf),
            Sort { order, global, .. } => line("Sort", [bracketed(order, conf), format!("{global}, 0")]),
            Join(join) => join_line(join, conf),
            Union(_) => "Union".into(),
            Sample { fraction, seed, .. } => format!("Sample 0.0, {fraction:?}, false, {seed}"),
            LocalLimit { limit, .. } => format!("LocalLimit {limit}"),
            GlobalLimit { rows, .. } => format!("GlobalLimit {}, {}", limit(rows), rows.offset),
            CollectLimit { rows: rows @ RowRange { offset: 0, .. }, .. } => {
                format!("CollectLimit {}", limit(rows))
            }
            CollectLimit { rows, .. } => format!("CollectLimit {}, {}", limit(rows), rows.offset),
            TakeOrderedAndProject { rows, order, .. } => format!(
                "TakeOrderedAndProject(limit={}, {}orderBy=[{}], output=[{}])",
                limit(rows),
                if rows.offset > 0 { format!("offset={}, ", rows.offset) } else { String::new() },
                truncated(order, ",", conf),
                truncated(plan.output(), ",", conf)
            ),
            Exchange { shuffle, origin, .. } => {
                format!(
                    "Exchange {}, {}, {}",
                    exchange::shuffle(shuffle, conf),
                    exchange::origin(*origin),
                    self.plan_id(plan)
                )
            }
            BroadcastExchange { keys, null_aware, child } => {
                format!(
                    "BroadcastExchange {}, {}",
                    exchange::broadcast_mode(keys, *null_aware, child.output()),
                    self.plan_id(plan)
                )
            }
            ReusedExchange { output, exchange } => {
                line("ReusedExchange", [bracketed(output, conf), self.line(exchange)])
            }
            ColumnarToRow(_) => "ColumnarToRow".into(),
            WholeStageCodegen { stage, .. } => format!("WholeStageCodegen ({stage})"),
            InputAdapter(_) => "InputAdapter".into(),
            DataWritingCommand { command, .. } => {
                format!("Execute {} {}", command.name(), command.arguments(conf))
            }
            ExecutedCommand(command) => format!("Execute {}", command.name()),
        }
    }

    fn plan_id(&mut self, exchange: &SparkPlan) -> String {
        let next = self.plan_ids.len() + 1;
        format!("[plan_id={}]", self.plan_ids.entry(std::ptr::from_ref(exchange.kind())).or_insert(next))
    }
}

/// The subqueries that are drawn below `plan`. Those in the keys of a broadcast are drawn below its join.
/// Until `PlanSubqueries` has run they are still logical plans, and are left out.
fn shown_subqueries(plan: &SparkPlan) -> impl Iterator<Item = &SparkPlan> {
    plan.subqueries()
        .filter(|_| !matches!(plan.kind(), BroadcastExchange { .. }))
        .filter_map(|subquery| subquery.plan_as())
}

/// How an expression names the subquery `plan`.
pub(crate) fn subquery_label(plan: &SparkPlan) -> String {
    match plan.original().kind() {
        Subquery { id, scalar: false, .. } => format!("subquery#{id}"),
        _ => subquery_line(plan),
    }
}

fn subquery_line(plan: &SparkPlan) -> String {
    let Subquery { id, scalar, .. } = plan.original().kind() else {
        return plan.describe(&SqlConf::default());
    };
    let reused = if plan.is_same(plan.original()) { "" } else { "ReusedSubquery " };
    let kind = if *scalar { "scalar-subquery" } else { "subquery" };
    format!("{reused}Subquery {kind}#{id}, [id=#{id}]")
}

fn limit(rows: &RowRange) -> String {
    rows.limit.map_or("-1".into(), |limit| limit.to_string())
}

fn aggregate_line(aggregate: &crate::Aggregate, plan: &SparkPlan, conf: &SqlConf) -> String {
    let opening = match aggregate.strategy {
        AggregateStrategy::Hash => "HashAggregate(keys",
        AggregateStrategy::ObjectHash => "ObjectHashAggregate(keys",
        AggregateStrategy::Sort => "SortAggregate(key",
    };
    let keys = bracketed(&aggregate.grouping, conf);
    let output = bracketed(plan.output(), conf);
    format!("{opening}={keys}, functions={}, output={output})", bracketed(functions(aggregate), conf))
}

fn functions(aggregate: &crate::Aggregate) -> impl Iterator<Item = String> {
    aggregate.steps.iter().map(|step| match step.mode {
        AggregateMode::Partial => format!("partial_{}", step.call),
        AggregateMode::PartialMerge => format!("merge_{}", step.call),
        AggregateMode::Final | AggregateMode::Complete => step.call.to_string(),
    })
}

fn join_line(join: &crate::Join, conf: &SqlConf) -> String {
    let keys = format!("{}, {}", bracketed(&join.left_keys, conf), bracketed(&join.right_keys, conf));
    let join_type = join.join_type;
    let condition = join
        .condition
        .as_ref()
        .map_or(String::new(), |condition| format!(", {}", shown_condition(condition)));
    match join.strategy {
        JoinStrategy::BroadcastHash(side) => {
            format!(
                "BroadcastHashJoin {keys}, {join_type:?}, Build{side:?}{condition}, {}, false",
                join.null_aware
            )
        }
        JoinStrategy::ShuffledHash(side) => {
            format!("ShuffledHashJoin {keys}, {join_type:?}, Build{side:?}{condition}")
        }
        JoinStrategy::SortMerge => format!("SortMergeJoin {keys}, {join_type:?}{condition}"),
        JoinStrategy::BroadcastNestedLoop(side) => {
            format!("BroadcastNestedLoopJoin Build{side:?}, {join_type:?}{condition}")
        }
        JoinStrategy::CartesianProduct => {
            line("CartesianProduct", join.condition.iter().map(shown_condition))
        }
    }
}
