//! Makes [`Expr`] a tree: its children, and the patterns that it shows to rules.

use catalyst_tree::{Children, Extent, Pattern, Patterns, TreeNode};
use smallvec::smallvec;

use crate::ExprKind::*;
use crate::window::spec_expressions;
use crate::{Expr, ExprKind};

/// Lists the children of a kind. One list serves both `&` and `&mut`, so the two cannot disagree.
macro_rules! children {
    ($kind:expr, $($borrow:tt)+) => {
        match $kind {
            UnresolvedAttribute(_) | UnresolvedLambdaVariable { .. } | Star(_) | UnresolvedOrdinal(_) => smallvec![],
            Literal(_) | Attribute(_) | BoundReference { .. } | LambdaVariable(_) => smallvec![],
            StarExcept { .. } | StarLike { .. } | OuterReference(_) | LateralAlias(_) => smallvec![],
            DataFrameColumn { .. } => smallvec![],
            MultiAlias { child, .. } | PipeItem { child, .. } => smallvec![child],
            UnresolvedWindow { function, spec, .. } => std::iter::once(function).chain(spec_expressions!(spec)).collect(),
            Window(crate::WindowCall { call: crate::AggregateCall { args, filter, .. }, spec }) => {
                IntoIterator::into_iter(args).chain(filter).chain(spec_expressions!(spec)).collect()
            }
            GroupingSets { sets, .. } => IntoIterator::into_iter(sets).flatten().collect(),
            Grouping { columns, .. } => IntoIterator::into_iter(columns).collect(),
            Subquery(crate::Subquery { outer, join_condition, .. }) => IntoIterator::into_iter(outer).chain(join_condition).collect(),
            InSubquery { values, query } => IntoIterator::into_iter(values).chain([query]).collect(),
            UnresolvedAlias(child) | Not(child) | IsNull(child) | IsNotNull(child) => smallvec![child],
            Alias { child, .. } | GetStructField { child, .. } | InSet { value: child, .. } => smallvec![child],
            Replaceable { replacement, .. } => smallvec![replacement],
            Cast(cast) => smallvec![$($borrow)+ cast.child],
            UnresolvedExtractValue { child, key } => smallvec![child, key],
            Arithmetic { left, right, .. } | Comparison { left, right, .. } => smallvec![left, right],
            And(left, right) | Or(left, right) => smallvec![left, right],
            Lambda(crate::Lambda { body, parameters, .. }) => std::iter::once(body).chain(parameters).collect(),
            If { condition, then, otherwise } => smallvec![condition, then, otherwise],
            In { value, list } => std::iter::once(value).chain(list).collect(),
            CaseWhen { branches, otherwise } => {
                IntoIterator::into_iter(branches).flat_map(|(when, then)| [when, then]).chain(otherwise).collect()
            }
            Coalesce(args) | Call { args, .. } | Generator { args, .. } => IntoIterator::into_iter(args).collect(),
            NamedArgument { value, .. } => smallvec![value],
            UnresolvedFunction { args, filter, order, .. } => {
                let keys = IntoIterator::into_iter(order).map(|crate::SortOrder { child, .. }| child);
                IntoIterator::into_iter(args).chain(filter).chain(keys).collect()
            }
            Aggregate(crate::AggregateCall { args, filter, .. }) => {
                IntoIterator::into_iter(args).chain(filter).collect()
            }
        }
    };
}

