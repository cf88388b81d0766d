//! Pipe syntax: `FROM orders |> WHERE price > 1 |> AGGREGATE count(*) GROUP BY item`.
//!
//! Each step is the ordinary operator for that clause, over the steps before it.

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::Result;
use catalyst_types::settings::GROUP_BY_ORDINAL;

use super::hints::hinted;
use super::sample::sampled;
use super::select::as_select_item;
use crate::parser::Parser;

/// The words that a step can start with.
const STEPS: &str = "SELECT EXTEND SET DROP AS WHERE PIVOT UNPIVOT TABLESAMPLE JOIN INNER CROSS LEFT RIGHT FULL NATURAL \
    SEMI ANTI UNION EXCEPT INTERSECT ORDER SORT LIMIT OFFSET AGGREGATE";

impl Parser<'_> {
    /// A pipe is `|>`, or a `|` before a word that could be no operand of it.
    pub fn sees_pipe(&self) -> bool {
        let starts_step = || STEPS.split_whitespace().any(|step| self.ahead(1).is(step));
        self.sees("|>")
            || (self.sees("|")
                && starts_step()
                && !self.ahead(2).follows_a_column()
                && !self.ahead(2).is("FROM"))
    }

    /// `plan`, followed by any number of steps.
    pub(super) fn pipes(&mut self, mut plan: Plan) -> Result<Plan> {
        while self.sees_pipe() {
            let start = self.advance().start;
            plan = self.step(plan)?;
            self.check_built(start, plan.extent())?;
        }
        Ok(plan)
    }

    fn step(&mut self, input: Plan) -> Result<Plan> {
        let start = self.start();
        let kind = if self.eat("SELECT") {
            return self.select_step(start, input);
        } else if self.eat("EXTEND") {
            let added = self.list(|parser| parser.pipe_item("EXTEND"))?;
            PlanKind::Project {
                list: [vec![ExprKind::Star(Vec::new()).into()], added].concat(),
                child: input,
            }
        } else if self.eat("SET") {
            return Ok(self
                .list(Self::assignment)?
                .into_iter()
                .fold(input, |plan, star| plan.project(vec![star])));
        } else if self.eat("DROP") {
            let except = self.list(Self::qualified_name)?;
            let rest =
                self.expr_from(start, ExprKind::StarExcept { target: Vec::new(), except, replacement: None });
            PlanKind::Project { list: vec![rest], child: input }
        } else if self.eat("AS") {
            PlanKind::SubqueryAlias { name: vec![self.declared_name()?], child: input }
        } else if self.eat("WHERE") {
            let condition = self.expression()?;
            if self.sees_window_clause() {
                return Err(self.error_from(
                    start,
                    "NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE.WINDOW_CLAUSE",
                    "WHERE takes no WINDOW clause.",
                ));
            }
            PlanKind::Filter { condition, child: PlanKind::PipeOperator(input).into() }
        } else if self.eat("AGGREGATE") {
            self.aggregate_step(input)?
        } else if let Some(join) = self.join_with(&input)? {
            join
        } else if self.sees_set_operator() {
            self.set_operation(start, input, Self::query_primary)?
        } else {
            return self.last_clause_step(input);
        };
        Ok(self.plan_from(start, kind))
    }

    fn select_step(&mut self, start: usize, child: Plan) -> Result<Plan> {
        let (hints, distinct) = (self.hints()?, self.eat_quantifier() == Some(true));
        let list = self.list(|parser| parser.pipe_item("SELECT"))?;
        let kind = match self.after("GROUP BY", Self::grouping)? {
            Some(grouping) => {
                PlanKind::Aggregate { grouping, list: list.iter().map(unmarked).collect(), child }
            }
            None => PlanKind::Project { list, child },
        };
        let plan = self.plan_from(start, kind);
        let plan = if distinct { self.plan_from(start, PlanKind::Distinct(plan)) } else { plan };
        Ok(hinted(self.window_clause(plan, true)?, hints))
    }

    fn last_clause_step(&mut self, input: Plan) -> Result<Plan> {
        if let sample @ Some(_) = self.sample()? {
            return Ok(sampled(input, sample));
        }
        let other_reshaping = if self.sees("PIVOT") { "UNPIVOT (" } else { "PIVOT (" };
        if !self.sees("LATERAL")
            && let Some(reshaped) = self.reshaped(&input)?
        {
            if self.sees(other_reshaping) {
                let message = "PIVOT and UNPIVOT are two steps. Put |> between them.";
                return Err(self.error_from(self.start(), "NOT_ALLOWED_IN_FROM.UNPIVOT_WITH_PIVOT", message));
            }
            return Ok(reshaped);
        }
        let (start, input) = (self.start(), Plan::from(PlanKind::PipeOperator(input)));
        let sorted = self.order_and_distribution(input.clone())?;
        if self.sees_window_clause() {
            let message = "In a pipe, only SELECT takes a WINDOW clause.";
            return Err(self.error_from(start, "UNSUPPORTED_FEATURE.CLAUSE_WITH_PIPE_OPERATORS", message));
        }
        let limited = self.limit_and_offset(sorted.clone())?;
        match (sorted.is_same(&input), limited.is_same(&sorted)) {
            (true, true) => Err(self.expected("a pipe operator")),
            (false, false) => Err(self.error_from(
                start,
                "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS",
                "Sorting and limiting are two steps. Put |> between them.",
            )),
            _ => Ok(limited),
        }
    }

    /// An item of a select list, marked so that the analyzer can check it for aggregates.
    fn pipe_item(&mut self, clause: &'static str) -> Result<Expr> {
        let item = self.named_expression()?;
        let mark =
            |child: &Expr| Expr::new(ExprKind::PipeItem { child: child.clone(), clause }, child.span());
        Ok(match item.kind() {
            ExprKind::Star(_) | ExprKind::StarExcept { .. } if clause == "SELECT" => item,
            ExprKind::UnresolvedAttribute(_) if clause != "AGGREGATE" => item,
            ExprKind::Alias { .. } | ExprKind::MultiAlias { .. } => item.map_children(mark),
            _ => as_select_item(mark(&item)),
        })
    }

    /// `column = value`, as a star that has the new value in that column's place.
    fn assignment(&mut self) -> Result<Expr> {
        let (start, name) = (self.start(), self.name()?);
        self.expect("=")?;
        let child = self.expression()?;
        let replacement =
            Some(self.expr_from(start, ExprKind::PipeItem { child, clause: "SET" }).alias(name.clone()));
        Ok(self.expr_from(
            start,
            ExprKind::StarExcept { target: Vec::new(), except: vec![vec![name]], replacement },
        ))
    }

    /// `[aggregate, ...] [GROUP BY key [AS name], ...]`. The keys come first in the result.
    fn aggregate_step(&mut self, child: Plan) -> Result<PlanKind> {
        let start = self.start();
        let aggregates = if self.sees("GROUP BY") {
            Vec::new()
        } else {
            self.list(|parser| parser.pipe_item("AGGREGATE"))?
        };
        let mut keys = Vec::new();
        if self.eat("GROUP BY") {
            let is_plain = !self.sees_any(&["ALL", "ROLLUP (", "CUBE (", "GROUPING SETS"]);
            if is_plain {
                keys = self.list(|parser| parser.named_expression_before(&["WITH", "GROUPING SETS"]))?;
            }
            if !is_plain || self.sees_any(&["WITH", "GROUPING"]) || keys.iter().any(is_special) {
                let message = "AGGREGATE can group only by a plain list of expressions.";
                return Err(self.error_from(
                    start,
                    "UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE",
                    message,
                ));
            }
        }
        // Here a number is a position in the input, so it stands in the select list too.
        let keys: Vec<Expr> = keys.into_iter().map(|key| self.as_position(key, &GROUP_BY_ORDINAL)).collect();
        let list = keys.iter().cloned().map(as_select_item).chain(aggregates).collect();
        Ok(PlanKind::Aggregate { grouping: keys, list, child })
    }
}

/// Whether a key of `AGGREGATE` is more than an expression of one row.
fn is_special(key: &Expr) -> bool {
    let is_sets = |name: &str| ["ROLLUP", "CUBE"].iter().any(|word| name.eq_ignore_ascii_case(word));
    key.contains(Pattern::Star | Pattern::WindowCall | Pattern::Grouping)
        || matches!(key.kind(), ExprKind::UnresolvedFunction { name, .. } if is_sets(&name[0]))
}

fn unmarked(item: &Expr) -> Expr {
    item.transform_up(Pattern::PipeItem, |expr| match expr.kind() {
        ExprKind::PipeItem { child, .. } => Some(child.clone()),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn steps_stack_in_the_order_that_they_are_written() {
        let expected = "GlobalLimit 1 / LocalLimit 1 / PipeOperator / Aggregate ['k], ['k, unresolvedalias(pipeexpression('f(), true, AGGREGATE))] / Filter 'w / PipeOperator / [t]";
        assert_eq!(operators("FROM t |> WHERE w |> AGGREGATE f() GROUP BY k | LIMIT 1"), expected);
        assert_eq!(
            refusal("FROM t |> ORDER BY a LIMIT 1"),
            "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS"
        );
    }
}
