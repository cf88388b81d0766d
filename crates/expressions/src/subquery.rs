//! Queries inside expressions.
//!
//! Plans hold expressions, and a subquery makes an expression hold a plan. This is the one place where that
//! cycle is broken: an expression knows its plan only as a [`SubqueryPlan`].

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use catalyst_tree::{Extent, Pattern, Patterns, TreeNode};
use catalyst_types::{DataType, Result, bail};

use crate::{Attribute, Expr, ExprId, ExprKind};

/// What an expression needs to know about the logical or physical plan inside it.
pub trait SubqueryPlan: Any + Send + Sync {
    /// The columns that the plan outputs.
    fn columns(&self) -> &[Attribute];
    /// Whether everything in the plan is resolved.
    fn is_analyzed(&self) -> bool;
    /// The kinds of node in the plan, so that a rule can skip a subquery with nothing for it.
    fn patterns_inside(&self) -> Patterns;
    /// `==`, for a plan whose type is hidden.
    fn equals(&self, other: &dyn SubqueryPlan) -> bool;

    /// `subquery`, which is over this plan, with ids that depend only on the plan's shape.
    fn renumbered(&self, subquery: &Subquery) -> Subquery {
        subquery.clone()
    }

    /// How large the plan is, if that is kept track of.
    fn extent_inside(&self) -> Extent {
        Extent::default()
    }

    /// How a scalar subquery over this plan is shown.
    fn label(&self, _id: ExprId) -> Option<String> {
        None
    }
}

/// A shared [`SubqueryPlan`].
#[derive(Clone)]
pub struct InnerPlan(Arc<dyn SubqueryPlan>);

/// A query that is computed for each row of the operator that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subquery {
    /// How its rows are used.
    pub kind: SubqueryKind,
    /// The query. It is not a child, so a rule must enter it on purpose.
    pub plan: InnerPlan,
    /// What it reads from that row. Inside the plan, those columns are [`ExprKind::OuterReference`]s. It is
    /// *correlated* if there are any.
    pub outer: Vec<Expr>,
    /// The conditions on outer columns that the optimizer has pulled out of the plan, to join it on.
    pub join_condition: Vec<Expr>,
    /// What the user asked of that join.
    pub hint: Option<JoinStrategyHint>,
    /// Its identity, which plans show after a `#`.
    pub id: ExprId,
}

/// How a relation, or a subquery, should be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JoinStrategyHint {
    /// `/*+ BROADCAST(t) */`: copy it to every partition of the other side.
    Broadcast,
    /// `/*+ MERGE(t) */`: shuffle and sort both sides, and merge them.
    ShuffleMerge,
    /// `/*+ SHUFFLE_HASH(t) */`: shuffle both sides, and make a hash table of this one.
    ShuffleHash,
    /// `/*+ SHUFFLE_REPLICATE_NL(t) */`: try every pair of rows, as a Cartesian product.
    ShuffleReplicateNestedLoop,
}

impl fmt::Display for JoinStrategyHint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            JoinStrategyHint::Broadcast => "broadcast",
            JoinStrategyHint::ShuffleMerge => "merge",
            JoinStrategyHint::ShuffleHash => "shuffle_hash",
            JoinStrategyHint::ShuffleReplicateNestedLoop => "shuffle_replicate_nl",
        };
        write!(f, "(strategy={name})")
    }
}

/// What is made of a subquery's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubqueryKind {
    /// Its one value, or NULL if it has no rows.
    Scalar {
        /// Whether its aggregate gives a row even for an outer row that matches nothing, which a join would lose.
        may_have_count_bug: bool,
        /// Whether only running it can show that an outer row matches at most one row.
        needs_single_join: bool,
    },
    /// Whether it has any rows.
    Exists,
    /// The rows that an [`ExprKind::InSubquery`] searches.
    List,
    /// The right side of a lateral join.
    Lateral,
}

impl SubqueryKind {
    /// A scalar subquery that the optimizer has not looked at.
    pub const SCALAR: SubqueryKind =
        SubqueryKind::Scalar { may_have_count_bug: false, needs_single_join: false };
}

impl Subquery {
    /// A subquery that reads nothing from outside, as far as is known yet.
    pub fn new(kind: SubqueryKind, plan: impl SubqueryPlan) -> Subquery {
        Subquery {
            kind,
            plan: InnerPlan(Arc::new(plan)),
            outer: Vec::new(),
            join_condition: Vec::new(),
            hint: None,
            id: ExprId::fresh(),
        }
    }

