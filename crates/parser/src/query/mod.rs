//! Queries, from the outside in: `WITH`, then `ORDER BY` and `LIMIT`, then set operations.
//!
//! Each clause wraps the plan of those that are applied before it, so the plan reads from the bottom up in the
//! order that the query runs.

mod lookahead;
mod relation;
mod select;

use std::collections::HashSet;

use catalyst_expressions::{Name, SortOrder};
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;
use catalyst_types::settings::{LEGACY_SETOPS_PRECEDENCE, ORDER_BY_ORDINAL};
pub(crate) use lookahead::{parentheses_that_open_queries, starts_query};

use crate::parser::Parser;

impl Parser<'_> {
    pub fn query(&mut self) -> Result<Plan> {
        self.nested(|parser| parser.with(Self::query_body))
    }

    /// `[WITH name AS (query), ...] body`.
    pub fn with(&mut self, body: fn(&mut Self) -> Result<Plan>) -> Result<Plan> {
        let start = self.start();
        if !self.eat("WITH") {
            return body(self);
        }
        if self.sees("RECURSIVE") && !self.ahead(1).is_any(&["AS", "("]) {
            return Err(self.not_implemented("WITH RECURSIVE"));
        }
        let mut seen = HashSet::new();
        let definitions = self.list(|parser| {
            let (start, (name, plan)) = (parser.start(), parser.cte_definition()?);
            if !seen.insert(name.to_lowercase()) {
                return Err(parser.error_from(
                    start,
                    "DUPLICATED_CTE_NAMES",
                    format!("WITH defines `{name}` twice."),
                ));
            }
            Ok((name, plan))
        })?;
        let child = body(self)?;
        Ok(self.plan_from(start, PlanKind::UnresolvedWith { definitions, child }))
    }

    fn cte_definition(&mut self) -> Result<(Name, Plan)> {
        let (start, name, columns) = (self.start(), self.declared_name()?, self.column_names()?);
        self.refuse_keywords(&["MAX RECURSION LEVEL"])?;
        self.eat("AS");
        let query = self.parenthesized(Self::query)?;
        Ok((name.clone(), self.aliased(start, query, (name, columns), None)))
    }

    pub fn query_body(&mut self) -> Result<Plan> {
        let (start, first) = (self.start(), self.query_primary()?);
        self.rest_of_query(start, first)
    }

    /// The set operations and last clauses of a query whose `first` operand began at `start`.
    pub fn rest_of_query(&mut self, start: usize, first: Plan) -> Result<Plan> {
        let combined = self.set_operations(start, first, false)?;
        self.order_and_limit(combined)
    }

    /// `INTERSECT` binds more tightly than `UNION` and `EXCEPT`, so their right operand takes in any that follow it.
    fn set_operations(&mut self, start: usize, mut left: Plan, only_intersect: bool) -> Result<Plan> {
        while self.sees("INTERSECT") || (!only_intersect && self.sees_any(&["UNION", "EXCEPT", "MINUS"])) {
            let operator = self.advance();
            let all = !self.eat("DISTINCT") && self.eat("ALL");
            let (right_start, mut right) = (self.start(), self.query_primary()?);
            if !operator.is("INTERSECT") && !self.conf.get(&LEGACY_SETOPS_PRECEDENCE) {
                right = self.set_operations(right_start, right, true)?;
            }
            let kind = match operator.text.to_ascii_uppercase().as_str() {
                "UNION" if all => PlanKind::Union(vec![left, right]),
                "UNION" => PlanKind::Distinct(self.plan_from(start, PlanKind::Union(vec![left, right]))),
                "INTERSECT" => PlanKind::Intersect { left, right, all },
                _ => PlanKind::Except { left, right, all },
            };
            left = self.plan_from(start, kind);
        }
        Ok(left)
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

    pub fn order_and_limit(&mut self, mut child: Plan) -> Result<Plan> {
        let start = self.start();
        if self.sees_any(&["ORDER BY", "SORT BY"]) {
            let global = self.advance().is("ORDER");
            self.expect("BY")?;
            let order = self.list(Self::sort_order)?;
            child = self.plan_from(start, PlanKind::Sort { order, global, child });
        }
        if self.eat("SORT BY") {
            let condition = "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES";
            return Err(self.error_from(
                start,
                condition,
                "A query can have ORDER BY or SORT BY, but not both.",
            ));
        }
        self.refuse_keywords(&["CLUSTER BY", "DISTRIBUTE BY"])?;
        self.refuse_window_clause()?;
        let limit = if self.eat("LIMIT ALL") { None } else { self.after("LIMIT", Self::expression)? };
        if let Some(offset) = self.after("OFFSET", Self::expression)? {
            child = self.plan_from(start, PlanKind::Offset { offset, child });
        }
        if self.sees_pipe() {
            return Err(self.not_implemented("pipe syntax"));
        }
        Ok(limit.map_or_else(|| child.clone(), |limit| child.limit(limit)))
    }

    /// A pipe is `|>`, or a `|` before a word that could be no operand of it.
    pub fn sees_pipe(&self) -> bool {
        const STAGES: &[&str] = &[
            "SELECT",
            "EXTEND",
            "SET",
            "DROP",
            "AS",
            "WHERE",
            "PIVOT",
            "UNPIVOT",
            "TABLESAMPLE",
            "JOIN",
            "INNER",
            "CROSS",
            "LEFT",
            "RIGHT",
            "FULL",
            "NATURAL",
            "SEMI",
            "ANTI",
            "UNION",
            "EXCEPT",
            "INTERSECT",
            "ORDER",
            "SORT",
            "LIMIT",
            "OFFSET",
            "AGGREGATE",
        ];
        self.sees("|>")
            || (self.sees("|")
                && self.ahead(1).is_any(STAGES)
                && !self.ahead(2).follows_a_column()
                && !self.ahead(2).is("FROM"))
    }

    fn sort_order(&mut self) -> Result<SortOrder> {
        let child = self.key_or_position(&ORDER_BY_ORDINAL)?;
        let ascending = self.eat("ASC") || !self.eat("DESC");
        let nulls_first = self.eat("NULLS FIRST") || (!self.eat("NULLS LAST") && ascending);
        Ok(SortOrder { child, ascending, nulls_first })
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

    #[test]
    fn with_names_each_query_once() {
        assert_eq!(
            operators("WITH c(x) AS (TABLE a) TABLE c"),
            "CTE [c] / SubqueryAlias c / UnresolvedSubqueryColumnAliases [x] / [a] / [c]"
        );
        assert_eq!(refusal("WITH c AS (TABLE a), C AS (TABLE b) TABLE c"), "DUPLICATED_CTE_NAMES");
    }
}
