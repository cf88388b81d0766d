//! The tests that follow a value: `BETWEEN`, `IN`, `LIKE` and `IS`.

use catalyst_expressions::{
    Body, ComparisonOp, Expr, ExprKind, Form, Function, Input, Shown, SubqueryKind, lit,
};
use catalyst_functions::{ILIKE, LIKE, LOWER, RLIKE, SeveralPatterns};
use catalyst_types::settings::BANG_EQUALS_NOT;
use catalyst_types::{DataType, Result};

use crate::parser::Parser;

const NEGATABLE: &[&str] = &["BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"];

/// `IS UNKNOWN` is `IS NULL` for conditions only. The `NOT` inside it refuses any other type.
static IS_UNKNOWN: Function =
    unknown_test("IS UNKNOWN", Body::Replaced(|args, _| args[0].negated().test_null()));
static IS_NOT_UNKNOWN: Function =
    unknown_test("IS NOT UNKNOWN", Body::Replaced(|args, _| args[0].negated().test_not_null()));

const fn unknown_test(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Any], |_| Ok(DataType::Boolean), body).shown_as(|call: &Shown| {
        let (value, is_negated) = (&call.exprs[0], call.name.contains("NOT"));
        // Spark forgets how the test was written once it resolves a name inside it.
        let plain = (value.is_resolved() && !value.is_foldable())
            .then(|| if is_negated { value.test_not_null() } else { value.test_null() });
        match call.form {
            Form::Plan if let Some(plain) = plain => plain.to_string(),
            Form::ColumnName if let Some(plain) = plain => plain.column_name(),
            Form::Plan => format!("({})", call.args[0]),
            Form::ColumnName => format!("({} {})", call.args[0], call.name),
        }
    })
}

