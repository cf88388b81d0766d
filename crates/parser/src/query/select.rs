//! `SELECT ... FROM ... WHERE ... GROUP BY ... HAVING ...`

use catalyst_expressions::{Expr, ExprKind, SubqueryKind};
use catalyst_functions::{LIKE, RLIKE};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, TreeNode};
use catalyst_types::settings::{LEGACY_HAVING_AS_WHERE, QUOTED_REGEX_COLUMN_NAMES, Setting};
use catalyst_types::{DataType, Result, Value};

use super::hints::hinted;
use crate::parser::Parser;

impl Parser<'_> {
    /// `from` is the plan of the `FROM` clause, if that came first.
    pub fn select(&mut self, from: Option<Plan>) -> Result<Plan> {
        let start = self.start();
        self.expect("SELECT")?;
        let hints = self.hints()?;
        let distinct = self.eat_quantifier() == Some(true);
        let mut list = vec![self.select_item()?];
        while self.sees(",") {
            let comma = self.advance();
            if from.is_none() && self.sees_from_clause() {
                return Err(self.error_from(
                    comma.start,
                    "TRAILING_COMMA_IN_SELECT",
                    "The select list ends in a comma.",
                ));
            }
            list.push(self.select_item()?);
        }
        let mut child = match from {
            Some(from) => from,
            None => self.after("FROM", Self::relations)?.unwrap_or_else(|| PlanKind::OneRowRelation.into()),
        };

        while self.sees("LATERAL VIEW") {
            child = self.reshaped(&child)?.unwrap_or(child);
        }
        if let Some(condition) = self.after("WHERE", Self::expression)? {
            child = Plan::new(PlanKind::Filter { condition: condition.clone(), child }, condition.span());
        }
        let grouping = self.after("GROUP BY", Self::grouping)?;
        let having = self.after("HAVING", Self::having_condition)?;

        // HAVING makes all the rows one group if nothing else groups them.
        let is_where = grouping.is_none() && self.conf.get(&LEGACY_HAVING_AS_WHERE);
        let kind = match grouping.or((having.is_some() && !is_where).then(Vec::new)) {
            Some(grouping) => PlanKind::Aggregate { grouping, list, child },
            None => PlanKind::Project { list, child },
        };
        let mut plan = self.plan_from(start, kind);
        if let Some(condition) = having {
            let (span, child) = (condition.span(), plan);
            let kind = if is_where {
                PlanKind::Filter { condition, child }
            } else {
                PlanKind::UnresolvedHaving { condition, child }
            };
            plan = Plan::new(kind, span);
        }
        // `WINDOW` is written first, but its names are for `QUALIFY` too, so it ends up on top.
        let windows = self.window_clause(plan.clone(), false)?;
        let has_windows = !windows.is_same(&plan);
        if let Some(condition) = self.after("QUALIFY", Self::having_condition)? {
            let span = condition.span();
            plan = Plan::new(PlanKind::UnresolvedQualify { condition, child: plan }, span);
        }
        let plan = if distinct { self.plan_from(start, PlanKind::Distinct(plan)) } else { plan };
        Ok(hinted(if has_windows { windows.with_child(plan) } else { plan }, hints))
    }

    /// `FROM t` can stand alone, or be followed by selects, whose rows are put together.
    pub fn selects_after_from(&mut self, from: Plan) -> Result<Plan> {
        let (start, mut selects) = (self.start(), Vec::new());
        while self.sees("SELECT") {
            let select = self.select(Some(from.clone()))?;
            selects.push(self.order_and_limit(select)?);
        }
        Ok(if selects.len() > 1 {
            self.plan_from(start, PlanKind::Union(selects))
        } else {
            selects.pop().unwrap_or(from)
        })
    }

    /// Whether `FROM` is next and cannot be a column, as it is in `from, b`, `from f, b` and `from f FROM t`.
    fn sees_from_clause(&self) -> bool {
        let could_be_column = self.sees_name_only()
            || self.ahead(1).is_any(&["FROM", "LIKE", "NOT"])
            || self.ahead(2).is_any(&[",", "FROM"]);
        self.sees("FROM") && self.ahead(1).is_name() && !could_be_column
    }

    fn select_item(&mut self) -> Result<Expr> {
        let item = self.named_expression()?;
        self.refuse(&["USING", "ROW FORMAT"], "transforming rows with a script")?;
        Ok(as_select_item(item.transform_up(Pattern::UnresolvedAttribute, |name| self.as_pattern(name))))
    }

    /// A name that could only be written in backticks is a regular expression, if a setting says so.
    fn as_pattern(&self, name: &Expr) -> Option<Expr> {
        let ExprKind::UnresolvedAttribute(parts) = name.kind() else { return None };
        let (pattern, target) = parts.split_last()?;
        let is_plain = pattern.chars().all(|c| c.is_alphanumeric() || c == '_');
        (!is_plain && self.conf.get(&QUOTED_REGEX_COLUMN_NAMES)).then(|| {
            Expr::new(ExprKind::StarLike { target: target.to_vec(), pattern: pattern.clone() }, name.span())
        })
    }

    /// Unlike `WHERE`, `HAVING` and `QUALIFY` take anything that can be cast to a boolean.
    fn having_condition(&mut self) -> Result<Expr> {
        use ExprKind::{And, Comparison, In, InSubquery, IsNotNull, IsNull, Not, Or};
        let condition = self.expression()?;
        let is_predicate =
            matches!(
                condition.kind(),
                Comparison { .. }
                    | In { .. }
                    | InSubquery { .. }
                    | And(..)
                    | Or(..)
                    | Not(_)
                    | IsNull(_)
                    | IsNotNull(_)
            ) || condition.as_subquery().is_some_and(|query| query.kind == SubqueryKind::Exists)
                || condition.as_call(&LIKE).or(condition.as_call(&RLIKE)).is_some();
        Ok(if is_predicate { condition } else { condition.cast(DataType::Boolean, self.dialect) })
    }

    /// A key to group or sort by. An integer is a position in the select list, unless `setting` is off.
    pub(super) fn key_or_position(&mut self, setting: &Setting<bool>) -> Result<Expr> {
        self.expression().map(|key| self.as_position(key, setting))
    }

    pub(super) fn as_position(&self, key: Expr, setting: &Setting<bool>) -> Expr {
        match key.as_literal() {
            Some(&Value::Int(position)) if self.conf.get(setting) => {
                Expr::new(ExprKind::UnresolvedOrdinal(position), key.span())
            }
            _ => key,
        }
    }
}

