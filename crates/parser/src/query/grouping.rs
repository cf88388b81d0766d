//! `GROUP BY`, with `ROLLUP`, `CUBE` and `GROUPING SETS`.

use catalyst_expressions::{Expr, ExprKind, GroupingKind};
use catalyst_types::Result;
use catalyst_types::settings::GROUP_BY_ORDINAL;

use crate::parser::Parser;

impl Parser<'_> {
    /// What follows `GROUP BY`.
    pub(super) fn grouping(&mut self) -> Result<Vec<Expr>> {
        let (start, keys) = (self.start(), self.list(Self::grouping_item)?);
        let each_alone = || keys.iter().map(|key| vec![key.clone()]).collect();
        let is_nested = keys.iter().any(|key| matches!(key.kind(), ExprKind::GroupingSets { .. }));
        if is_nested && self.sees_any(&["WITH ROLLUP", "WITH CUBE", "GROUPING SETS"]) {
            let message =
                "Only plain keys can come before this clause, and ROLLUP and CUBE are no functions.";
            return Err(self.error_from(start, "UNRESOLVED_ROUTINE", message));
        }
        let (kind, sets) = if self.eat("WITH ROLLUP") {
            (GroupingKind::Rollup, each_alone())
        } else if self.eat("WITH CUBE") {
            (GroupingKind::Cube, each_alone())
        } else if self.eat("GROUPING SETS") {
            (GroupingKind::SetsOfLast, [self.listed_sets()?, vec![keys]].concat())
        } else {
            return Ok(keys);
        };
        Ok(vec![self.expr_from(start, ExprKind::GroupingSets { kind, sets })])
    }

    fn grouping_item(&mut self) -> Result<Expr> {
        let start = self.start();
        match self.several_groupings()? {
            Some((kind, sets)) => Ok(self.expr_from(start, ExprKind::GroupingSets { kind, sets })),
            None => self.key_or_position(&GROUP_BY_ORDINAL),
        }
    }

    fn several_groupings(&mut self) -> Result<Option<(GroupingKind, Vec<Vec<Expr>>)>> {
        if self.eat("GROUPING SETS") {
            return Ok(Some((GroupingKind::Sets, self.nested(Self::listed_sets)?)));
        }
        if !self.sees_any(&["ROLLUP (", "CUBE ("]) {
            return Ok(None);
        }
        let start = self.start();
        let kind = if self.advance().is("CUBE") { GroupingKind::Cube } else { GroupingKind::Rollup };
        let sets = self.parenthesized_list(Self::grouping_set)?;
        if sets.iter().any(Vec::is_empty) {
            return Err(self.error_from(
                start,
                "INVALID_SQL_SYNTAX.EMPTY_GROUPING_SET",
                "ROLLUP and CUBE take no empty set.",
            ));
        }
        Ok(Some((kind, sets)))
    }

    /// What follows `GROUPING SETS`. A `ROLLUP` or a `CUBE` in it is spelled out.
    fn listed_sets(&mut self) -> Result<Vec<Vec<Expr>>> {
        let element = |parser: &mut Self| match parser.several_groupings()? {
            Some((kind, sets)) => kind.expand(&sets),
            None => Ok(vec![parser.grouping_set()?]),
        };
        Ok(self.parenthesized_list(element)?.concat())
    }

    /// `key`, `()` or `(key, ...)`.
    fn grouping_set(&mut self) -> Result<Vec<Expr>> {
        if self.eat("( )") {
            return Ok(Vec::new());
        }
        let key = self.expression()?;
        Ok(super::relation::cells(key)
            .into_iter()
            .map(|key| self.as_position(key, &GROUP_BY_ORDINAL))
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_spelling_lists_its_sets() {
        let grouping = |keys| {
            operators(&format!("SELECT a FROM t GROUP BY {keys}"))
                .replace("Aggregate ", "")
                .replace(", ['a] / [t]", "")
        };
        assert_eq!(grouping("a, b WITH ROLLUP"), "[rollup(Vector(0), Vector(1), 'a, 'b)]");
        assert_eq!(grouping("a, CUBE((b, 1))"), "['a, cube(Vector(0, 1), 'b, unresolvedordinal(1))]");
        assert_eq!(
            grouping("GROUPING SETS (ROLLUP(a), b)"),
            "[groupingsets(Vector(0), Vector(), Vector(1), 'a, 'b)]"
        );
    }
}
