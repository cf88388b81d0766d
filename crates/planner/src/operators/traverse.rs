//! Makes [`SparkPlan`] a tree, and reaches the expressions in its operators.

use catalyst_expressions::{AggregateCall, Expr, SortOrder};
use catalyst_tree::{Children, Pattern, Patterns, TreeNode};
use smallvec::{SmallVec, smallvec};

use crate::SparkPlanKind::*;
use crate::{AggregateStep, Shuffle, SparkPlan, SparkPlanKind};

/// Lists the children of a kind. One list serves both `&` and `&mut`, so the two cannot disagree.
macro_rules! children {
    ($kind:expr) => {
        match $kind {
            OneRowRelation
            | LocalTableScan { .. }
            | Range { .. }
            | FileScan(_)
            | HiveTableScan(_)
            | UnionLoop { .. }
            | ReusedExchange { .. }
            | ReusedSubquery(_)
            | ExecutedCommand(_) => smallvec![],
            Project { child, .. }
            | Filter { child, .. }
            | Sample { child, .. }
            | Generate { child, .. }
            | Expand { child, .. }
            | Window(crate::Window { child, .. })
            | WindowGroupLimit(crate::WindowGroupLimit { child, .. })
            | Aggregate(crate::Aggregate { child, .. })
            | Sort { child, .. }
            | LocalLimit { child, .. }
            | GlobalLimit { child, .. }
            | CollectLimit { child, .. }
            | TakeOrderedAndProject { child, .. }
            | Exchange { child, .. }
            | Coalesce { child, .. }
            | BroadcastExchange { child, .. }
            | Subquery { child, .. }
            | ColumnarToRow(child)
            | WholeStageCodegen { child, .. }
            | InputAdapter(child)
            | DataWritingCommand { child, .. } => smallvec![child],
            Join(crate::Join { left, right, .. }) => smallvec![left, right],
            Union(children) => IntoIterator::into_iter(children).collect(),
        }
    };
}

/// Lists the expressions of a kind, in the order that a plan shows them, through `&` or `&mut`.
macro_rules! expressions {
    ($kind:expr) => {{
        use std::iter::IntoIterator as Each;
        macro_rules! keys {
            ($order:expr) => {
                Each::into_iter($order).map(|SortOrder { child, .. }| child)
            };
        }
        match $kind {
            Project { list, .. }
            | HiveTableScan(crate::HiveTableScan { partition_filters: list, .. })
            | Exchange { shuffle: Shuffle::Hash { keys: list, .. }, .. }
            | BroadcastExchange { keys: list, .. } => Each::into_iter(list).collect(),
            FileScan(crate::FileScan { data_filters, partition_filters, .. }) => {
                Each::into_iter(data_filters).chain(partition_filters).collect()
            }
            Filter { condition: only, .. }
            | Sample { keeps: only, .. }
            | Generate { generator: only, .. } => vec![only],
            Expand { projections, .. } => Each::into_iter(projections).flatten().collect(),
            Aggregate(crate::Aggregate { grouping, steps, list, .. }) => {
                let inputs = Each::into_iter(steps).flat_map(
                    |AggregateStep { call: AggregateCall { args, filter, .. }, .. }| {
                        Each::into_iter(args).chain(filter)
                    },
                );
                Each::into_iter(grouping).chain(inputs).chain(list).collect()
            }
            Window(crate::Window { list, partition, order, .. }) => {
                Each::into_iter(list).chain(partition).chain(keys!(order)).collect()
            }
            WindowGroupLimit(crate::WindowGroupLimit { partition, order, .. }) => {
                Each::into_iter(partition).chain(keys!(order)).collect()
            }
            Sort { order, .. } | Exchange { shuffle: Shuffle::Range { order, .. }, .. } => {
                keys!(order).collect()
            }
            TakeOrderedAndProject { order, list, .. } => keys!(order).chain(list).collect(),
            Join(crate::Join { left_keys, right_keys, condition, .. }) => {
                Each::into_iter(left_keys).chain(right_keys).chain(condition).collect()
            }
            _ => Vec::new(),
        }
    }};
}

impl SparkPlanKind {
    fn expressions(&self) -> Vec<&Expr> {
        expressions!(self)
    }

    fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        expressions!(self)
    }

    fn children(&self) -> Children<'_, SparkPlan> {
        children!(self)
    }

    fn children_mut(&mut self) -> SmallVec<[&mut SparkPlan; 2]> {
        children!(self)
    }

    /// Of what is in expressions, only subqueries count here: the rules for physical plans look for operators.
    pub(crate) fn patterns(&self) -> Patterns {
        let own = match self {
            FileScan(_) | HiveTableScan(_) | Range { .. } => Pattern::Relation,
            Project { .. } => Pattern::Project,
            Filter { .. } => Pattern::Filter,
            Sample { .. } => Pattern::Nondeterministic,
            Generate { .. } => Pattern::Generate,
            Aggregate(_) => Pattern::Aggregate,
            Sort { .. } => Pattern::Sort,
            Join(_) => Pattern::Join,
            Union(_) => Pattern::Union,
            Window(_) | WindowGroupLimit(_) => Pattern::Window,
            Exchange { .. } | Coalesce { .. } => Pattern::Repartition,
            UnionLoop { .. } => Pattern::UnionLoop,
            LocalLimit { .. } | GlobalLimit { .. } | CollectLimit { .. } | TakeOrderedAndProject { .. } => {
                Pattern::Limit
            }
            _ => Pattern::Any,
        };
        let has_subquery = self.expressions().iter().any(|expr| expr.contains(Pattern::Subquery));
        let inner = if has_subquery { Pattern::Subquery } else { Pattern::Any };
        self.children().into_iter().fold(Pattern::Any | own | inner, |all, child| all | child.patterns())
    }
}

impl TreeNode for SparkPlan {
    fn children(&self) -> Children<'_, SparkPlan> {
        self.kind().children()
    }

    fn with_children(&self, replace: &mut dyn FnMut(&SparkPlan) -> SparkPlan) -> SparkPlan {
        let mut kind = self.kind().clone();
        for child in kind.children_mut() {
            *child = replace(child);
        }
        kind.into()
    }

    fn patterns(&self) -> Patterns {
        self.0.patterns()
    }

    fn is_same(&self, other: &SparkPlan) -> bool {
        self.0.is_same(&other.0)
    }
}

impl SparkPlan {
    /// The expressions of this operator alone.
    pub fn expressions(&self) -> Vec<&Expr> {
        self.kind().expressions()
    }

    /// This operator with each of its own expressions replaced, stopping at the first error.
    pub fn try_map_expressions<E>(
        &self,
        mut replace: impl FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<SparkPlan, E> {
        let mut kind = self.kind().clone();
        for expr in kind.expressions_mut() {
            *expr = replace(expr)?;
        }
        Ok(kind.into())
    }
}