/// Marks an item that the analyzer must find a name for.
pub(super) fn as_select_item(item: Expr) -> Expr {
    use ExprKind::*;
    match item.kind() {
        Alias { .. }
        | MultiAlias { .. }
        | UnresolvedAttribute(_)
        | Star(_)
        | StarExcept { .. }
        | StarLike { .. } => item,
        _ => Expr::new(UnresolvedAlias(item.clone()), item.span()),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn clauses_stack_in_the_order_that_they_run() {
        let expected = "Distinct / UnresolvedHaving NOT 'h / Aggregate [unresolvedordinal(1)], ['a, unresolvedalias('f())] / Filter 'w / [t]";
        assert_eq!(operators("SELECT DISTINCT a, f() FROM t WHERE w GROUP BY 1 HAVING NOT h"), expected);
        assert_eq!(operators("FROM t SELECT DISTINCT a, f() WHERE w GROUP BY 1 HAVING NOT h"), expected);
        assert_eq!(
            operators("SELECT a HAVING h"),
            "UnresolvedHaving cast('h as boolean) / Aggregate ['a] / OneRowRelation"
        );
    }

    #[test]
    fn a_trailing_comma_is_named() {
        assert_eq!(refusal("SELECT a, FROM t"), "TRAILING_COMMA_IN_SELECT");
        assert_eq!(
            operators("SELECT a, from FROM t WHERE like(a, b)"),
            "Project ['a, 'from] / Filter 'like('a, 'b) / [t]"
        );
    }

    #[test]
    fn no_clause_is_ignored() {
        assert_eq!(refusal("SELECT TRANSFORM(a) USING 'cat' FROM t"), "NOT_IMPLEMENTED");
    }
}
