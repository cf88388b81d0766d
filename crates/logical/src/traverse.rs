//! Makes [`Plan`] a tree, and reaches the expressions in its operators.

use std::convert::Infallible;

use catalyst_expressions::{AttributeSet, Expr};
use catalyst_tree::{Children, Extent, Pattern, Patterns, TreeNode};
use smallvec::{SmallVec, smallvec};

use crate::PlanKind::*;
use crate::limits::OPERATOR_WEIGHT;
use crate::{Plan, PlanKind};

// Each list below serves both `&` and `&mut`, so that reading and replacing cannot disagree.

macro_rules! children {
    ($kind:expr, $query:ident) => {
        match $kind {
            UnresolvedRelation(_) | UnresolvedInlineTable { .. } | UnresolvedTableValuedFunction { .. } => {
                smallvec![]
            }
            OneRowRelation | LocalRelation { .. } | Range(_) | CteRelationRef { .. } => smallvec![],
            Relation { .. } | HiveTableRelation { .. } => smallvec![],
            UnresolvedColumnAliases { child, .. }
            | UnresolvedHaving { child, .. }
            | UnresolvedWith { child, .. } => smallvec![child],
            Project { child, .. } | Filter { child, .. } | Aggregate { child, .. } | Distinct(child) => {
                smallvec![child]
            }
            Sort { child, .. }
            | GlobalLimit { child, .. }
            | LocalLimit { child, .. }
            | Offset { child, .. } => smallvec![child],
            SubqueryAlias { child, .. } | View { child, .. } | CteRelationDef { child, .. } => {
                smallvec![child]
            }
            UnresolvedQualify { child, .. } | Sample { child, .. } => smallvec![child],
            Generate(crate::Generate { child, .. }) => smallvec![child],
            WithWindowDefinition { child, .. }
            | UnresolvedGenerate { child, .. }
            | UnresolvedHint { child, .. } => smallvec![child],
            Pivot { child, .. } | Unpivot { child, .. } | Expand { child, .. } => smallvec![child],
            LimitAll(child) | PipeOperator(child) | ResolvedHint { child, .. } => smallvec![child],
            Window { child, .. } | WindowGroupLimit { child, .. } | DomainJoin { child, .. } => {
                smallvec![child]
            }
            Repartition { child, .. }
            | RepartitionByExpression { child, .. }
            | LateralJoin { left: child, .. } => smallvec![child],
            UnionLoop { anchor, step, .. } => smallvec![anchor, step],
            UnionLoopRef { .. } => smallvec![],
            Join { left, right, .. } | UnresolvedUsingJoin { left, right, .. } => smallvec![left, right],
            Except { left, right, .. } | Intersect { left, right, .. } => smallvec![left, right],
            Union(children) => IntoIterator::into_iter(children).collect(),
            WithCte { definitions, child } => IntoIterator::into_iter(definitions).chain([child]).collect(),
            Command(command) => command.$query().into_iter().collect(),
        }
    };
}

macro_rules! sort_keys {
    ($order:expr) => {
        IntoIterator::into_iter($order).map(|catalyst_expressions::SortOrder { child, .. }| child)
    };
}

macro_rules! expressions {
    ($kind:expr) => {
        match $kind {
            UnresolvedInlineTable { rows, .. } => IntoIterator::into_iter(rows).flatten().collect(),
            UnresolvedTableValuedFunction { args: list, .. } | Project { list, .. } => {
                IntoIterator::into_iter(list).collect()
            }
            UnresolvedHaving { condition, .. }
            | UnresolvedQualify { condition, .. }
            | Filter { condition, .. }
            | Join { condition: Some(condition), .. } => vec![condition],
            Aggregate { grouping, list, .. } => IntoIterator::into_iter(grouping).chain(list).collect(),
            Sort { order, .. } => sort_keys!(order).collect(),

            GlobalLimit { limit, .. } | LocalLimit { limit, .. } | Offset { offset: limit, .. } => {
                vec![limit]
            }
            Generate(crate::Generate { generator, .. }) | UnresolvedGenerate { generator, .. } => {
                vec![generator]
            }
            Expand { projections: lists, .. } | Unpivot { values: lists, .. } => {
                IntoIterator::into_iter(lists).flatten().collect()
            }
            Pivot { column, values, aggregates, .. } => {
                std::iter::once(column).chain(values).chain(aggregates).collect()
            }
            Window { list, partition, order, .. } => {
                IntoIterator::into_iter(list).chain(partition).chain(sort_keys!(order)).collect()
            }
            WindowGroupLimit { partition, order, .. } => {
                IntoIterator::into_iter(partition).chain(sort_keys!(order)).collect()
            }
            RepartitionByExpression { keys, .. } => IntoIterator::into_iter(keys).collect(),
            LateralJoin { right, condition, .. } => std::iter::once(right).chain(condition).collect(),
            DomainJoin { condition, .. } => IntoIterator::into_iter(condition).collect(),
            _ => Vec::new(),
        }
    };
}

