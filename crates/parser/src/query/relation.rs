//! What follows `FROM`: tables, subqueries, `VALUES`, table functions, and the joins between them.

use catalyst_expressions::{Expr, Name, Subquery, SubqueryKind};
use catalyst_functions::{NAMED_STRUCT, STRUCT};
use catalyst_logical::JoinType::{self, *};
use catalyst_logical::{JoinUsing, Plan, PlanKind};
use catalyst_types::Result;

use super::sample::sampled;
use crate::parser::Parser;

const JOINS: &[(&str, JoinType)] = &[
    ("JOIN", Inner),
    ("INNER JOIN", Inner),
    ("CROSS JOIN", Cross),
    ("LEFT JOIN", LeftOuter),
    ("LEFT OUTER JOIN", LeftOuter),
    ("RIGHT JOIN", RightOuter),
    ("RIGHT OUTER JOIN", RightOuter),
    ("FULL JOIN", FullOuter),
    ("FULL OUTER JOIN", FullOuter),
    ("SEMI JOIN", LeftSemi),
    ("LEFT SEMI JOIN", LeftSemi),
    ("ANTI JOIN", LeftAnti),
    ("LEFT ANTI JOIN", LeftAnti),
];

impl Parser<'_> {
    /// Relations are joined from the left. A comma binds no more loosely than `JOIN` does.
    pub fn relations(&mut self) -> Result<Plan> {
        // With nothing to its left, a lateral relation is an ordinary one.
        self.lateral()?;
        let (start, mut left) = (self.start(), self.relation()?);
        loop {
            left = if let Some(join) = self.join_with(&left)? {
                self.plan_from(start, join)
            } else if self.eat(",") {
                let (is_lateral, right) = (self.lateral()?, self.relation()?);
                self.plan_from(start, joined(left, right, Inner, None, is_lateral))
            } else if let Some(reshaped) = self.reshaped(&left)? {
                reshaped
            } else {
                self.refuse_keywords(&["LEFT ASOF JOIN"])?;
                return Ok(left);
            };
            self.check_built(start, left.extent())?;
        }
    }

    /// The join of `left` that comes next, if one does.
    pub(super) fn join_with(&mut self, left: &Plan) -> Result<Option<PlanKind>> {
        let is_natural = self.eat("NATURAL");
        match JOINS.iter().find(|(keywords, _)| self.eat(keywords)) {
            Some(&(_, join_type)) => self.join(left.clone(), join_type, is_natural).map(Some),
            None if is_natural => Err(self.expected("JOIN")),
            None => Ok(None),
        }
    }

    /// What follows `JOIN`.
    fn join(&mut self, left: Plan, join_type: JoinType, is_natural: bool) -> Result<PlanKind> {
        let start = self.start();
        let is_lateral = self.lateral()?;
        let right = self.relation()?;
        if is_lateral {
            self.check_lateral_join(start, join_type, is_natural)?;
        }
        self.refuse(&["NEAREST", "APPROX NEAREST", "EXACT NEAREST"], "NEAREST BY joins")?;
        let using = if is_natural {
            if join_type == Cross || join_type.is_semi_or_anti() {
                return Err(self.error_from(
                    start,
                    "INCOMPATIBLE_JOIN_TYPES",
                    "Only an inner or an outer join can be NATURAL.",
                ));
            }
            JoinUsing::Natural
        } else if self.eat("USING") {
            JoinUsing::Columns(self.parenthesized_list(Self::declared_name)?)
        } else {
            return Ok(joined(left, right, join_type, self.after("ON", Self::expression)?, is_lateral));
        };
        Ok(PlanKind::UnresolvedUsingJoin { left, right, join_type, using })
    }

    fn check_lateral_join(&self, start: usize, join_type: JoinType, is_natural: bool) -> Result<()> {
        let (condition, message) = if is_natural {
            ("INCOMPATIBLE_JOIN_TYPES", "A lateral join cannot be NATURAL.")
        } else if self.sees("USING") {
            ("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "A lateral join takes ON, not USING.")
        } else if !matches!(join_type, Inner | Cross | LeftOuter) {
            ("INVALID_LATERAL_JOIN_TYPE", "A lateral join is an inner, a cross or a left join.")
        } else {
            return Ok(());
        };
        Err(self.error_from(start, condition, message))
    }

    /// Whether the next relation is marked `LATERAL`. Only a subquery or a table function can read the left side.
    fn lateral(&mut self) -> Result<bool> {
        let (start, is_lateral) = (self.start(), self.eat("LATERAL"));
        let last_name = (0..).step_by(2).find(|index| !self.ahead(index + 1).is(".")).unwrap_or(0);
        let is_call = self.peek().is_name() && !self.sees("VALUES") && self.ahead(last_name + 1).is("(");
        if is_lateral && !is_call && !self.sees_subquery() {
            return Err(self.error_from(
                start,
                "INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC",
                "LATERAL goes before a subquery or a table function.",
            ));
        }
        Ok(is_lateral)
    }

    /// One input of a join, with its sample and its alias.
    fn relation(&mut self) -> Result<Plan> {
        let start = self.start();
        self.refuse(&["STREAM ("], "streaming")?;
        if self.sees("VALUES") && super::starts_query(self.rest()) && !self.ahead(1).is("WHERE") {
            return self.inline_table();
        }
        if self.sees("(") {
            return self.parenthesized_relation();
        }
        let name = self.qualified_name()?;
        if self.sees("(") {
            let args = self.parenthesized(Self::table_arguments)?;
            let call =
                self.plan_from(start, PlanKind::UnresolvedTableValuedFunction { name: name.clone(), args });
            return self.alias_of(start, call, Some(name));
        }
        self.refuse_table_modifiers()?;
        let table = self.plan_from(start, PlanKind::UnresolvedRelation(name));
        // Spark samples a table above its alias, and anything else below it.
        let sample = self.sample()?;
        Ok(sampled(self.alias_of(start, table, None)?, sample))
    }

    /// `(query)` or `(relations)`. A query with no alias is given one.
    fn parenthesized_relation(&mut self) -> Result<Plan> {
        let (start, is_query) = (self.start(), self.sees_subquery());
        let inside = self
            .parenthesized(|parser| if is_query { parser.query() } else { parser.nested(Self::relations) })?;
        let child = sampled(inside, self.sample()?);
        let default = is_query.then(|| ("__auto_generated_subquery_name".into(), Vec::new()));
        Ok(match self.table_alias()?.or(default) {
            Some(alias) => self.aliased(start, child, alias, None),
            None => child,
        })
    }

    /// `child`, under the alias that follows it if one does.
    pub(super) fn alias_of(
        &mut self,
        start: usize,
        child: Plan,
        function: Option<Vec<Name>>,
    ) -> Result<Plan> {
        Ok(match self.table_alias()? {
            Some(alias) => self.aliased(start, child, alias, function),
            None => child,
        })
    }

    fn table_arguments(&mut self) -> Result<Vec<Expr>> {
        self.refuse(&["TABLE"], "tables as arguments")?;
        if self.sees(")") { Ok(Vec::new()) } else { self.list(Self::argument) }
    }

    fn refuse_table_modifiers(&self) -> Result<()> {
        let travel = ["VERSION AS OF", "TIMESTAMP AS OF", "SYSTEM_VERSION AS OF", "SYSTEM_TIME AS OF"];
        self.refuse(&travel, "time travel")?;
        self.refuse(
            &["FOR VERSION", "FOR TIMESTAMP", "FOR SYSTEM_VERSION", "FOR SYSTEM_TIME", "@"],
            "time travel",
        )?;
        self.refuse(&["CHANGES FROM"], "reading a table's changes")?;
        self.refuse(&["WITH ("], "options on a table")
    }

    /// `child AS name(columns)`. `function` is the name of the table function, if `child` is one.
    pub(super) fn aliased(
        &self,
        start: usize,
        mut child: Plan,
        (name, names): (Name, Vec<Name>),
        function: Option<Vec<Name>>,
    ) -> Plan {
        if !names.is_empty() {
            child = self.plan_from(start, PlanKind::UnresolvedColumnAliases { names, function, child });
        }
        self.plan_from(start, PlanKind::SubqueryAlias { name: vec![name], child })
    }

    /// `VALUES row, ... [AS name(columns)]`. Rows that need nothing looked up are computed here and now.
    pub(super) fn inline_table(&mut self) -> Result<Plan> {
        let start = self.start();
        self.expect("VALUES")?;
        let mut rows = vec![cells(self.expression()?)];
        while self.sees(",") && !self.sees_relation_after_comma() {
            self.expect(",")?;
            rows.push(cells(self.expression()?));
        }
        let (name, mut names) =
            self.table_alias()?.map_or((None, Vec::new()), |(name, names)| (Some(name), names));
        if names.is_empty() {
            names = (1..=rows[0].len()).map(|position| format!("col{position}").into()).collect();
        }
        let table = if rows.iter().flatten().all(Expr::is_resolved) {
            Plan::inline_table(&names, &rows, self.dialect)
                .map_err(|error| error.at(self.span_from(start)))?
        } else {
            self.plan_from(start, PlanKind::UnresolvedInlineTable { names, rows })
        };
        Ok(match name {
            Some(name) => self.aliased(start, table, (name, Vec::new()), None),
            None => table,
        })
    }

    /// In `FROM VALUES (1), VALUES (2)`, the comma is a join.
    fn sees_relation_after_comma(&self) -> bool {
        self.ahead(1).is_any(&["VALUES", "LATERAL"])
    }
}

