//! The general way to decorrelate: compute the subquery once for each distinct value of its outer columns.
//!
//! The outer query is still being optimized when a subquery is decorrelated, so a `DomainJoin` holds the place
//! of those values until the subquery itself becomes a join.
//!
//! ```sql
//! SELECT * FROM t, LATERAL (SELECT a + x FROM u)
//! -- SELECT ... FROM t JOIN (SELECT d + x, d FROM (SELECT DISTINCT a AS d FROM t), u) ON d <=> a
//! ```

use catalyst_expressions::Subquery;
use catalyst_types::{Error, bail};

use super::{Context, Decorrelated, StandIns};
use crate::columns::standing_in;
use crate::prelude::*;

impl Context<'_> {
    /// Gives a plan that reads no outer column the stand-ins that the operators above need.
    pub(super) fn with_domain(&self, plan: &Plan) -> Result<Decorrelated> {
        if self.needed.0.is_empty() {
            return Ok(Decorrelated::unchanged(plan));
        }
        self.domain_join(self.needed.sorted(), plan, JoinType::Inner, &[])
    }

    /// Joins the distinct values of the outer `columns` to `child`, on `conditions`.
    pub(super) fn domain_join(
        &self,
        columns: Vec<Attribute>,
        child: &Plan,
        join_type: JoinType,
        conditions: &[Expr],
    ) -> Result<Decorrelated> {
        if let Some(column) = columns.iter().find(|column| !column.data_type.is_orderable()) {
            bail!(
                "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE",
                "This subquery needs the distinct values of `{}`, but values of {} cannot be compared.",
                column.name,
                column.data_type.sql()
            );
        }
        let source = |column: &Attribute| {
            let is_column = |expr: &Expr| expr.as_attribute().is_some_and(|read| read.id == column.id);
            self.outer.iter().position(is_column).ok_or_else(|| {
                Error::not_implemented(format!("reading `{}` from two or more queries out", column.name))
            })
        };
        let sources = columns.iter().map(source).collect::<Result<Vec<_>>>()?;
        // An outer join may have made the column nullable since the reference to it was resolved.
        let copy = |(column, source): (&Attribute, &usize)| {
            column.with_fresh_id().with_nullable(column.nullable || self.outer[*source].is_nullable())
        };
        let domain: Vec<_> = columns.iter().zip(&sources).map(copy).collect();
        let stand_ins = StandIns(columns.into_iter().zip(domain.clone()).collect());
        let condition = Expr::all_of(stand_ins.apply_to_all(conditions));
        let plan =
            PlanKind::DomainJoin { domain, sources, join_type, condition, child: child.clone() }.into();
        Ok(Decorrelated { plan, conditions: stand_ins.conditions(), stand_ins })
    }
}

/// The plan of `subquery`, with a real join to the values in `outer` for each `DomainJoin`.
pub(in crate::subqueries) fn fill_domains(subquery: &Subquery, outer: &Plan) -> Plan {
    Plan::of(subquery).transform_up(Pattern::Any, |node| {
        let PlanKind::DomainJoin { domain, sources, join_type, condition, child } = node.kind() else {
            return None;
        };
        let keys: Vec<_> = sources.iter().map(|source| subquery.outer[*source].clone()).collect();
        let list = keys.iter().zip(domain).map(|(key, column)| standing_in(key, column)).collect();
        let distinct = outer.aggregate(keys, list);
        Some(match child.kind() {
            PlanKind::OneRowRelation if *join_type == JoinType::Inner => distinct,
            _ => distinct.join(child, *join_type, condition.clone()),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::super::tests::lateral;

    #[test]
    fn an_outer_column_in_a_select_list_is_read_from_its_domain() {
        lateral("SELECT a + x AS n FROM u")
            .has("Join Inner, (a <=> a) t Project [(a + x) AS n, a] Join Inner Aggregate [a], [a AS a] t");
    }

    #[test]
    fn an_equal_inner_column_saves_the_domain() {
        lateral("SELECT a + y AS n FROM u WHERE x = a")
            .has("Join Inner, (x = a) t Project [(x + y) AS n, x] u");
    }
}
