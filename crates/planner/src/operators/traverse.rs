//! Makes [`SparkPlan`] a tree, and reaches the expressions in its operators.

use catalyst_expressions::Expr;
use catalyst_tree::{Children, Pattern, Patterns, TreeNode};
use smallvec::{SmallVec, smallvec};

use crate::SparkPlanKind::*;
use crate::{Shuffle, SparkPlan, SparkPlanKind};

/// Lists the children of a kind. One list serves both `&` and `&mut`, so the two cannot disagree.
macro_rules! children {
    ($kind:expr) => {
        match $kind {
            OneRowRelation | LocalTableScan { .. } | Range { .. } | FileScan(_) | HiveTableScan(_) => {
                smallvec![]
            }
            ReusedExchange { .. } | ExecutedCommand(_) => smallvec![],
            Project { child, .. } | Filter { child, .. } | Generate { child, .. } => smallvec![child],
            Aggregate(crate::Aggregate { child, .. }) | Sort { child, .. } => smallvec![child],
            LocalLimit { child, .. } | GlobalLimit { child, .. } => smallvec![child],
            CollectLimit { child, .. } | TakeOrderedAndProject { child, .. } => smallvec![child],
            Exchange { child, .. } | BroadcastExchange { child, .. } => smallvec![child],
            ColumnarToRow(child) | WholeStageCodegen { child, .. } | InputAdapter(child) => smallvec![child],
            DataWritingCommand { child, .. } => smallvec![child],
            Join(crate::Join { left, right, .. }) => smallvec![left, right],
            Union(children) => IntoIterator::into_iter(children).collect(),
        }
    };
}

impl SparkPlanKind {
    fn children(&self) -> Children<'_, SparkPlan> {
        children!(self)
    }

    fn children_mut(&mut self) -> SmallVec<[&mut SparkPlan; 2]> {
        children!(self)
    }

    /// Only operators count here, and not their expressions: the rules for physical plans look for operators.
    pub(crate) fn patterns(&self) -> Patterns {
        let own = match self {
            FileScan(_) | HiveTableScan(_) | Range { .. } => Pattern::Relation,
            Project { .. } => Pattern::Project,
            Filter { .. } => Pattern::Filter,
            Generate { .. } => Pattern::Generate,
            Aggregate(_) => Pattern::Aggregate,
            Sort { .. } => Pattern::Sort,
            Join(_) => Pattern::Join,
            Union(_) => Pattern::Union,
            LocalLimit { .. } | GlobalLimit { .. } | CollectLimit { .. } | TakeOrderedAndProject { .. } => {
                Pattern::Limit
            }
            _ => Pattern::Any,
        };
        self.children().into_iter().fold(Pattern::Any | own, |all, child| all | child.patterns())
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
        match self.kind() {
            Project { list, .. }
            | FileScan(crate::FileScan { data_filters: list, .. })
            | Exchange { shuffle: Shuffle::Hash { keys: list, .. }, .. }
            | BroadcastExchange { keys: list, .. } => list.iter().collect(),
            Filter { condition: only, .. } | Generate { generator: only, .. } => vec![only],
            Aggregate(crate::Aggregate { grouping, steps, list, .. }) => {
                let inputs = steps.iter().flat_map(|step| step.call.args.iter().chain(&step.call.filter));
                grouping.iter().chain(inputs).chain(list).collect()
            }
            Sort { order, .. } | Exchange { shuffle: Shuffle::Range { order, .. }, .. } => {
                order.iter().map(|key| &key.child).collect()
            }
            TakeOrderedAndProject { order, list, .. } => {
                order.iter().map(|key| &key.child).chain(list).collect()
            }
            Join(join) => join.left_keys.iter().chain(&join.right_keys).chain(&join.condition).collect(),
            _ => Vec::new(),
        }
    }
}
