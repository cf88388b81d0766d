//! Function calls, including the few that have keywords between their arguments, as `TRIM(BOTH 'x' FROM s)` has.

use catalyst_expressions::{Expr, ExprKind, Function, Name, lit};
use catalyst_functions::{FIRST, LAST, SUBSTRING, struct_of};
use catalyst_types::Result;

use crate::parser::Parser;

/// In `DATEADD(HOUR, 1, t)`, the first argument is no column.
const TAKE_A_UNIT: &[&str] =
    &["timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff"];

impl Parser<'_> {
    /// All that follows the `name` of a function, which began at `start`.
    pub(super) fn call(&mut self, start: usize, name: Vec<Name>) -> Result<Expr> {
        self.expect("(")?;
        let lowered = if let [only] = &name[..] { only.to_ascii_lowercase() } else { String::new() };
        if let Some(call) = self.leading_keyword_form(start, &lowered)? {
            return self.expect(")").map(|()| call);
        }
        let distinct = self.eat_quantifier() == Some(true);
        let mut args = if self.sees(")") { Vec::new() } else { self.list(Self::expression)? };
        if let Some(call) = self.keywords_after_argument(start, &lowered, &args)? {
            return self.expect(")").map(|()| call);
        }
        let ignores_nulls = matches!(&*lowered, "first" | "last" | "any_value") && self.eat("IGNORE NULLS");
        self.expect(")")?;

        self.refuse_keywords(&["WITHIN GROUP"])?;
        let filter = self.after("FILTER ( WHERE", |parser| {
            let condition = parser.expression()?;
            parser.expect(")").map(|()| condition)
        })?;
        let ignores_nulls = ignores_nulls || (!self.eat("RESPECT NULLS") && self.eat("IGNORE NULLS"));

        let picker: Option<&'static Function> =
            [&FIRST, &LAST].into_iter().find(|picker| picker.name == lowered);
        match &args[..] {
            [value] if let Some(picker) = picker.filter(|_| !distinct && filter.is_none()) => {
                return Ok(picker.call(vec![value.clone(), lit(ignores_nulls)], self.dialect));
            }

            [star] if lowered == "count" && !distinct && *star.kind() == ExprKind::Star(Vec::new()) => {
                args = vec![lit(1)]
            }
            [_, _, _] if TAKE_A_UNIT.contains(&&*lowered) => {
                return Err(catalyst_types::Error::not_implemented(format!("{lowered} with a unit"))
                    .at(self.span_from(start)));
            }
            _ => {}
        }
        let call = self.expr_from(start, ExprKind::UnresolvedFunction { name, args, distinct, filter });
        Ok(if ignores_nulls { ExprKind::IgnoreNulls(call).into() } else { call })
    }

    /// `DISTINCT` is true and `ALL` is false, unless the word can only be a column.
    pub fn eat_quantifier(&mut self) -> Option<bool> {
        let is_column = self.ahead(1).is_any(&["", ",", ")", ".", "FROM", "AS", "="]);
        (self.sees_any(&["DISTINCT", "ALL"]) && !is_column).then(|| self.advance().is("DISTINCT"))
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
                self.call_by_name(start, name, args)
            }
            "position" => {
                let part = self.nested(Self::value)?;
                let mut args = vec![part];
                while self.eat_any(&["IN", ","]) {
                    args.push(self.expression()?);
                }
                self.call_by_name(start, name, args)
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
                let has_length = self.eat_any(&["FOR", ","]);
                args.push(if has_length { self.expression()? } else { lit(i32::MAX) });
                return Ok(Some(SUBSTRING.call(args, self.dialect)));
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
        Ok(Some(self.call_by_name(start, name, args)))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn aggregates_take_modifiers() {
        assert_eq!(expression("COUNT(*) FILTER (WHERE a)"), "'COUNT(1, 'a)");
        assert_eq!(expression("count(DISTINCT a, b)"), "'count(distinct 'a, 'b)");
        assert_eq!(expression("first(a IGNORE NULLS)"), "first('a, true)");
        assert_eq!(expression("last_value(a) IGNORE NULLS"), "'last_value('a)");
    }

    #[test]
    fn keywords_can_separate_arguments() {
        assert_eq!(expression("substring(a FROM 2 FOR 3)"), "substring('a, 2, 3)");
        assert_eq!(expression("trim(LEADING 'x' FROM a)"), "'ltrim(x, 'a)");
        assert_eq!(expression("position('x' IN a)"), "'position(x, 'a)");
        assert_eq!(expression("extract(year FROM a)"), "'extract(year, 'a)");
    }
}
