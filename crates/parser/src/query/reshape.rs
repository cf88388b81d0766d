//! The clauses that change a relation's shape: `PIVOT`, `UNPIVOT` and `LATERAL VIEW`.

use catalyst_expressions::{Expr, ExprKind, Name};

use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// `child` under the clause that comes next, if it is one of those.
    pub(super) fn reshaped(&mut self, child: &Plan) -> Result<Option<Plan>> {
        let (start, child) = (self.start(), child.clone());
        if self.eat("LATERAL VIEW") {
            return self.lateral_view(start, child).map(Some);
        }
        let plan = if self.sees("PIVOT (") {
            self.advance();
            self.parenthesized(|parser| parser.pivot(start, child))?
        } else if self.sees_any(&["UNPIVOT (", "UNPIVOT INCLUDE", "UNPIVOT EXCLUDE"]) {
            self.advance();
            let keeps_nulls = !self.eat("EXCLUDE NULLS") && self.eat("INCLUDE NULLS");
            self.parenthesized(|parser| parser.unpivot(start, child, keeps_nulls))?
        } else {
            return Ok(None);
        };
        self.alias_of(start, plan, None).map(Some)
    }

    /// `[OUTER] generator(args) name [[AS] column, ...]`.
    fn lateral_view(&mut self, start: usize, child: Plan) -> Result<Plan> {
        let (outer, generator) = (self.eat("OUTER"), self.expression()?);
        let qualifier = if self.sees("AS") { None } else { Some(self.name()?) };
        let has_names = self.eat("AS") || (self.sees_bare_alias() && !self.sees_joining_word());
        let names = if has_names { self.list(Self::name)? } else { Vec::new() };
        Ok(self.plan_from(start, PlanKind::UnresolvedGenerate { generator, outer, qualifier, names, child }))
    }

    /// `aggregate, ... FOR column IN (value [AS name], ...)`.
    fn pivot(&mut self, start: usize, child: Plan) -> Result<Plan> {
        let aggregates = self.list(|parser| parser.named_expression_before(&["FOR"]))?;
        self.expect("FOR")?;
        let column = match &self.one_or_several(Self::column)?[..] {
            [only] => only.clone(),
            several => self.row(several.to_vec()),
        };
        self.expect("IN")?;
        let values = self.parenthesized_list(Self::named_expression)?;
        Ok(self.plan_from(start, PlanKind::Pivot { column, values, aggregates, child }))
    }

    pub(super) fn named_expression_before(&mut self, keywords: &[&str]) -> Result<Expr> {
        let child = self.expression()?;
        let alias = if self.sees_any(keywords) { None } else { self.column_alias()? };
        Ok(alias.map_or(child.clone(), |name| child.alias(name)))
    }

    /// `value FOR name IN (column [AS alias], ...)`. There may be a list of values, and then each column is a list.
    fn unpivot(&mut self, start: usize, child: Plan, keeps_nulls: bool) -> Result<Plan> {
        let value_columns = self.one_or_several(Self::name)?;
        self.expect("FOR")?;
        let name_column = self.name()?;
        self.expect("IN")?;
        let sources = self.parenthesized_list(|parser| {
            Ok((parser.one_or_several(Self::column)?, parser.column_alias()?))
        })?;
        let (values, aliases) = sources.into_iter().unzip();
        let has_value = any_is_not_null(&value_columns);
        let plan =
            self.plan_from(start, PlanKind::Unpivot { values, aliases, name_column, value_columns, child });
        Ok(if keeps_nulls { plan } else { plan.filter(has_value) })
    }

    fn one_or_several<T>(&mut self, rule: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.sees("(") { self.parenthesized_list(rule) } else { Ok(vec![rule(self)?]) }
    }

    fn column(&mut self) -> Result<Expr> {
        let (start, name) = (self.start(), self.qualified_name()?);
        Ok(self.expr_from(start, ExprKind::UnresolvedAttribute(name)))
    }
}

/// Spark spells the test of a single column with a `coalesce`.
fn any_is_not_null(names: &[Name]) -> Expr {
    let column = |name: &Name| Expr::from(ExprKind::UnresolvedAttribute(vec![name.clone()]));
    match names {
        [only] => Expr::from(ExprKind::Coalesce(vec![column(only)])).test_not_null(),
        _ => names
            .iter()
            .map(|name| column(name).test_not_null())
            .reduce(|any, next| any.or(&next))
            .expect("a list is never empty"),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_clause_wraps_the_relations_before_it() {
        assert_eq!(operators("FROM t PIVOT (sum(n) FOR k IN (1, 2))"), "Pivot 'k, [1, 2], ['sum('n)] / [t]");
        assert_eq!(
            operators("FROM t UNPIVOT INCLUDE NULLS (v FOR k IN (a, b))"),
            "Unpivot List(List('a), List('b)), k, [v] / [t]"
        );
        assert_eq!(
            operators("FROM t LATERAL VIEW OUTER explode(m) e AS k, v"),
            "Generate 'explode('m), true, e, ['k, 'v] / [t]"
        );
    }
}
