//! The methods that are clauses of SQL too. Each adds the operator that the parser would give.

use catalyst_analyzer::same_name;
use catalyst_expressions::{Attribute, Expr, ExprKind, GroupingKind, Name, lit};
use catalyst_logical::{JoinType, JoinUsing, PlanKind};
use catalyst_parser::{parse_expression, parse_sort_key};
use catalyst_types::{Result, bail};

use crate::{DataFrame, select_item};

impl DataFrame {
    fn parse(&self, sql: &str) -> Result<Expr> {
        parse_expression(sql, &self.query_execution().session.conf())
    }

    fn parse_all(&self, expressions: &[&str]) -> Result<Vec<Expr>> {
        expressions.iter().map(|sql| self.parse(sql)).collect()
    }

    fn select_list(&self, expressions: &[&str]) -> Result<Vec<Expr>> {
        expressions.iter().map(|sql| self.parse(sql).map(select_item)).collect()
    }

    /// Computes a column from each SQL expression, such as `price * 2 AS doubled`.
    pub fn select(&self, expressions: &[&str]) -> Result<DataFrame> {
        self.project(self.parse_all(expressions)?)
    }

    /// Adds a column, or replaces the one that has this name.
    pub fn with_column(&self, name: &str, expression: &str) -> Result<DataFrame> {
        self.with_columns(&[(name, self.parse(expression)?)])
    }

    /// Gives a column another name. As in Spark, nothing happens if there is no such column.
    pub fn with_column_renamed(&self, old: &str, new: &str) -> Result<DataFrame> {
        self.with_columns_renamed(&[(old, new)])
    }

    /// Leaves out the columns with these names. As in Spark, a name that no column has is passed over.
    pub fn drop(&self, names: &[&str]) -> Result<DataFrame> {
        let is_kept = |column: &&Attribute| !names.iter().any(|name| same_name(&column.name, name));
        self.project(Expr::columns(self.output().iter().filter(is_kept)))
    }

    /// `GROUP BY`: a row for each group, with its `keys` and then its `aggregates`. With no keys, all rows are one group.
    pub fn aggregate(&self, keys: &[&str], aggregates: &[&str]) -> Result<DataFrame> {
        self.group(None, keys, aggregates)
    }

    /// `GROUP BY ROLLUP`: like [`aggregate`](Self::aggregate), with a subtotal for each prefix of `keys`.
    pub fn rollup(&self, keys: &[&str], aggregates: &[&str]) -> Result<DataFrame> {
        self.group(Some(GroupingKind::Rollup), keys, aggregates)
    }

    /// `GROUP BY CUBE`: like [`aggregate`](Self::aggregate), with a subtotal for each subset of `keys`.
    pub fn cube(&self, keys: &[&str], aggregates: &[&str]) -> Result<DataFrame> {
        self.group(Some(GroupingKind::Cube), keys, aggregates)
    }

    fn group(&self, kind: Option<GroupingKind>, keys: &[&str], aggregates: &[&str]) -> Result<DataFrame> {
        let mut grouping: Vec<Expr> =
            self.parse_all(keys)?.iter().map(|key| key.without_alias().clone()).collect();
        if let Some(kind) = kind {
            let sets = grouping.into_iter().map(|key| vec![key]).collect();
            grouping = vec![ExprKind::GroupingSets { kind, sets }.into()];
        }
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

    /// `CROSS JOIN other`.
    pub fn cross_join(&self, other: &DataFrame) -> Result<DataFrame> {
        self.derive(self.rows().join(&other.rows(), JoinType::Cross, None))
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
        self.sort(keys, true)
    }

    /// `SORT BY`: sorts the rows of each partition.
    pub fn sort_within_partitions(&self, keys: &[&str]) -> Result<DataFrame> {
        self.sort(keys, false)
    }

    fn sort(&self, keys: &[&str], global: bool) -> Result<DataFrame> {
        if keys.is_empty() {
            return Ok(self.clone());
        }
        let conf = self.query_execution().session.conf();
        let order = keys.iter().map(|key| parse_sort_key(key, &conf)).collect::<Result<_>>()?;
        self.derive(PlanKind::Sort { order, global, child: self.rows() })
    }

    /// `/*+ name(arguments) */`. A join hint with no arguments, such as `broadcast`, is about these rows.
    pub fn hint(&self, name: &str, arguments: &[&str]) -> Result<DataFrame> {
        self.derive(PlanKind::UnresolvedHint {
            name: name.into(),
            args: self.parse_all(arguments)?,
            child: self.rows(),
        })
    }

    /// Shuffles the rows into `partitions`, by the hash of `keys` or, with none, in turn.
    pub fn repartition(&self, partitions: usize, keys: &[&str]) -> Result<DataFrame> {
        let (partitions, child) = (positive(partitions)?, self.rows());
        self.derive(match self.parse_all(keys)? {
            keys if keys.is_empty() => PlanKind::Repartition { partitions, shuffle: true, child },
            keys => PlanKind::RepartitionByExpression {
                keys,
                by_range: false,
                partitions: Some(partitions),
                child,
            },
        })
    }

    /// Merges partitions until there are at most `partitions`, with no shuffle.
    pub fn coalesce(&self, partitions: usize) -> Result<DataFrame> {
        self.derive(PlanKind::Repartition {
            partitions: positive(partitions)?,
            shuffle: false,
            child: self.rows(),
        })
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

fn positive(partitions: usize) -> Result<usize> {
    if partitions == 0 {
        bail!("INVALID_PARAMETER_VALUE.INTEGER", "There must be at least one partition.");
    }
    Ok(partitions)
}
