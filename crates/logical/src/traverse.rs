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
            UnresolvedRelation(_)
            | UnresolvedInlineTable { .. }
            | UnresolvedTableValuedFunction { .. }
            | OneRowRelation
            | LocalRelation { .. }
            | Range(_)
            | Relation { .. }
            | HiveTableRelation { .. }
            | CteRelationRef { .. }
            | UnionLoopRef { .. } => smallvec![],
            UnresolvedColumnAliases { child, .. }
            | UnresolvedHaving { child, .. }
            | UnresolvedQualify { child, .. }
            | UnresolvedWith { child, .. }
            | WithWindowDefinition { child, .. }
            | UnresolvedGenerate { child, .. }
            | Pivot { child, .. }
            | Unpivot { child, .. }
            | UnresolvedHint { child, .. }
            | LimitAll(child)
            | Project { child, .. }
            | Filter { child, .. }
            | Aggregate { child, .. }
            | Distinct(child)
            | Sort { child, .. }
            | GlobalLimit { child, .. }
            | LocalLimit { child, .. }
            | Offset { child, .. }
            | Sample { child, .. }
            | Generate(crate::Generate { child, .. })
            | Expand { child, .. }
            | Window { child, .. }
            | WindowGroupLimit { child, .. }
            | Repartition { child, .. }
            | RepartitionByExpression { child, .. }
            | LateralJoin { left: child, .. }
            | DomainJoin { child, .. }
            | SubqueryAlias { child, .. }
            | View { child, .. }
            | CteRelationDef { child, .. }
            | PipeOperator(child)
            | ResolvedHint { child, .. } => smallvec![child],
            UnresolvedUsingJoin { left, right, .. }
            | Join { left, right, .. }
            | Except { left, right, .. }
            | Intersect { left, right, .. } => smallvec![left, right],
            UnionLoop { anchor, step, .. } => smallvec![anchor, step],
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

    /// The pattern of this operator alone.
    fn pattern(&self) -> Pattern {
        match self {
            UnresolvedRelation(_)
            | UnresolvedInlineTable { .. }
            | UnresolvedTableValuedFunction { .. }
            | UnresolvedColumnAliases { .. } => Pattern::UnresolvedRelation,
            UnresolvedHaving { .. } | UnresolvedQualify { .. } => Pattern::UnresolvedHaving,
            UnresolvedWith { .. } | WithCte { .. } | CteRelationDef { .. } | CteRelationRef { .. } => {
                Pattern::Cte
            }
            Pivot { .. } | Unpivot { .. } => Pattern::Pivot,
            UnresolvedHint { .. } | ResolvedHint { .. } => Pattern::Hint,
            OneRowRelation => Pattern::Any,
            LocalRelation { .. } => Pattern::LocalRelation,
            Range(_) | Relation { .. } | HiveTableRelation { .. } => Pattern::Relation,
            Project { .. } => Pattern::Project,
            Filter { .. } => Pattern::Filter,
            Aggregate { .. } => Pattern::Aggregate,
            Distinct(_) => Pattern::Distinct,
            Sort { .. } => Pattern::Sort,
            LimitAll(_) | GlobalLimit { .. } | LocalLimit { .. } | Offset { .. } => Pattern::Limit,
            Sample { .. } => Pattern::Nondeterministic,
            UnresolvedGenerate { .. } | Generate(_) => Pattern::Generate,
            Expand { .. } => Pattern::Expand,
            WithWindowDefinition { .. } | Window { .. } | WindowGroupLimit { .. } => Pattern::Window,
            Repartition { .. } | RepartitionByExpression { .. } => Pattern::Repartition,
            UnresolvedUsingJoin { .. } | Join { .. } | LateralJoin { .. } | DomainJoin { .. } => {
                Pattern::Join
            }
            UnionLoop { .. } | UnionLoopRef { .. } => Pattern::UnionLoop,
            Union(_) => Pattern::Union,
            Except { .. } => Pattern::Except,
            Intersect { .. } => Pattern::Intersect,
            SubqueryAlias { .. } | PipeOperator(_) => Pattern::SubqueryAlias,
            View { .. } => Pattern::View,
            Command(_) => Pattern::Command,
        }
    }

    /// The patterns at or below an operator of this kind, and its extent.
    pub(crate) fn summary(&self) -> (Patterns, Extent) {
        let inputs = self.children().into_iter().map(|input| (input.patterns(), input.extent()));
        let below = inputs.chain(self.expressions().into_iter().map(|expr| (expr.patterns(), expr.extent())));
        let mut patterns = Pattern::Any | self.pattern();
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

    /// Whether one of the expressions of this operator alone has any of `patterns`.
    pub fn holds(&self, patterns: impl Into<Patterns>) -> bool {
        let patterns = patterns.into();
        self.expressions().iter().any(|expr| expr.contains(patterns))
    }

    /// Whether all the expressions of this operator alone are deterministic.
    pub fn expressions_are_deterministic(&self) -> bool {
        self.expressions().into_iter().all(Expr::is_deterministic)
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