impl Parser<'_> {
    /// The predicate on `value`, which began at `start`, or just `value` if none follows.
    pub(super) fn predicate(&mut self, start: usize, value: Expr) -> Result<Expr> {
        let is_negated = self.ahead(1).is_any(NEGATABLE) && self.eat_not()?;
        let test = if self.eat_operator("BETWEEN") {
            let low = self.value()?;
            self.expect("AND")?;
            let high = self.value()?;
            self.call_by_name(start, "between", vec![value, low, high])
        } else if self.sees("IN") && self.sees_subquery_after_next() {
            self.advance();
            ExprKind::InSubquery {
                values: crate::query::cells(value),
                query: self.subquery(SubqueryKind::List)?,
            }
            .into()
        } else if self.eat_operator("IN") {
            if self.eat("( )") {
                return Err(self.error_from(
                    start,
                    "INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE",
                    "IN needs at least one value.",
                ));
            }
            ExprKind::In { value, list: self.parenthesized_list(Self::expression)? }.into()
        } else if self.sees_several_patterns() {
            return self.like_several(start, value, is_negated);
        } else if self.eat_operator("LIKE") {
            self.like(&LIKE, value)?
        } else if self.eat_operator("ILIKE") {
            self.like(&ILIKE, value)?
        } else if self.eat_operator("RLIKE") || self.eat_operator("REGEXP") {
            RLIKE.call(vec![value, self.value()?], self.dialect)
        } else if self.eat_operator("IS") {
            self.is_test(&value)?
        } else {
            return Ok(value);
        };
        let test = test.at(self.span_from(start));
        Ok(if is_negated { self.expr_from(start, ExprKind::Not(test)) } else { test })
    }

    fn eat_not(&mut self) -> Result<bool> {
        let start = self.start();
        if self.eat("!") {
            if self.conf.get(&BANG_EQUALS_NOT) {
                return Ok(true);
            }
            return Err(self.error_from(
                start,
                "SYNTAX_DISCONTINUED.BANG_EQUALS_NOT",
                "Write NOT here, not `!`.",
            ));
        }
        Ok(self.eat("NOT"))
    }

    fn like(&mut self, function: &'static Function, text: Expr) -> Result<Expr> {
        let mut args = vec![text, self.value()?];
        let start = self.start();
        if let Some(escape) = self.after("ESCAPE", Self::string)? {
            if escape.chars().count() != 1 {
                return Err(self.error_from(start, "INVALID_ESC", "ESCAPE takes exactly one character."));
            }
            args.push(lit(escape));
        }
        Ok(function.call(args, self.dialect))
    }

    fn sees_several_patterns(&self) -> bool {
        self.sees_any(&["LIKE", "ILIKE"])
            && self.ahead(1).is_any(&["ANY", "SOME", "ALL"])
            && self.ahead(2).is("(")
    }

    /// `LIKE ANY (patterns)` and its kin. A `NOT` before it belongs to each pattern, not to the whole test.
    fn like_several(&mut self, start: usize, text: Expr, negated: bool) -> Result<Expr> {
        let ignores_case = self.advance().is("ILIKE");
        let test = SeveralPatterns { negated, all: self.advance().is("ALL") };
        let dialect = self.dialect;
        if self.eat("( )") {
            let condition = "INVALID_SQL_SYNTAX.EMPTY_QUANTIFIED_PATTERN";
            return Err(self.error_from(start, condition, "At least one pattern is needed."));
        }
        let patterns = self.parenthesized_list(Self::expression)?;
        let compared = |side: Expr| if ignores_case { LOWER.call(vec![side], dialect) } else { side };
        if patterns.iter().all(|pattern| pattern.is_foldable() && *pattern.data_type() == DataType::String) {
            let values =
                patterns.into_iter().map(|pattern| compared(pattern).eval(&[])).collect::<Result<_>>()?;
            return Ok(test.call(compared(text), values, dialect).at(self.span_from(start)));
        }
        let each = patterns.into_iter().map(|pattern| {
            let like = if ignores_case { &ILIKE } else { &LIKE }.call(vec![text.clone(), pattern], dialect);
            if negated { like.negated() } else { like }
        });
        let combined = if test.all { Expr::all_of(each) } else { Expr::any_of(each) };
        Ok(combined.unwrap_or(lit(test.all)).at(self.span_from(start)))
    }

    /// What follows `IS`.
    fn is_test(&mut self, value: &Expr) -> Result<Expr> {
        let is_negated = self.eat_not()?;
        if self.eat("UNKNOWN") {
            let test = if is_negated { &IS_NOT_UNKNOWN } else { &IS_UNKNOWN };
            return Ok(test.call(vec![value.clone()], self.dialect));
        }
        if self.eat("NULL") {
            return Ok(if is_negated { value.test_not_null() } else { value.test_null() });
        }
        let (other, is_same) = if self.eat("DISTINCT FROM") {
            (self.value()?, is_negated)
        } else if self.sees_any(&["TRUE", "FALSE"]) {
            (lit(self.advance().is("TRUE")), !is_negated)
        } else {
            return Err(self.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM"));
        };
        let same = value.compare(ComparisonOp::NullSafeEqual, &other);
        Ok(if is_same { same } else { same.negated() })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn predicates_apply_to_the_whole_value_before_them() {
        assert_eq!(expression("a + 1 NOT BETWEEN 1 AND 2 AND b"), "(NOT 'between(('a + 1), 1, 2) AND 'b)");
        assert_eq!(expression("a > 1 IS NOT TRUE"), "NOT (('a > 1) <=> true)");
        assert_eq!(expression("a IS NOT DISTINCT FROM b"), "('a <=> 'b)");
        assert_eq!(expression("a NOT IN (1, NULL)"), "NOT 'a IN (1,null)");
        assert_eq!(refusal("SELECT a LIKE 'b' ESCAPE 'cd'"), "INVALID_ESC");
    }

    #[test]
    fn only_constant_patterns_stay_one_test() {
        assert_eq!(expression("a NOT ILIKE ALL ('T%', '%A')"), "notlikeall(lower('a), t%, %a)");
        assert_eq!(expression("a NOT LIKE SOME ('t%', b)"), "(NOT 'a LIKE t% OR NOT 'a LIKE 'b)");
        assert_eq!(refusal("SELECT a LIKE ANY ()"), "INVALID_SQL_SYNTAX");
    }
}
