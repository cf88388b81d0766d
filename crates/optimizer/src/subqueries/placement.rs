//! Finds the input to join a subquery to, so that the operator that held it can read its result as a column.
//!
//! Most operators have just one input. A join has two, and the subquery goes to the one that it reads. In an
//! aggregate, a subquery of an aggregate's result has to wait until that is computed.

use catalyst_types::bail;

use super::with_columns_of;
use crate::columns::named;
use crate::prelude::*;

/// A way to compute some subqueries by a join.
pub(super) trait Joiner {
    /// Whether this very expression is one of them.
    fn handles(&self, expr: &Expr) -> bool;

    /// Joins it to `input`, and gives what to read in its place. `only_truth` says that its reader treats NULL as
    /// it does false.
    fn join(&self, expr: &Expr, input: &mut Plan, only_truth: bool) -> Result<Expr>;

    fn is_inside(&self, expr: &Expr) -> bool {
        expr.contains(Pattern::Subquery) && expr.nodes().any(|part| self.handles(part))
    }
}

/// Replaces the subqueries that `joiner` handles in one operator, which keeps its columns.
pub(super) fn join_subqueries(node: &Plan, joiner: &impl Joiner) -> Result<Option<Plan>> {
    if !node.expressions().into_iter().any(|expr| joiner.is_inside(expr)) {
        return Ok(None);
    }
    if let PlanKind::Aggregate { grouping, list, child } = node.kind()
        && list.iter().any(|item| reads_groups(item, grouping, joiner))
    {
        let (list, groups) = split(grouping, list, child);
        let groups = join_subqueries(&groups, joiner)?.unwrap_or(groups);
        let projection = groups.project(list);
        return Ok(Some(join_subqueries(&projection, joiner)?.unwrap_or(projection)));
    }
    let mut inputs = Inputs { plans: node.children().into_iter().cloned().collect(), joined: Vec::new() };
    let is_condition = matches!(node.kind(), PlanKind::Filter { .. } | PlanKind::Join { .. });
    let rewritten = node.try_map_expressions(|expr| {
        // An aggregate's select list must go on repeating its grouping keys, so it shares their joins.
        if !matches!(node.kind(), PlanKind::Aggregate { grouping, .. } if grouping.iter().any(|key| joiner.is_inside(key))) {
            inputs.joined.clear();
        }
        inputs.replace(expr, is_condition, joiner)
    })?;
    let mut plans = inputs.plans.into_iter();
    let rewritten = rewritten.map_children(|old| plans.next().unwrap_or_else(|| old.clone()));
    Ok(Some(with_columns_of(node, rewritten)))
}

/// The inputs of an operator, as subqueries are joined to them.
struct Inputs {
    plans: Vec<Plan>,
    /// Each subquery that is there already, and what to read for it.
    joined: Vec<(Expr, Expr)>,
}

impl Inputs {
    fn replace(&mut self, expr: &Expr, only_truth: bool, joiner: &impl Joiner) -> Result<Expr> {
        if !expr.contains(Pattern::Subquery) {
            return Ok(expr.clone());
        }
        if let Some((_, result)) = self.joined.iter().find(|(subquery, _)| subquery == expr) {
            return Ok(result.clone());
        }
        if !joiner.handles(expr) {
            return expr
                .try_map_children(|child| self.replace(child, tests_truth(expr, child, only_truth), joiner));
        }
        let whole = self.replace_in_values(expr, joiner)?;
        let Some(input) = self.plans.iter_mut().find(|input| whole.reads_only(input.output_set())) else {
            bail!(
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
                "A subquery in a join condition can read only one side of the join, but {} reads both.",
                expr.column_name()
            );
        };
        let result = joiner.join(&whole, input, only_truth)?;
        if !only_truth {
            self.joined.push((expr.clone(), result.clone()));
        }
        Ok(result)
    }

    /// What `IN` searches for can be a subquery too.
    fn replace_in_values(&mut self, expr: &Expr, joiner: &impl Joiner) -> Result<Expr> {
        expr.try_map_children(|child| match expr.kind() {
            ExprKind::Not(_) => self.replace_in_values(child, joiner),
            ExprKind::InSubquery { .. } => self.replace(child, false, joiner),
            _ => Ok(child.clone()),
        })
    }
}

/// Whether `parent` asks of `child` only whether it is true.
fn tests_truth(parent: &Expr, child: &Expr, only_truth: bool) -> bool {
    match parent.kind() {
        ExprKind::And(..) | ExprKind::Or(..) => only_truth,
        ExprKind::If { condition, .. } => condition.is_same(child),
        ExprKind::CaseWhen { branches, .. } => branches.iter().any(|(when, _)| when.is_same(child)),
        ExprKind::Aggregate(call) => call.filter.as_ref().is_some_and(|filter| filter.is_same(child)),
        ExprKind::Comparison { op: ComparisonOp::NullSafeEqual, right, .. } => *right == lit(true),
        _ => false,
    }
}

/// Whether `expr` has a subquery that is computed for each group, not for each input row.
fn reads_groups(expr: &Expr, grouping: &[Expr], joiner: &impl Joiner) -> bool {
    let per_row = matches!(expr.kind(), ExprKind::Aggregate(_)) || grouping.contains(expr);
    let in_child = || expr.children().into_iter().any(|child| reads_groups(child, grouping, joiner));
    expr.contains(Pattern::Subquery) && !per_row && (joiner.handles(expr) || with_stack(in_child))
}

/// An aggregate that gives only keys and aggregate calls, and a select list that finishes its work.
fn split(grouping: &[Expr], list: &[Expr], child: &Plan) -> (Vec<Expr>, Plan) {
    let mut computed: Vec<_> = grouping.iter().filter(|key| key.as_attribute().is_some()).cloned().collect();
    let mut extract = |part: &Expr| {
        let is_key = part.as_attribute().is_none() && grouping.contains(part);
        (is_key || matches!(part.kind(), ExprKind::Aggregate(_))).then(|| {
            let (item, column) = named("_aggregateexpression", part.clone());
            computed.push(item);
            column
        })
    };
    let list = list.iter().map(|item| item.transform_down(Pattern::Any, &mut extract)).collect();
    (list, child.aggregate(grouping.to_vec(), computed))
}

#[cfg(test)]
mod tests {
    use crate::subqueries::RewritePredicateSubquery;
    use crate::testing::after;

    #[test]
    fn a_subquery_of_an_aggregate_result_is_joined_above_it() {
        after(RewritePredicateSubquery, "SELECT count(*) IN (SELECT count(*) FROM u) FROM t")
            .has("(_aggregateexpression = count(1)) Aggregate [count(1) AS _aggregateexpression]");
    }

    #[test]
    fn a_subquery_in_a_join_condition_goes_to_the_side_that_it_reads() {
        after(RewritePredicateSubquery, "SELECT * FROM t JOIN u ON a = x OR y IN (SELECT b FROM t)")
            .has("Join Inner, ((a = x) OR exists) t Join ExistenceJoin(exists), (y = b) u");
    }
}
