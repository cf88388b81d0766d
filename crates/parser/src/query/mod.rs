//! Queries, from the outside in: `WITH`, then `ORDER BY` and `LIMIT`, then set operations.
//!
//! Each clause wraps the plan of those that are applied before it, so the plan reads from the bottom up in the
//! order that the query runs.

mod grouping;
mod hints;
mod lookahead;
mod pipes;
mod relation;
mod reshape;
mod sample;
mod select;
mod with;

use catalyst_expressions::{Expr, SortOrder};
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;
use catalyst_types::settings::{LEGACY_SETOPS_PRECEDENCE, ORDER_BY_ORDINAL};
pub(crate) use lookahead::{parentheses_that_open_queries, starts_query};
pub(crate) use relation::cells;

use crate::parser::Parser;

impl Parser<'_> {
    pub fn query(&mut self) -> Result<Plan> {
        self.nested(|parser| parser.with(Self::query_body))
    }

    pub fn query_body(&mut self) -> Result<Plan> {
        let (start, first) = (self.start(), self.query_primary()?);
        self.rest_of_query(start, first)
    }

    /// The set operations and last clauses of a query whose `first` operand began at `start`.
    pub fn rest_of_query(&mut self, start: usize, first: Plan) -> Result<Plan> {
        let combined = self.set_operations(start, first, false)?;
        let piped = self.pipes(combined)?;
        let finished = self.order_and_limit(piped)?;
        self.pipes(finished)
    }

    /// `INTERSECT` binds more tightly than `UNION` and `EXCEPT`, so their right operand takes in any that follow it.
    fn set_operations(&mut self, start: usize, mut left: Plan, only_intersect: bool) -> Result<Plan> {
        while self.sees("INTERSECT") || (!only_intersect && self.sees_set_operator()) {
            let is_loose = !self.sees("INTERSECT") && !self.conf.get(&LEGACY_SETOPS_PRECEDENCE);
            let kind = self.set_operation(start, left, |parser| {
                let (start, first) = (parser.start(), parser.query_primary()?);
                if is_loose { parser.set_operations(start, first, true) } else { Ok(first) }
            })?;
            left = self.plan_from(start, kind);
            self.check_built(start, left.extent())?;
        }
        Ok(left)
    }

    fn sees_set_operator(&self) -> bool {
        self.sees_any(&["UNION", "EXCEPT", "MINUS", "INTERSECT"])
    }

    /// The operator that comes next, between `left` and what `operand` reads after it.
    fn set_operation(
        &mut self,
        start: usize,
        left: Plan,
        operand: impl FnOnce(&mut Self) -> Result<Plan>,
    ) -> Result<PlanKind> {
        let operator = self.advance();
        let all = !self.eat("DISTINCT") && self.eat("ALL");
        let right = operand(self)?;
        Ok(match operator.text.to_ascii_uppercase().as_str() {
            "UNION" if all => PlanKind::Union(vec![left, right]),
            "UNION" => PlanKind::Distinct(self.plan_from(start, PlanKind::Union(vec![left, right]))),
            "INTERSECT" => PlanKind::Intersect { left, right, all },
            _ => PlanKind::Except { left, right, all },
        })
    }

    fn query_primary(&mut self) -> Result<Plan> {
        if self.sees("SELECT") {
            self.select(None)
        } else if self.eat("FROM") {
            let from = self.relations()?;
            self.selects_after_from(from)
        } else if self.eat("TABLE") {
            let (start, name) = (self.start(), self.qualified_name()?);
            Ok(self.plan_from(start, PlanKind::UnresolvedRelation(name)))
        } else if self.sees("VALUES") {
            self.inline_table()
        } else if self.sees("(") {
            self.parenthesized(Self::query)
        } else {
            self.refuse(&["MAP", "REDUCE"], "transforming rows with a script")?;
            Err(self.expected("a query"))
        }
    }

    pub fn order_and_limit(&mut self, child: Plan) -> Result<Plan> {
        let sorted = self.order_and_distribution(child)?;
        let windowed = self.window_clause(sorted, false)?;
        self.limit_and_offset(windowed)
    }

    /// `ORDER BY`, or `CLUSTER BY`, or either or both of `DISTRIBUTE BY` and `SORT BY`.
    fn order_and_distribution(&mut self, mut child: Plan) -> Result<Plan> {
        let start = self.start();
        let global = self.sees("ORDER BY");
        let clusters = self.sees("CLUSTER BY");
        let mut order = Vec::new();
        if self.eat_any(&["CLUSTER BY", "DISTRIBUTE BY"]) {
            let keys = self.list(Self::expression)?;
            order.extend(keys.iter().filter(|_| clusters).cloned().map(SortOrder::ascending));
            child = self.plan_from(
                start,
                PlanKind::RepartitionByExpression { keys, by_range: false, partitions: None, child },
            );
        }
        if !clusters && self.eat(if global { "ORDER BY" } else { "SORT BY" }) {
            order = self
                .list(|parser| parser.key_or_position(&ORDER_BY_ORDINAL).map(|key| parser.direction(key)))?;
        }
        if self.sees_any(&["SORT BY", "CLUSTER BY", "DISTRIBUTE BY"]) {
            let message = "ORDER BY and CLUSTER BY each exclude the other ways to sort or distribute.";
            return Err(self.error_from(
                start,
                "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES",
                message,
            ));
        }
        Ok(if order.is_empty() {
            child
        } else {
            self.plan_from(start, PlanKind::Sort { order, global, child })
        })
    }

    fn limit_and_offset(&mut self, mut child: Plan) -> Result<Plan> {
        let (start, takes_all) = (self.start(), self.eat("LIMIT ALL"));
        let limit = if takes_all { None } else { self.after("LIMIT", Self::expression)? };
        if let Some(offset) = self.after("OFFSET", Self::expression)? {
            child = self.plan_from(start, PlanKind::Offset { offset, child });
        }
        Ok(match limit {
            Some(limit) => child.limit(limit),
            None if takes_all => self.plan_from(start, PlanKind::LimitAll(child)),
            None => child,
        })
    }

    /// `[ASC | DESC] [NULLS FIRST | NULLS LAST]` after the sort key `child`.
    pub fn direction(&mut self, child: Expr) -> SortOrder {
        let ascending = self.eat("ASC") || !self.eat("DESC");
        let nulls_first = self.eat("NULLS FIRST") || (!self.eat("NULLS LAST") && ascending);
        SortOrder { child, ascending, nulls_first }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn intersect_binds_tighter_unless_the_legacy_setting_is_on() {
        let sql = "TABLE a MINUS ALL TABLE b INTERSECT TABLE c";
        assert_eq!(operators(sql), "Except All true / [a] / Intersect false / [b] / [c]");
        let mut conf = catalyst_types::SqlConf::default();
        conf.set(LEGACY_SETOPS_PRECEDENCE.key, "true").unwrap();
        assert!(matches!(crate::parse_statement(sql, &conf).unwrap().kind(), PlanKind::Intersect { .. }));
    }

    #[test]
    fn the_last_clauses_apply_to_the_whole_query() {
        assert_eq!(
            operators("TABLE a UNION (TABLE b) ORDER BY x DESC NULLS FIRST LIMIT 2 OFFSET 1"),
            "GlobalLimit 2 / LocalLimit 2 / Offset 1 / Sort ['x DESC NULLS FIRST], true / Distinct / Union false, false / [a] / [b]"
        );
    }
}
