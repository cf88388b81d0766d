//! Tells when two plans give the same rows, although their columns have different names and ids.
//!
//! Each operator is described with positions in place of ids, and with its inputs' fingerprints in place of
//! its inputs. Each new description gets the next number. So no operator is looked at twice, and there are no
//! collisions.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind, SortOrder};
use catalyst_logical::{FileSource, JoinType};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::{DataType, Row, Schema};
use hashbrown::HashMap;

use crate::SparkPlanKind::*;
use crate::{Shuffle, SparkPlan, SparkPlanKind};

/// Plans with equal fingerprints give the same rows, in the same partitions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(usize);

/// The operators that have been seen.
#[derive(Default)]
pub(super) struct Fingerprints {
    seen: HashMap<Description, Fingerprint>,
    /// The nameless column of each position and type. Most expressions are bare columns, so these are made once.
    columns: HashMap<(usize, DataType), Expr>,
}

#[derive(PartialEq, Eq, Hash)]
struct Description {
    operator: Discriminant<SparkPlanKind>,
    settings: String,
    expressions: Vec<Expr>,
    types: Vec<DataType>,
    rows: Option<Arc<[Row]>>,
    /// The columns that a scan reads, and all that its files have.
    schemas: Option<[Schema; 2]>,
    inputs: Vec<Fingerprint>,
}

impl Fingerprints {
    /// The fingerprint of `plan`, given those of its children and then those of its subqueries.
    pub fn of(&mut self, plan: &SparkPlan, mut inputs: Vec<Fingerprint>) -> Fingerprint {
        // A column that is listed twice keeps its first position.
        let positions =
            readable_columns(plan).into_iter().enumerate().rev().map(|(at, id)| (id, at)).collect();
        let subqueries = plan.subqueries().map(|subquery| std::ptr::from_ref(SparkPlan::of(subquery).kind()));
        let subqueries: HashMap<_, _> = subqueries.zip(inputs.split_off(plan.children().len())).collect();
        let numbered = |expr: &Expr| {
            expr.transform_up(Pattern::Subquery, |node| {
                let Fingerprint(number) =
                    subqueries[&std::ptr::from_ref(SparkPlan::of(node.as_subquery()?).kind())];
                // No physical plan has outer references of its own, so one can stand in for the result.
                let result = Attribute::new("", node.data_type().clone(), true);
                Some(ExprKind::OuterReference(Attribute { id: ExprId(number as u64), ..result }).into())
            })
        };
        let description = Description {
            operator: discriminant(plan.kind()),
            settings: settings(plan),
            expressions: expressions(plan)
                .iter()
                .map(|expr| self.anonymous(&numbered(expr), &positions))
                .collect(),
            types: plan.output().iter().map(|column| column.data_type.clone()).collect(),
            rows: if let LocalTableScan { rows, .. } = plan.kind() { Some(rows.clone()) } else { None },
            schemas: if let FileScan(scan) = plan.kind() {
                Some([plan.schema(), scan.source.schema.clone()])
            } else {
                None
            },
            inputs,
        };
        let next = Fingerprint(self.seen.len());
        *self.seen.entry(description).or_insert(next)
    }

    /// The canonical form of `expr`, which reads each column by its position. A nondeterministic call is no
    /// exception: the same seed gives the same rows the same values.
    fn anonymous(&mut self, expr: &Expr, positions: &HashMap<ExprId, usize>) -> Expr {
        let renumbered = expr.transform_up(Pattern::Attribute | Pattern::Alias, |expr| match expr.kind() {
            ExprKind::Attribute(column) => {
                // The arguments of a function that merges buffers name columns that are long gone.
                let ordinal = positions.get(&column.id).copied().unwrap_or(usize::MAX);
                let data_type = column.data_type.clone();
                let entry = self.columns.entry((ordinal, data_type.clone()));
                Some(
                    entry
                        .or_insert_with(|| {
                            ExprKind::BoundReference { ordinal, data_type, nullable: true }.into()
                        })
                        .clone(),
                )
            }
            ExprKind::Alias { child, .. } => Some(child.alias_with_id("", ExprId(0))),
            _ => None,
        });
        renumbered.canonical().clone()
    }
}

