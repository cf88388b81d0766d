//! Rewrites the plan of a correlated subquery so that it reads no outer column.
//!
//! The new plan gives the rows for *every* outer row at once, and comes with conditions that say which rows
//! belong to which. There are two ways to be rid of an outer column:
//!
//! - Lift the predicate that reads it out of the plan, to be a condition of the join. That is the cheap way.
//! - Join the plan to the column's distinct values, its *domain*, and read those. That always works. See
//!   [`domain`].
//!
//! The walk goes down the plan, gathering in a [`Context`] the outer columns that are needed. It comes back up
//! with a [`Decorrelated`] plan, and each operator makes room for the columns that the conditions read.
//!
//! ```sql
//! SELECT (SELECT max(y) FROM u WHERE x = a) FROM t
//! -- The subquery becomes `SELECT max(y), x FROM u GROUP BY x`, to be joined on `x = a`.
//! ```

mod aggregate;
mod domain;
mod filter;
mod join;
mod limit;
mod map_lookups;
mod outer_columns;
mod set_operation;

use catalyst_expressions::{Subquery, SubqueryKind};
use catalyst_types::{Dialect, Error};
pub(super) use domain::fill_domains;
use outer_columns::{OuterColumns, StandIns};
pub(super) use outer_columns::{has_outer_references, inner_equal_to_outer};

use super::joining::RightSide;
use crate::columns::Substitution;
use crate::prelude::*;

/// Rewrites a correlated subquery. Its new plan starts with the columns of the old one, and shares none with
/// `outer_input`.
///
/// Unless `keeps_empty_groups`, an aggregate with no `GROUP BY` loses the row that it gives for no input, and the
/// caller must make up for that.
pub(super) fn decorrelate(
    subquery: &Subquery,
    outer_input: &AttributeSet,
    keeps_empty_groups: bool,
    dialect: Dialect,
) -> Result<Subquery> {
    let (plan, lookups) = map_lookups::name_map_lookups(Plan::of(subquery));
    let lookup_columns = lookups.iter().filter_map(Expr::to_attribute).map(Expr::from);
    let outer: Vec<_> = subquery.outer.iter().cloned().chain(lookup_columns).collect();
    let context = Context {
        outer: &outer,
        dialect,
        keeps_empty_groups,
        needed: OuterColumns::default(),
        lifting: Lifting::Anything,
        only_counts_rows: subquery.kind == SubqueryKind::Exists && is_slice(&plan),
    };
    let result = context.visit(&plan)?;
    let ids = |plan: &Plan| plan.output().iter().map(|column| column.id).collect::<Vec<_>>();
    let in_order = ids(&result.plan).starts_with(&ids(&plan));
    let result = if in_order { result } else { result.projected(Expr::columns(plan.output())) };

    // Once the outer references are plain columns, only their ids tell the two sides apart.
    let right =
        RightSide { plan: result.plan, conditions: result.conditions, hint: None }.apart_from(outer_input);
    let lookups = Substitution::of_aliases(&lookups);
    let restate =
        |exprs: &[Expr]| exprs.iter().map(|expr| lookups.apply(&expr.without_outer_references())).collect();
    Ok(Subquery {
        outer: restate(&outer),
        join_condition: restate(&right.conditions),
        ..subquery.with_plan(right.plan)
    })
}

fn is_slice(plan: &Plan) -> bool {
    matches!(plan.kind(), PlanKind::GlobalLimit { .. } | PlanKind::Offset { .. })
}

/// Which predicates the operators above allow to be lifted past them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lifting {
    Anything,
    /// An operator above works on groups of rows, so a predicate has to pick whole groups.
    WholeGroups,
    /// The inputs of a set operation would each need conditions of their own.
    Nothing,
}

/// What the operators above ask of the one that is being rewritten.
#[derive(Clone)]
struct Context<'a> {
    outer: &'a [Expr],
    dialect: Dialect,
    keeps_empty_groups: bool,
    /// The outer columns that they need stand-ins for.
    needed: OuterColumns,
    lifting: Lifting,
    /// Whether it is the limit at the top of an `EXISTS`, where it matters how many rows are kept, but not which.
    only_counts_rows: bool,
}

/// An operator that reads no outer column any more.
struct Decorrelated {
    plan: Plan,
    /// Which of its rows belong to an outer row.
    conditions: Vec<Expr>,
    stand_ins: StandIns,
}

