//! Building one `DataFrame` on another. Each method adds the operator that the parser gives for the same SQL.

use catalyst_expressions::{Expr, ExprKind, Name, lit};
use catalyst_logical::{JoinType, JoinUsing, PlanKind};
use catalyst_parser::{parse_expression, parse_sort_key};
use catalyst_types::Result;

use crate::DataFrame;

impl DataFrame {
    fn parse(&self, sql: &str) -> Result<Expr> {
        parse_expression(sql, &self.query_execution().session.conf())
    }

    fn select_list(&self, expressions: &[&str]) -> Result<Vec<Expr>> {
        let item = |sql: &&str| {
            use ExprKind::*;
            let expr = self.parse(sql)?;
            let is_named = matches!(
                expr.kind(),
                Alias { .. } | MultiAlias { .. } | UnresolvedAttribute(_) | Star(_) | StarExcept { .. }
            );
            Ok(if is_named { expr } else { UnresolvedAlias(expr).into() })
        };
        expressions.iter().map(item).collect()
    }

    /// Computes a column from each SQL expression, such as `price * 2 AS doubled`.
    pub fn select(&self, expressions: &[&str]) -> Result<DataFrame> {
        self.derive(self.rows().project(self.select_list(expressions)?))
    }

    /// `GROUP BY`: a row for each group, with its `keys` and then its `aggregates`. With no keys, all rows are one group.
    pub fn aggregate(&self, keys: &[&str], aggregates: &[&str]) -> Result<DataFrame> {
        let grouping =
            keys.iter().map(|key| Ok(self.parse(key)?.without_alias().clone())).collect::<Result<_>>()?;
        self.derive(self.rows().aggregate(grouping, self.select_list(&[keys, aggregates].concat())?))
    }

    /// Lets later expressions call these columns `name.column`, which tells the sides of a join apart.
    pub fn alias(&self, name: &str) -> Result<DataFrame> {
        self.derive(self.rows().aliased(vec![name.into()]))
    }

    /// `JOIN other ON condition`.
    pub fn join(&self, other: &DataFrame, join_type: JoinType, condition: &str) -> Result<DataFrame> {
        self.derive(self.rows().join(&other.rows(), join_type, Some(self.parse(condition)?)))
    }

    /// `JOIN other USING (columns)`.
    pub fn join_using(&self, other: &DataFrame, join_type: JoinType, columns: &[&str]) -> Result<DataFrame> {
        let using = JoinUsing::Columns(columns.iter().copied().map(Name::from).collect());
        self.derive(PlanKind::UnresolvedUsingJoin {
            left: self.rows(),
            right: other.rows(),
            join_type,
            using,
        })
    }

    /// Sorts by keys such as `price DESC`. A number is a constant here, not a position.
    pub fn order_by(&self, keys: &[&str]) -> Result<DataFrame> {
        if keys.is_empty() {
            return Ok(self.clone());
        }
        let conf = self.query_execution().session.conf();
        let order = keys.iter().map(|key| parse_sort_key(key, &conf)).collect::<Result<_>>()?;
        self.derive(PlanKind::Sort { order, global: true, child: self.rows() })
    }

    /// Skips the first `rows` rows.
    pub fn offset(&self, rows: i32) -> Result<DataFrame> {
        self.derive(PlanKind::Offset { offset: lit(rows), child: self.rows() })
    }

    /// Keeps the rows for which a SQL condition is true.
    pub fn filter(&self, condition: &str) -> Result<DataFrame> {
        self.derive(self.rows().filter(self.parse(condition)?))
    }

    /// Keeps the first `rows` rows.
    pub fn limit(&self, rows: i32) -> Result<DataFrame> {
        self.derive(self.rows().limit(lit(rows)))
    }

    /// Keeps one of each row.
    pub fn distinct(&self) -> Result<DataFrame> {
        self.derive(PlanKind::Distinct(self.rows()))
    }

    /// `UNION ALL`: the rows of both, with columns matched by position.
    pub fn union(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(PlanKind::Union(vec![self.rows(), other.rows()]))
    }

    /// `EXCEPT`: one of each row that `other` does not have.
    pub fn except(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(PlanKind::Except { left: self.rows(), right: other.rows(), all: false })
    }

    /// `EXCEPT ALL`: a row that is here `m` times and in `other` `n` times is kept `m - n` times.
    pub fn except_all(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(PlanKind::Except { left: self.rows(), right: other.rows(), all: true })
    }

    /// `INTERSECT`: one of each row that `other` has too.
    pub fn intersect(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(PlanKind::Intersect { left: self.rows(), right: other.rows(), all: false })
    }

    /// `INTERSECT ALL`: a row that is here `m` times and in `other` `n` times is kept `min(m, n)` times.
    pub fn intersect_all(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(PlanKind::Intersect { left: self.rows(), right: other.rows(), all: true })
    }
}