/// What `plan` computes or picks.
fn expressions(plan: &SparkPlan) -> Vec<Expr> {
    match plan.kind() {
        // As one condition, whose canonical form does not depend on the order of its terms.
        FileScan(_) => Vec::from_iter(Expr::all_of(plan.expressions().into_iter().cloned())),
        HiveTableScan(scan) => Expr::columns(&scan.output)
            .into_iter()
            .chain(Expr::all_of(scan.partition_filters.clone()))
            .collect(),
        Generate { generator, required, .. } => [vec![generator.clone()], Expr::columns(required)].concat(),
        _ => plan.expressions().into_iter().cloned().collect(),
    }
}

/// The columns that the expressions of `plan` can name.
fn readable_columns(plan: &SparkPlan) -> Vec<ExprId> {
    let ids = |columns: &[Attribute]| columns.iter().map(|column| column.id).collect::<Vec<_>>();
    match plan.kind() {
        FileScan(scan) => ids(&scan.output),
        HiveTableScan(scan) => ids(&scan.table_columns),
        Aggregate(aggregate) => [ids(aggregate.child.output()), ids(&aggregate.group_columns())].concat(),
        _ => plan.children().into_iter().flat_map(|child| ids(child.output())).collect(),
    }
}

/// All that sets an operator apart from others of its kind, besides its expressions, rows and inputs.
fn settings(plan: &SparkPlan) -> String {
    let directions =
        |order: &[SortOrder]| order.iter().map(|key| (key.ascending, key.nulls_first)).collect::<Vec<_>>();
    match plan.kind() {
        Range { range, slices } => format!("{:?}", (range.start, range.end, range.step, slices)),
        FileScan(scan) => {
            let FileSource { provider, location, options, table, .. } = &*scan.source;
            format!("{:?}", (provider, location, options, table))
        }
        HiveTableScan(scan) => format!("{:?}", scan.table.name),
        Aggregate(aggregate) => {
            let steps = aggregate.steps.iter().map(|step| {
                let call = &step.call;
                (
                    call.function,
                    call.args.len(),
                    call.filter.is_some(),
                    call.distinct,
                    call.dialect,
                    step.mode,
                )
            });
            format!("{:?}", (aggregate.strategy, aggregate.grouping.len(), steps.collect::<Vec<_>>()))
        }
        Sort { order, global, .. } => format!("{:?}", (directions(order), global)),
        Join(join) => format!(
            "{:?}",
            (join.strategy, anonymous_type(join.join_type), join.left_keys.len(), join.null_aware)
        ),
        Generate { outer: flag, .. }
        | BroadcastExchange { null_aware: flag, .. }
        | Subquery { scalar: flag, .. } => flag.to_string(),
        Window(window) => format!("{:?}", (window.partition.len(), directions(&window.order))),
        WindowGroupLimit(top) => {
            format!("{:?}", (directions(&top.order), top.function, top.limit, top.partial))
        }
        // Logical plans are not compared, so a loop equals only its own copies.
        UnionLoop { id, limit, anchor, step, .. } => {
            format!("{:?}", (id, limit, [anchor, step].map(|part| std::ptr::from_ref(part.kind()))))
        }
        Coalesce { partitions, .. } => partitions.to_string(),
        LocalLimit { limit, .. } => limit.to_string(),
        GlobalLimit { rows, .. } | CollectLimit { rows, .. } => format!("{rows:?}"),
        TakeOrderedAndProject { rows, order, .. } => format!("{:?}", (rows, directions(order))),
        Exchange { shuffle, origin, .. } => {
            let order = if let Shuffle::Range { order, .. } = shuffle { order.as_slice() } else { &[] };
            format!(
                "{:?}",
                (discriminant(shuffle), directions(order), plan.output_partitioning().partitions, origin)
            )
        }
        // These have nothing more, or are never below an exchange. A new operator has to be placed here or
        // above.
        OneRowRelation
        | LocalTableScan { .. }
        | Project { .. }
        | Filter { .. }
        | Sample { .. }
        | Expand { .. }
        | Union(_)
        | ReusedExchange { .. }
        | ReusedSubquery(_)
        | ColumnarToRow(_)
        | WholeStageCodegen { .. }
        | InputAdapter(_)
        | DataWritingCommand { .. }
        | ExecutedCommand(_) => String::new(),
    }
}

/// `join_type` without the id of the column that it adds.
fn anonymous_type(join_type: JoinType) -> JoinType {
    if let JoinType::Existence(_) = join_type { JoinType::Existence(ExprId(0)) } else { join_type }
}
