//! The expressions that need no operator, and what can follow them directly: `.field`, `[index]` and `::type`.

use catalyst_expressions::{Cast, CastMode, Expr, ExprKind, Name, Subquery, SubqueryKind, lit};
use catalyst_functions::{NAMED_STRUCT, STRUCT, struct_of};
use catalyst_types::{DataType, Result};

use crate::data_type::TypeUse;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let (start, mut child) = (self.start(), self.atom()?);
        loop {
            let kind = if self.eat(".") {
                match child.kind() {
                    ExprKind::UnresolvedAttribute(parts) => {
                        ExprKind::UnresolvedAttribute([parts.clone(), self.dotted(Self::name)?].concat())
                    }
                    _ => ExprKind::UnresolvedExtractValue { child, key: lit(&*self.name()?) },
                }
            } else if self.eat("[") {
                let key = self.nested(Self::value)?;
                self.expect("]")?;
                ExprKind::UnresolvedExtractValue { child, key }
            } else if self.eat("::") {
                let to = self.data_type(TypeUse::Cast)?;
                ExprKind::Cast(self.written_cast(child, to))
            } else {
                self.refuse(&[":"], "paths into VARIANT values")?;
                self.refuse_keywords(&["COLLATE"])?;
                return Ok(child);
            };
            child = self.expr_from(start, kind);
            self.check_built(start, child.extent())?;
        }
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.start();
        if self.eat("?") || (self.ahead(1).is_name() && self.eat(":") && self.advance().is_name()) {
            return Err(crate::parameters::unbound(self.text_from(start)).at(self.span_from(start)));
        }
        let atom = if let Some(literal) = self.literal()? {
            literal
        } else if self.sees_subquery() {
            self.subquery(SubqueryKind::SCALAR)?
        } else if self.sees("(") {
            return self.parenthesized_or_row();
        } else if self.sees("*") {
            self.star(Vec::new())?
        } else if self.sees("CASE") && !self.sees_name_only() {
            self.case()?
        } else if self.sees_any(&["CAST (", "TRY_CAST ("]) {
            self.cast()?
        } else if self.peek().is_name() {
            self.column_or_call()?
        } else {
            return Err(self.expected("an expression"));
        };
        Ok(atom.at(self.span_from(start)))
    }

    /// `(query)`.
    pub(super) fn subquery(&mut self, kind: SubqueryKind) -> Result<Expr> {
        let (start, plan) = (self.start(), self.parenthesized(Self::query)?);
        Ok(self.expr_from(start, ExprKind::Subquery(Subquery::new(kind, plan))))
    }

    fn column_or_call(&mut self) -> Result<Expr> {
        let (start, mut parts) = (self.start(), self.name_parts(Self::name)?);
        while self.eat(".") {
            if self.sees("*") {
                return self.star(parts);
            }
            parts.extend(self.name_parts(Self::name)?);
        }
        match &parts[..] {
            [word] if word.eq_ignore_ascii_case("exists") && self.sees_subquery() => {
                self.subquery(SubqueryKind::Exists)
            }
            _ if self.sees("(") => self.call(start, parts).and_then(|function| self.over(start, function)),
            _ => Ok(ExprKind::UnresolvedAttribute(parts).into()),
        }
    }

    fn star(&mut self, qualifier: Vec<Name>) -> Result<Expr> {
        self.expect("*")?;
        if self.sees("EXCEPT (") && !crate::query::starts_query(&self.rest()[2..]) && !self.ahead(2).is("(") {
            self.advance();
            let except = self.parenthesized_list(Self::qualified_name)?;
            return Ok(ExprKind::StarExcept { target: qualifier, except, replacement: None }.into());
        }
        Ok(ExprKind::Star(qualifier).into())
    }

    /// `(a)` is just `a`, and `(a, b AS c)` is a struct.
    fn parenthesized_or_row(&mut self) -> Result<Expr> {
        let start = self.start();
        let mut items = self.parenthesized_list(|parser| {
            let item = parser.expression()?;
            // With no AS, a word here is far likelier to follow a missing parenthesis than to be an alias.
            let has_alias = parser.sees("AS") || parser.ahead(1).is_any(&[",", ")"]);
            let alias = if has_alias { parser.column_alias()? } else { None };
            Ok(alias.map_or_else(|| item.clone(), |name| item.alias(name)))
        })?;
        match &items[..] {
            [only] if matches!(only.kind(), ExprKind::Alias { .. }) => {
                Err(self.error_from(start, "PARSE_SYNTAX_ERROR", "An alias belongs outside the parentheses."))
            }
            [_] => Ok(items.remove(0)),
            _ => Ok(self.row(items).at(self.span_from(start))),
        }
    }

    /// The struct that `(a, b)` stands for.
    pub fn row(&self, items: Vec<Expr>) -> Expr {
        let named = struct_of(items, self.dialect);
        let names_and_values = named.as_call(&STRUCT).expect("struct_of calls STRUCT");
        NAMED_STRUCT.call(names_and_values.to_vec(), self.dialect)
    }

    /// `CASE [subject] WHEN a THEN b ... [ELSE c] END`.
    fn case(&mut self) -> Result<Expr> {
        self.expect("CASE")?;
        let subject = if self.sees("WHEN") { None } else { Some(self.expression()?) };
        let mut branches = Vec::new();
        while branches.is_empty() || self.sees("WHEN") {
            self.expect("WHEN")?;
            let when = self.expression()?;
            let condition = subject
                .as_ref()
                .map_or_else(|| when.clone(), |subject| subject.equals(&when).at(when.span()));
            self.expect("THEN")?;
            branches.push((condition, self.expression()?));
        }
        let otherwise = self.after("ELSE", Self::expression)?;
        self.expect("END")?;
        Ok(ExprKind::CaseWhen { branches, otherwise }.into())
    }

    fn cast(&mut self) -> Result<Expr> {
        let is_try = self.advance().is("TRY_CAST");
        self.parenthesized(|parser| {
            let child = parser.expression()?;
            parser.expect("AS")?;
            let to = parser.data_type(TypeUse::Cast)?;
            let cast = parser.written_cast(child, to);
            Ok(ExprKind::Cast(if is_try { Cast { mode: CastMode::Try, ..cast } } else { cast }).into())
        })
    }

    fn written_cast(&self, child: Expr, to: DataType) -> Cast {
        Cast { written: true, ..Cast::implicit(child, to, self.dialect) }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn suffixes_apply_from_the_left() {
        assert_eq!(expression("t.a[0].b::int"), "cast('t.a[0][b] as int)");
        assert_eq!(expression("CASE 'a' WHEN b THEN 1 END"), "CASE WHEN (a = 'b) THEN 1 END");
        assert_eq!(expression("(a, (1))"), "named_struct(a, 'a, col2, 1)");
        assert_eq!(expression("CASE a WHEN 1 THEN 2 ELSE 3 END"), "CASE WHEN ('a = 1) THEN 2 ELSE 3 END");
    }

    #[test]
    fn a_query_can_stand_in_an_expression() {
        let without_ids = |sql| expression(sql).replace(|c: char| c.is_ascii_digit(), "");
        assert_eq!(without_ids("(SELECT a) + ((TABLE t))"), "(scalar-subquery# [] + scalar-subquery# [])");
        assert_eq!(
            without_ids("EXISTS (TABLE t) OR (a, b) NOT IN (TABLE t)"),
            "(exists# [] OR NOT named_struct(a, 'a, b, 'b) IN (list# []))"
        );
    }

    #[test]
    fn what_is_not_built_is_no_syntax_error() {
        for item in ["a COLLATE de", "v:path"] {
            assert_eq!(refusal(&format!("SELECT {item}")), "NOT_IMPLEMENTED", "{item}");
        }
    }
}