    /// The plan, if it is a `P`.
    pub fn plan_as<P: SubqueryPlan>(&self) -> Option<&P> {
        (&*self.plan as &dyn Any).downcast_ref()
    }

    /// The same subquery, under the same id, over a rewritten plan.
    pub fn with_plan(&self, plan: impl SubqueryPlan) -> Subquery {
        Subquery { plan: InnerPlan(Arc::new(plan)), ..self.clone() }
    }

    /// Whether it reads columns of the query around it.
    pub fn is_correlated(&self) -> bool {
        !self.outer.is_empty()
    }

    /// The first `count` columns if the rest are there only for `join_condition` to read, and otherwise all.
    fn selected(&self, count: usize) -> &[Attribute] {
        let columns = self.plan.columns();
        if self.join_condition.is_empty() { columns } else { &columns[..count.min(columns.len())] }
    }

    pub(crate) fn data_type(&self) -> Result<DataType> {
        match (self.kind, self.selected(1)) {
            (SubqueryKind::Scalar { .. }, [column]) => Ok(column.data_type.clone()),
            (SubqueryKind::Scalar { .. }, columns) => bail!(
                "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
                "A subquery that is used as a value must have one column, not {}.",
                columns.len()
            ),
            (SubqueryKind::Exists, _) => Ok(DataType::Boolean),
            (_, columns) => Ok(DataType::Struct(columns.iter().map(Attribute::field).collect())),
        }
    }

    /// The plan's own aggregates and aliases are nothing to the operator around it, so few patterns show through.
    pub(crate) fn patterns(&self) -> Patterns {
        let showing = [Pattern::Cte, Pattern::Nondeterministic].into_iter();
        showing
            .filter(|pattern| self.plan.patterns_inside().intersects(*pattern))
            .fold(Pattern::Subquery.into(), |all, next| all | next)
    }
}

/// Checks that `values IN (query)` compares like with like.
pub(crate) fn check_in_subquery(values: &[Expr], query: &Expr) -> Result<DataType> {
    let columns = query.as_subquery().map_or(&[][..], |query| query.selected(values.len()));
    if values.len() != columns.len() {
        let (left, right) = (values.len(), columns.len());
        bail!(
            "DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH",
            "IN has {left} values on its left, but its subquery has {right} columns."
        );
    }
    for (index, (value, column)) in values.iter().zip(columns).enumerate() {
        if !value.data_type().same_structure(&column.data_type) {
            let (left, right) = (value.data_type().sql(), column.data_type.sql());
            bail!(
                "DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH",
                "IN cannot compare {left} with the {right} column `{}`.",
                column.name
            );
        }
        crate::Input::Orderable.check(index, value)?;
    }
    Ok(DataType::Boolean)
}

impl From<Subquery> for Expr {
    fn from(subquery: Subquery) -> Expr {
        ExprKind::Subquery(subquery).into()
    }
}

impl Expr {
    /// The subquery at the root of this expression. It does not look further down.
    pub fn as_subquery(&self) -> Option<&Subquery> {
        if let ExprKind::Subquery(subquery) = self.kind() { Some(subquery) } else { None }
    }

    /// The subqueries in this expression, but not those inside their plans.
    pub fn subqueries(&self) -> impl Iterator<Item = &Subquery> {
        self.contains(Pattern::Subquery)
            .then(|| self.nodes())
            .into_iter()
            .flatten()
            .filter_map(Expr::as_subquery)
    }

    /// Whether any subquery in this expression reads the row that it is computed for.
    pub fn has_correlated_subquery(&self) -> bool {
        self.subqueries().any(Subquery::is_correlated)
    }

    /// Turns each outer reference into a plain one, for use in the query that it refers to.
    pub fn without_outer_references(&self) -> Expr {
        self.transform_up(Pattern::OuterReference, |expr| {
            if let ExprKind::OuterReference(column) = expr.kind() { Some(column.into()) } else { None }
        })
    }
}

impl std::ops::Deref for InnerPlan {
    type Target = dyn SubqueryPlan;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for InnerPlan {
    fn eq(&self, other: &Self) -> bool {
        self.equals(&**other)
    }
}

impl Eq for InnerPlan {}

impl Hash for InnerPlan {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.columns().len().hash(state);
    }
}

impl fmt::Debug for InnerPlan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.columns().fmt(f)
    }
}
