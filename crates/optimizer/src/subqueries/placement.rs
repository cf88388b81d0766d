//! Finds the input to join a subquery to, so that the operator that held it can read its result as a column.
//!
//! Most operators have just one input. A join has two, and the subquery goes to the one that it reads. In an
//! aggregate, a subquery of an aggregate's result has to wait until that is computed.

use catalyst_functions::FIRST;
use catalyst_types::bail;

use crate::columns::named;
use crate::prelude::*;

/// A way to compute some subqueries by a join.
pub(super) trait Joiner {
    /// Whether this very expression is one of them.
    fn handles(&self, expr: &Expr) -> bool;

    /// Joins it to `input`, and gives what to read in its place.
    fn join(&self, expr: &Expr, input: &mut Plan) -> Result<Expr>;

    fn is_inside(&self, expr: &Expr) -> bool {
        expr.contains(Pattern::Subquery) && expr.nodes().any(|part| self.handles(part))
    }
}

/// Replaces the subqueries that `joiner` handles in one operator, which keeps its columns.
pub(super) fn join_subqueries(node: &Plan, joiner: &impl Joiner, optimizer: &Optimizer) -> Result<Plan> {
    if !node.expressions().into_iter().any(|expr| joiner.is_inside(expr)) {
        return Ok(node.clone());
    }
    if let PlanKind::Aggregate { grouping, list, child } = node.kind()
        && list.iter().any(|item| needs_result(item, grouping, joiner))
    {
        let (list, groups) = split(grouping, list, child);
        let groups = join_subqueries(&groups, joiner, optimizer)?;
        return join_subqueries(&groups.project(list), joiner, optimizer);
    }
    let mut inputs =
        Inputs { plans: node.children().into_iter().cloned().collect(), joined: Vec::new(), node };
    let rewritten = node.try_map_expressions(|expr| inputs.replace(expr, joiner))?;
    let mut plans = inputs.plans.into_iter();
    let rewritten = rewritten.map_children(|old| plans.next().unwrap_or_else(|| old.clone()));
    Ok(with_one_value_per_group(&rewritten, optimizer).with_output_of(node))
}

/// The inputs of an operator, as subqueries are joined to them.
struct Inputs<'a> {
    node: &'a Plan,
    plans: Vec<Plan>,
    /// Each subquery so far, and what to read for it. `BETWEEN` repeats one, and needs only one join.
    joined: Vec<(Expr, Expr)>,
}

impl Inputs<'_> {
    fn replace(&mut self, expr: &Expr, joiner: &impl Joiner) -> Result<Expr> {
        if !expr.contains(Pattern::Subquery) {
            return Ok(expr.clone());
        }
        let in_filter = matches!(self.node.kind(), PlanKind::Filter { .. });
        let is_repeat = |earlier: &Expr| earlier == expr || (in_filter && earlier.semantic_eq(expr));
        if let Some((_, result)) = self.joined.iter().find(|(earlier, _)| is_repeat(earlier)) {
            return Ok(result.clone());
        }
        // `1 IN (...)` in a join condition belongs to neither side. It runs once, as a scalar subquery does.
        let is_constant = || self.plans.len() > 1 && expr.attributes().next().is_none();
        if !joiner.handles(expr) || is_constant() {
            return expr.try_map_children(|child| self.replace(child, joiner));
        }
        let whole = self.replace_in_values(expr, joiner)?;
        let Some(input) = self.plans.iter_mut().find(|input| whole.reads_only(input.output_set())) else {
            bail!(
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
                "A subquery in a join condition can read only one side of the join, but {} reads both.",
                expr.column_name()
            );
        };
        let result = joiner.join(&whole, input)?;
        self.joined.push((expr.clone(), result.clone()));
        Ok(result)
    }

    /// What `IN` searches for can be a subquery too.
    fn replace_in_values(&mut self, expr: &Expr, joiner: &impl Joiner) -> Result<Expr> {
        expr.try_map_children(|child| match expr.kind() {
            ExprKind::Not(_) => self.replace_in_values(child, joiner),
            ExprKind::InSubquery { .. } => self.replace(child, joiner),
            _ => Ok(child.clone()),
        })
    }
}

/// Whether `expr` has a subquery that cannot be joined below its aggregate: it reads an aggregate's result, or
/// has to have a value even if there are no input rows.
fn needs_result(expr: &Expr, grouping: &[Expr], joiner: &impl Joiner) -> bool {
    if !expr.contains(Pattern::Subquery) || matches!(expr.kind(), ExprKind::Aggregate(_)) {
        return false;
    }
    (joiner.handles(expr) && (grouping.is_empty() || expr.contains(Pattern::AggregateCall)))
        || with_stack(|| expr.children().into_iter().any(|child| needs_result(child, grouping, joiner)))
}

/// A subquery of the grouping keys has the same result for a whole group, but its column is not a key itself.
/// So an aggregate reads it through `first`.
fn with_one_value_per_group(plan: &Plan, optimizer: &Optimizer) -> Plan {
    fn wrap(expr: &Expr, grouping: &[Expr], optimizer: &Optimizer) -> Expr {
        match expr.kind() {
            _ if grouping.iter().any(|key| key.semantic_eq(expr)) => expr.clone(),
            ExprKind::Aggregate(_) | ExprKind::Subquery(_) => expr.clone(),
            ExprKind::Attribute(_) => FIRST.call(vec![expr.clone(), lit(false)], optimizer.dialect),
            _ => expr.map_children(|child| wrap(child, grouping, optimizer)),
        }
    }
    let PlanKind::Aggregate { grouping, list, child } = plan.kind() else { return plan.clone() };
    child.aggregate(grouping.clone(), list.iter().map(|item| wrap(item, grouping, optimizer)).collect())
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