impl Context<'_> {
    fn visit(&self, plan: &Plan) -> Result<Decorrelated> {
        if !has_outer_references(plan) {
            return self.with_domain(plan);
        }
        with_stack(|| match plan.kind() {
            PlanKind::Filter { condition, child } => self.filter(condition, child),
            PlanKind::Project { list, child } => {
                let input = self.needing(list).visit(child)?;
                let list = input.stand_ins.apply_to_all(list);
                Ok(input.projected(list))
            }
            PlanKind::Aggregate { grouping, list, child } => self.aggregate(grouping, list, child),
            PlanKind::Window { .. } => self.window(plan),
            _ if is_slice(plan) => self.limit(plan),
            PlanKind::Join { .. } => self.join(plan),
            PlanKind::Union(_) | PlanKind::Except { .. } | PlanKind::Intersect { .. } => {
                self.set_operation(plan)
            }
            PlanKind::Distinct(_) => self.lifting(Lifting::WholeGroups).row_by_row(plan),
            PlanKind::Expand { projections, output, child } => {
                let input = self.needing(plan.expressions()).visit(child)?;
                let added = input.keys_missing_from(output);
                let extended =
                    |row: &Vec<Expr>| [input.stand_ins.apply_to_all(row), Expr::columns(&added)].concat();
                let projections = projections.iter().map(extended).collect();
                let output = [output.as_slice(), &added].concat();
                Ok(input.under(|child| PlanKind::Expand { projections, output, child }.into()))
            }
            PlanKind::Generate(generate) if generate.unrequired.is_empty() => self.row_by_row(plan),
            PlanKind::Sort { .. }
            | PlanKind::LateralJoin { .. }
            | PlanKind::Repartition { .. }
            | PlanKind::RepartitionByExpression { .. }
            | PlanKind::ResolvedHint { .. }
            | PlanKind::SubqueryAlias { .. } => self.row_by_row(plan),
            _ => Err(Error::not_implemented("reading a column of an outer query below this operator")),
        })
    }

    /// An operator that passes on all of its input's columns needs only to read the stand-ins.
    fn row_by_row(&self, plan: &Plan) -> Result<Decorrelated> {
        let input = self.needing(plan.expressions()).visit(plan.children()[0])?;
        let operator = plan.map_expressions(|expr| input.stand_ins.apply(expr));
        Ok(input.under(|child| operator.with_child(child)))
    }

    /// This context, also needing the outer columns that `exprs` read.
    fn needing<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Self {
        let mut context = self.clone();
        context.needed.add(exprs);
        context
    }

    /// This context, lifting no more than `limit`.
    fn lifting(&self, limit: Lifting) -> Self {
        Context { lifting: self.lifting.max(limit), ..self.clone() }
    }
}

impl Decorrelated {
    fn unchanged(plan: &Plan) -> Decorrelated {
        Decorrelated { plan: plan.clone(), conditions: Vec::new(), stand_ins: StandIns::default() }
    }

    /// Puts an operator on top.
    fn under(self, operator: impl FnOnce(Plan) -> Plan) -> Decorrelated {
        Decorrelated { plan: operator(self.plan), ..self }
    }

    /// Puts a projection on top, which also passes on the keys.
    fn projected(self, list: Vec<Expr>) -> Decorrelated {
        let list = self.with_keys(list);
        self.under(|child| child.project(list))
    }

    /// The *keys* are the columns that the conditions read. These are the ones that `columns` lacks.
    fn keys_missing_from(&self, columns: &[Attribute]) -> Vec<Attribute> {
        let mut seen: AttributeSet = columns.iter().collect();
        self.conditions.iter().flat_map(Expr::attributes).filter(|key| seen.insert(key)).cloned().collect()
    }

    /// `list`, and then each key that it does not give.
    fn with_keys(&self, mut list: Vec<Expr>) -> Vec<Expr> {
        let given: Vec<_> = list.iter().filter_map(Expr::to_attribute).collect();
        list.extend(Expr::columns(&self.keys_missing_from(&given)));
        list
    }
}

#[cfg(test)]
mod tests {
    use crate::subqueries::RewriteLateralSubquery;
    use crate::testing::{Outcome, after};

    /// The join that `subquery` becomes, when it is run for each row of `t`.
    pub(super) fn lateral(subquery: &str) -> Outcome {
        after(RewriteLateralSubquery, &format!("SELECT * FROM t, LATERAL ({subquery})"))
    }

    #[test]
    fn a_projection_passes_on_what_the_join_reads() {
        lateral("SELECT y FROM u WHERE x > a").has("Join Inner, (x > a) t Project [y, x] u");
    }
}
