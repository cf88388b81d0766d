//! Finding the outer columns that a plan reads, and the inner columns that can be read in their place.

use crate::prelude::*;

/// Whether `plan` reads a column of the query around it.
pub(in crate::subqueries) fn has_outer_references(plan: &Plan) -> bool {
    plan.contains(Pattern::OuterReference)
}

pub(super) fn outer_reference(column: &Attribute) -> Expr {
    ExprKind::OuterReference(column.clone()).into()
}

fn as_outer(expr: &Expr) -> Option<&Attribute> {
    if let ExprKind::OuterReference(column) = expr.kind() { Some(column) } else { None }
}

/// The two sides of `inner = outer`, written either way round, where `outer` reads no inner column.
pub(in crate::subqueries) fn inner_equal_to_outer(predicate: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Comparison { op: ComparisonOp::Equal | ComparisonOp::NullSafeEqual, left, right } =
        predicate.kind()
    else {
        return None;
    };
    let fits = |(inner, outer): &(&Expr, &Expr)| {
        !inner.contains(Pattern::OuterReference) && outer.attributes().next().is_none()
    };
    [(left, right), (right, left)].into_iter().find(fits)
}

/// A set of outer columns, in the order that they were met.
#[derive(Clone, Default)]
pub(super) struct OuterColumns(pub Vec<Attribute>);

impl OuterColumns {
    /// Adds those that `exprs` read.
    pub fn add<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for column in exprs.into_iter().flat_map(Expr::nodes).filter_map(as_outer) {
            if !self.0.iter().any(|known| known.id == column.id) {
                self.0.push(column.clone());
            }
        }
    }

    /// Adds those that any operator of `plan` reads.
    pub fn add_all_in(&mut self, plan: &Plan) {
        self.add(plan.nodes().flat_map(Plan::expressions));
    }

    /// Removes those that have a stand-in.
    pub fn remove(&mut self, stand_ins: &StandIns) {
        self.0.retain(|column| stand_ins.get(column).is_none());
    }

    /// In the order that Spark lists a domain in.
    pub fn sorted(&self) -> Vec<Attribute> {
        let mut columns = self.0.clone();
        columns.sort_by_key(|column| (column.name.clone(), column.id));
        columns
    }
}

/// Pairs of an outer column and an inner one that equals it, in every row that the join will keep.
#[derive(Clone, Default)]
pub(super) struct StandIns(pub Vec<(Attribute, Attribute)>);

impl StandIns {
    /// Those that follow from predicates of the form `inner = outer`.
    pub fn implied_by(predicates: &[Expr]) -> StandIns {
        let pair =
            |(inner, outer): (&Expr, &Expr)| Some((as_outer(outer)?.clone(), inner.as_attribute()?.clone()));
        StandIns(predicates.iter().filter_map(inner_equal_to_outer).filter_map(pair).collect())
    }

    /// Of several for the same column, it is the last.
    pub fn get(&self, outer: &Attribute) -> Option<&Attribute> {
        self.0.iter().rev().find(|(column, _)| column.id == outer.id).map(|(_, inner)| inner)
    }

    pub fn extend(&mut self, other: StandIns) {
        self.0.extend(other.0);
    }

    pub fn apply(&self, expr: &Expr) -> Expr {
        expr.transform_up(Pattern::OuterReference, |part| Some(self.get(as_outer(part)?)?.into()))
    }

    pub fn apply_to_all(&self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.apply(expr)).collect()
    }

    /// `inner <=> outer` for each pair. A NULL in the outer row is a value like any other here.
    pub fn conditions(&self) -> Vec<Expr> {
        let same = |(outer, inner): &(Attribute, Attribute)| {
            Expr::from(inner).compare(ComparisonOp::NullSafeEqual, &outer_reference(outer))
        };
        self.0.iter().map(same).collect()
    }
}