fn joined(
    left: Plan,
    right: Plan,
    join_type: JoinType,
    condition: Option<Expr>,
    is_lateral: bool,
) -> PlanKind {
    if is_lateral {
        return PlanKind::LateralJoin {
            left,
            right: Subquery::new(SubqueryKind::Lateral, right).into(),
            join_type,
            condition,
        };
    }
    PlanKind::Join { left, right, join_type, condition, hint: Default::default() }
}

/// A struct is a whole row, and anything else is a row's only cell.
pub(crate) fn cells(row: Expr) -> Vec<Expr> {
    match row.as_call(&NAMED_STRUCT).or(row.as_call(&STRUCT)) {
        Some(names_and_values) => names_and_values.iter().skip(1).step_by(2).cloned().collect(),
        None => vec![row],
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn joins_and_commas_group_from_the_left() {
        assert_eq!(
            operators("FROM a, b ANTI JOIN c ON x"),
            "Join LeftAnti, 'x / Join Inner / [a] / [b] / [c]"
        );
        assert_eq!(
            operators("FROM a NATURAL FULL JOIN (b JOIN c USING (k))"),
            "Join NaturalJoin(FullOuter) / [a] / Join UsingJoin(Inner, [k]) / [b] / [c]"
        );
    }

    #[test]
    fn values_are_computed_unless_they_need_the_analyzer() {
        assert!(
            operators("VALUES (1, 'a'), (2, NULL) t(n, s)")
                .starts_with("SubqueryAlias t / LocalRelation [n#")
        );
        assert_eq!(operators("VALUES f(), 2"), "UnresolvedInlineTable [col1], [['f()], [2]]");
        assert_eq!(refusal("VALUES (1, 2), (3)"), "INVALID_INLINE_TABLE");
    }

    #[test]
    fn a_table_cannot_be_lateral() {
        assert_eq!(refusal("SELECT * FROM t, LATERAL db.u"), "INVALID_SQL_SYNTAX");
    }
}
