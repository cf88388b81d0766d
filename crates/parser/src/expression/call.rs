//! Function calls, including the few that have keywords between their arguments, as `TRIM(BOTH 'x' FROM s)` has.

use catalyst_expressions::{Expr, ExprKind, Lambda, Name, lit};
use catalyst_functions::{lookup, struct_of};
use catalyst_types::{Error, Result};

use crate::lexer::Token;
use crate::parser::Parser;

/// In `DATEADD(HOUR, 1, t)`, the first argument is no column, but one of these.
const UNITS: &[&str] = &[
    "YEAR",
    "QUARTER",
    "MONTH",
    "WEEK",
    "DAY",
    "DAYOFYEAR",
    "HOUR",
    "MINUTE",
    "SECOND",
    "MILLISECOND",
    "MICROSECOND",
];

impl Parser<'_> {
    /// All that follows the `name` of a function, which began at `start`.
    pub(super) fn call(&mut self, start: usize, name: Vec<Name>) -> Result<Expr> {
        self.expect("(")?;
        let lowered = if let [only] = &name[..] { only.to_ascii_lowercase() } else { String::new() };
        if let Some(call) = self.leading_keyword_form(start, &lowered)? {
            return self.expect(")").map(|()| call);
        }
        let distinct = self.eat_quantifier() == Some(true);
        let first_token = self.peek();
        let mut args = if self.sees(")") { Vec::new() } else { self.list(Self::argument)? };
        if let Some(call) = self.keywords_after_argument(start, &lowered, &args)? {
            return self.expect(")").map(|()| call);
        }
        let has_own_syntax = matches!(&*lowered, "first" | "last" | "any_value");
        let ignores_nulls = has_own_syntax && self.eat("IGNORE NULLS");
        self.expect(")")?;

        if let Some(call) = self.call_with_unit(start, &lowered, first_token, &args)? {
            return Ok(call);
        }
        let order = self
            .after("WITHIN GROUP ( ORDER BY", |parser| {
                let keys = parser.list(Self::window_order)?;
                parser.expect(")").map(|()| keys)
            })?
            .unwrap_or_default();
        let filter = self.after("FILTER ( WHERE", |parser| {
            let condition = parser.expression()?;
            parser.expect(")").map(|()| condition)
        })?;
        let treatment =
            if self.eat("IGNORE NULLS") { Some(true) } else { self.eat("RESPECT NULLS").then_some(false) };
        let is_plain = treatment.is_none() && !distinct && filter.is_none() && order.is_empty();

        match &args[..] {
            [value] if has_own_syntax && is_plain && !self.sees("OVER") => {
                return self.built_in(start, &lowered, vec![value.clone(), lit(ignores_nulls)]);
            }
            [star] if lowered == "count" && !distinct && *star.kind() == ExprKind::Star(Vec::new()) => {
                args = vec![lit(1)]
            }
            _ => {}
        }
        let ignores_nulls = if ignores_nulls { Some(true) } else { treatment };
        Ok(self.expr_from(
            start,
            ExprKind::UnresolvedFunction { name, args, distinct, filter, order, ignores_nulls },
        ))
    }

    /// `[name =>] expression`, or a lambda.
    pub fn argument(&mut self) -> Result<Expr> {
        if self.sees_lambda(0) {
            return self.lambda();
        }
        if self.sees("(") && self.sees_lambda(1) {
            return self.parenthesized(Self::lambda);
        }
        if !(self.peek().is_name() && self.ahead(1).is("=>")) {
            return self.expression();
        }
        let (start, name) = (self.start(), self.name()?);
        self.expect("=>")?;
        self.refuse(&["TABLE ("], "tables as arguments")?;
        let value = self.expression()?;
        Ok(self.expr_from(start, ExprKind::NamedArgument { name, value }))
    }

    /// Whether a lambda starts at the token that is `skipped` tokens ahead.
    fn sees_lambda(&self, skipped: usize) -> bool {
        let token = |at: usize| self.ahead(skipped + at);
        if !token(0).is("(") {
            return token(0).is_name() && token(1).is("->");
        }
        let last = (1..).step_by(2).find(|at| !(token(*at).is_name() && token(at + 1).is(",")));
        last.is_some_and(|last| last > 1 && token(last + 1).is(")") && token(last + 2).is("->"))
    }

    /// `x -> body`, or `(x, y) -> body`.
    fn lambda(&mut self) -> Result<Expr> {
        let start = self.start();
        let names = if self.sees("(") { self.column_names()? } else { vec![self.name()?] };
        let body = self.expect("->").and_then(|()| self.expression())?;
        Ok(self.expr_from(start, ExprKind::Lambda(Lambda::unresolved(&names, &body))))
    }

    /// `timestampadd(HOUR, 1, t)`, `timestampdiff(HOUR, a, b)` and their synonyms, whose unit becomes a string.
    fn call_with_unit(&self, start: usize, name: &str, unit: Token, args: &[Expr]) -> Result<Option<Expr>> {
        let function = match name {
            "timestampadd" | "dateadd" | "date_add" => "timestampadd",
            "timestampdiff" | "timediff" | "datediff" | "date_diff" => "timestampdiff",
            _ => return Ok(None),
        };
        let refuse = |condition| {
            let message =
                format!("Write `{name}(unit, a, b)` with one of these, unquoted: {}.", UNITS.join(", "));
            Err(self.error_from(start, condition, message))
        };
        match args {
            [first, a, b]
                if unit.is_any(UNITS)
                    && matches!(first.kind(), ExprKind::UnresolvedAttribute(parts) if parts.len() == 1) =>
            {
                self.built_in(start, function, vec![lit(unit.text), a.clone(), b.clone()]).map(Some)
            }
            [first, _, _] if first.as_literal().is_some_and(|text| text.as_str().is_some()) => {
                refuse("INVALID_PARAMETER_VALUE.DATETIME_UNIT")
            }
            // Without a unit, the names that start with `date` are ordinary functions, and the others are nothing.
            _ if name.starts_with("date") => Ok(None),
            _ => refuse("UNRESOLVED_ROUTINE"),
        }
    }

    /// A call of the built-in function `name`, for the forms that Spark's parser resolves itself.
    fn built_in(&self, start: usize, name: &str, args: Vec<Expr>) -> Result<Expr> {
        let missing = || Error::not_implemented(format!("the function `{name}`")).at(self.span_from(start));
        let function = lookup(name).ok_or_else(missing)?;
        Ok(function.call(function.signature.complete(name, args)?, self.dialect))
    }

    /// `DISTINCT` is true and `ALL` is false, unless the word can only be a column.
    pub fn eat_quantifier(&mut self) -> Option<bool> {
        (self.sees_any(&["DISTINCT", "ALL"]) && !self.sees_name_only()).then(|| self.advance().is("DISTINCT"))
    }

    /// The forms that can be told from a plain call before their first argument.
    fn leading_keyword_form(&mut self, start: usize, name: &str) -> Result<Option<Expr>> {
        Ok(Some(match name {
            "struct" => {
                let fields = if self.sees(")") { Vec::new() } else { self.list(Self::named_expression)? };
                struct_of(fields, self.dialect)
            }
            "extract" if self.ahead(1).is("FROM") => {
                let field = if self.sees_string() { self.string()? } else { self.name()?.to_string() };
                self.expect("FROM")?;
                let source = self.expression()?;
                self.call_by_name(start, name, vec![lit(field), source])
            }
            "trim"
                if self.sees_any(&["BOTH", "LEADING", "TRAILING", "FROM"])
                    && !self.ahead(1).is_any(&[",", ")"]) =>
            {
                let sides = [("BOTH", "trim"), ("LEADING", "ltrim"), ("TRAILING", "rtrim")];
                let name = sides.into_iter().find(|(side, _)| self.eat(side)).map_or(name, |(_, name)| name);
                let characters = if self.sees("FROM") { None } else { Some(self.expression()?) };
                self.expect("FROM")?;
                let args = characters.into_iter().chain([self.expression()?]).collect();
                self.built_in(start, name, args)?
            }
            "position" => {
                let part = self.nested(Self::value)?;
                if self.eat("IN") {
                    let args = vec![part, self.expression()?];
                    return self.built_in(start, "locate", args).map(Some);
                }
                let others = self.after(",", |parser| parser.list(Self::expression))?;
                self.call_by_name(
                    start,
                    name,
                    [part].into_iter().chain(others.into_iter().flatten()).collect(),
                )
            }
            _ => return Ok(None),
        }))
    }

    /// The forms whose first keyword follows their first argument.
    fn keywords_after_argument(&mut self, start: usize, name: &str, args: &[Expr]) -> Result<Option<Expr>> {
        let [first] = args else { return Ok(None) };
        let mut args = vec![first.clone()];
        match name {
            "substring" | "substr" if self.eat("FROM") => {
                args.push(self.expression()?);
                if self.eat_any(&["FOR", ","]) {
                    args.push(self.expression()?);
                }
                return self.built_in(start, "substring", args).map(Some);
            }
            "trim" if self.eat("FROM") => args.push(self.expression()?),
            "overlay" if self.eat("PLACING") => {
                args.push(self.expression()?);
                self.expect("FROM")?;
                args.push(self.expression()?);
                args.extend(self.after("FOR", Self::expression)?);
            }
            _ => return Ok(None),
        }
        self.built_in(start, name, args).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn aggregates_take_modifiers() {
        assert_eq!(expression("COUNT(*) FILTER (WHERE a)"), "'COUNT(1, 'a)");
        assert_eq!(expression("count(DISTINCT a, b)"), "'count(distinct 'a, 'b)");
        assert_eq!(expression("f(1) WITHIN GROUP (ORDER BY a DESC)"), "'f(1, 'a DESC NULLS LAST)");
        assert_eq!(expression("first(a IGNORE NULLS)"), "first('a, true)");
        assert_eq!(expression("last_value(a) IGNORE NULLS"), "'last_value('a)");
    }

    #[test]
    fn an_argument_can_be_named_or_a_lambda() {
        assert_eq!(expression("f(a => 1)"), "'f(a => 1)");
        assert_eq!(
            expression("f((a, b), (a, b) -> a.c)"),
            "'f(named_struct(a, 'a, b, 'b), lambdafunction(lambda 'a.c, lambda 'a, lambda 'b, false))"
        );
    }

    #[test]
    fn a_unit_is_a_keyword() {
        assert_eq!(refusal("SELECT dateadd('day', 1, t)"), "INVALID_PARAMETER_VALUE");
        assert_eq!(refusal("SELECT timediff(fortnight, a, b)"), "UNRESOLVED_ROUTINE");
        assert_eq!(expression("datediff(day, day)"), "'datediff('day, 'day)");
    }

    #[test]
    fn keywords_can_separate_arguments() {
        assert_eq!(expression("substring(a FROM 2 FOR 3)"), "substring('a, 2, 3)");
        assert_eq!(expression("trim(LEADING 'x' FROM a)"), "ltrim('a, Some(x))");
        assert_eq!(expression("position('x', a)"), "'position(x, 'a)");
        assert_eq!(expression("extract(year FROM a)"), "'extract(year, 'a)");
    }
}