impl PlanKind {
    fn children(&self) -> Children<'_, Plan> {
        children!(self, query)
    }

    fn children_mut(&mut self) -> SmallVec<[&mut Plan; 2]> {
        children!(self, query_mut)
    }

    fn expressions(&self) -> Vec<&Expr> {
        expressions!(self)
    }

    fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        expressions!(self)
    }

    /// The patterns at or below an operator of this kind, and its extent.
    pub(crate) fn summary(&self) -> (Patterns, Extent) {
        let own = match self {
            UnresolvedRelation(_) | UnresolvedInlineTable { .. } | UnresolvedTableValuedFunction { .. } => {
                Pattern::UnresolvedRelation
            }
            UnresolvedColumnAliases { .. } => Pattern::UnresolvedRelation,
            UnresolvedHaving { .. } | UnresolvedQualify { .. } => Pattern::UnresolvedHaving,
            Sample { .. } => Pattern::Nondeterministic,
            UnresolvedWith { .. } | WithCte { .. } | CteRelationDef { .. } | CteRelationRef { .. } => {
                Pattern::Cte
            }
            OneRowRelation => Pattern::Any,
            UnionLoop { .. } | UnionLoopRef { .. } => Pattern::UnionLoop,
            WithWindowDefinition { .. } | Window { .. } | WindowGroupLimit { .. } => Pattern::Window,
            UnresolvedGenerate { .. } => Pattern::Generate,
            Pivot { .. } | Unpivot { .. } => Pattern::Pivot,
            UnresolvedHint { .. } | ResolvedHint { .. } => Pattern::Hint,
            LimitAll(_) => Pattern::Limit,
            Expand { .. } => Pattern::Expand,
            Repartition { .. } | RepartitionByExpression { .. } => Pattern::Repartition,
            LateralJoin { .. } | DomainJoin { .. } => Pattern::Join,
            PipeOperator(_) => Pattern::SubqueryAlias,
            LocalRelation { .. } => Pattern::LocalRelation,
            Range(_) | Relation { .. } | HiveTableRelation { .. } => Pattern::Relation,
            Project { .. } => Pattern::Project,
            Filter { .. } => Pattern::Filter,
            Aggregate { .. } => Pattern::Aggregate,
            Distinct(_) => Pattern::Distinct,
            Sort { .. } => Pattern::Sort,
            GlobalLimit { .. } | LocalLimit { .. } | Offset { .. } => Pattern::Limit,
            Generate(_) => Pattern::Generate,
            Join { .. } | UnresolvedUsingJoin { .. } => Pattern::Join,
            Union(_) => Pattern::Union,
            Except { .. } => Pattern::Except,
            Intersect { .. } => Pattern::Intersect,
            SubqueryAlias { .. } => Pattern::SubqueryAlias,
            View { .. } => Pattern::View,
            Command(_) => Pattern::Command,
        };
        let inputs = self.children().into_iter().map(|input| (input.patterns(), input.extent()));
        let below = inputs.chain(self.expressions().into_iter().map(|expr| (expr.patterns(), expr.extent())));
        let mut patterns = Pattern::Any | own;
        let extents = below.inspect(|(inside, _)| patterns |= *inside).map(|(_, extent)| extent);
        let extent = Extent::above(OPERATOR_WEIGHT, extents);
        (patterns, extent)
    }
}

impl TreeNode for Plan {
    fn children(&self) -> Children<'_, Plan> {
        self.kind().children()
    }

    fn with_children(&self, replace: &mut dyn FnMut(&Plan) -> Plan) -> Plan {
        let mut kind = self.kind().clone();
        for child in kind.children_mut() {
            *child = replace(child);
        }
        self.replaced_by(kind)
    }

    fn patterns(&self) -> Patterns {
        self.0.patterns()
    }

    fn is_same(&self, other: &Plan) -> bool {
        self.0.is_same(&other.0)
    }
}

impl Plan {
    /// This operator over another input. It must have exactly one.
    pub fn with_child(&self, child: Plan) -> Plan {
        debug_assert_eq!(self.children().len(), 1);
        self.with_children(&mut |_| child.clone())
    }

    /// The expressions of this operator alone.
    pub fn expressions(&self) -> Vec<&Expr> {
        self.kind().expressions()
    }

    /// The columns that this operator's expressions read.
    pub fn references(&self) -> AttributeSet {
        self.expressions().into_iter().flat_map(Expr::attributes).collect()
    }

    /// Replaces each expression of this operator alone.
    pub fn map_expressions(&self, mut replace: impl FnMut(&Expr) -> Expr) -> Plan {
        let Ok(plan) = self.try_map_expressions(|expr| Ok::<_, Infallible>(replace(expr)));
        plan
    }

    /// [`map_expressions`](Self::map_expressions), stopping at the first error.
    pub fn try_map_expressions<E>(
        &self,
        mut replace: impl FnMut(&Expr) -> Result<Expr, E>,
    ) -> Result<Plan, E> {
        let mut changes = Vec::new();
        for (position, old) in self.expressions().into_iter().enumerate() {
            let new = replace(old)?;
            if !new.is_same(old) {
                changes.push((position, new));
            }
        }
        if changes.is_empty() {
            return Ok(self.clone());
        }
        let mut kind = self.kind().clone();
        let mut slots = kind.expressions_mut();
        changes.into_iter().for_each(|(position, new)| *slots[position] = new);
        Ok(self.replaced_by(kind))
    }

    /// Rewrites every expression in the whole plan, each from its root down.
    pub fn transform_expressions_down(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Expr) -> Option<Expr>,
    ) -> Plan {
        let patterns = patterns.into();
        self.transform_down(patterns, |plan| {
            Some(plan.map_expressions(|expr| expr.transform_down(patterns, &mut rewrite)))
        })
    }

    /// Rewrites every expression in the whole plan, each from its leaves up.
    pub fn transform_expressions_up(
        &self,
        patterns: impl Into<Patterns>,
        mut rewrite: impl FnMut(&Expr) -> Option<Expr>,
    ) -> Plan {
        let patterns = patterns.into();
        self.transform_down(patterns, |plan| {
            Some(plan.map_expressions(|expr| expr.transform_up(patterns, &mut rewrite)))
        })
    }
}