impl ExprKind {
    pub(crate) fn children(&self) -> Children<'_, Expr> {
        children!(self, &)
    }

    fn children_mut(&mut self) -> smallvec::SmallVec<[&mut Expr; 2]> {
        children!(self, &mut)
    }

    /// The patterns at or below a node of this kind, and its extent.
    pub(crate) fn summary(&self) -> (Patterns, Extent) {
        let children = self.children();
        let patterns = children.iter().fold(self.own_patterns(), |all, child| all | child.patterns());
        let hidden = match self {
            Subquery(subquery) => Some(subquery.plan.extent_inside()),
            // Until they are resolved, the analyzer walks these too.
            Replaceable { written, .. } => {
                Some(Extent::above(0, written.iter().filter(|arg| !arg.is_resolved()).map(Expr::extent)))
            }
            _ => None,
        };
        (patterns, Extent::above(1, children.into_iter().map(Expr::extent).chain(hidden)))
    }

    fn own_patterns(&self) -> Patterns {
        let mut patterns = Pattern::Any | self.own_pattern();
        if matches!(self, Literal(literal) if literal.value.is_null()) {
            patterns |= Pattern::NullLiteral;
        }
        if matches!(self, Call { function, .. } if !function.deterministic) {
            patterns |= Pattern::Nondeterministic;
        }
        if let Subquery(subquery) = self {
            patterns |= subquery.patterns();
        }
        if self.fallback().is_some() {
            patterns |= Pattern::CodegenFallback;
        }
        patterns
    }

    fn own_pattern(&self) -> Pattern {
        match self {
            UnresolvedAttribute(_) | DataFrameColumn { .. } | UnresolvedExtractValue { .. } => {
                Pattern::UnresolvedAttribute
            }
            Star(_) | StarExcept { .. } | StarLike { .. } => Pattern::Star,
            MultiAlias { .. } | Generator { .. } => Pattern::Generator,
            UnresolvedLambdaVariable { .. } | LambdaVariable(_) | Lambda(_) => Pattern::Lambda,
            UnresolvedWindow { .. } | Window(_) => Pattern::WindowCall,
            GroupingSets { .. } | Grouping { .. } => Pattern::Grouping,
            PipeItem { .. } => Pattern::PipeItem,
            OuterReference(_) => Pattern::OuterReference,
            LateralAlias(_) => Pattern::LateralAlias,
            Subquery(_) | InSubquery { .. } => Pattern::Subquery,
            UnresolvedFunction { .. } => Pattern::UnresolvedFunction,
            UnresolvedAlias(_) => Pattern::UnresolvedAlias,
            UnresolvedOrdinal(_) => Pattern::UnresolvedOrdinal,
            Literal(_) => Pattern::Literal,
            Attribute(_) => Pattern::Attribute,
            Alias { .. } => Pattern::Alias,
            Cast(_) => Pattern::Cast,
            Arithmetic { .. } => Pattern::Arithmetic,
            Comparison { .. } => Pattern::Comparison,
            And(..) | Or(..) => Pattern::AndOr,
            Not(_) => Pattern::Not,
            IsNull(_) | IsNotNull(_) => Pattern::NullCheck,
            In { .. } | InSet { .. } => Pattern::In,
            If { .. } | CaseWhen { .. } => Pattern::Conditional,
            Coalesce(_) => Pattern::Coalesce,
            GetStructField { .. } => Pattern::GetStructField,
            Call { function, .. } if matches!(function.body, crate::Body::Generator { .. }) => {
                Pattern::Generator
            }
            Call { .. } => Pattern::Call,
            Replaceable { .. } => Pattern::Replaceable,
            Aggregate(_) => Pattern::AggregateCall,
            BoundReference { .. } | NamedArgument { .. } => Pattern::Any,
        }
    }
}

impl TreeNode for Expr {
    fn children(&self) -> Children<'_, Expr> {
        self.kind().children()
    }

    fn with_children(&self, replace: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        let mut kind = self.kind().clone();
        for child in kind.children_mut() {
            *child = replace(child);
        }
        if let Call { function: crate::Function { body: crate::Body::HigherOrder(body), .. }, args, .. } =
            &mut kind
        {
            body.fit_lambdas(args);
        }
        Expr::new(kind, self.span())
    }

    fn patterns(&self) -> Patterns {
        self.0.patterns()
    }

    fn is_same(&self, other: &Expr) -> bool {
        self.0.is_same(&other.0)
    }
}
