//! Refuses a join that pairs all rows with all, if `spark.sql.crossJoin.enabled` is off and it is no `CROSS JOIN`.
//!
//! Such a join usually means that a condition was forgotten. The check comes late, since by now the conditions of
//! `WHERE` have reached their joins.
//!
//! ```sql
//! SET spark.sql.crossJoin.enabled=false;
//! SELECT * FROM t, u WHERE a > 1
//! ```

use catalyst_types::bail;
use catalyst_types::settings::CROSS_JOINS_ENABLED;

use crate::prelude::*;

pub(crate) struct CheckCartesianProducts;

impl Rule<Optimizer> for CheckCartesianProducts {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        if !optimizer.conf.get(&CROSS_JOINS_ENABLED) && plan.nodes().any(is_implicit_product) {
            bail!(
                "IMPLICIT_CARTESIAN_PRODUCT",
                "No condition links the two sides of a join. Add one, or write CROSS JOIN."
            );
        }
        Ok(plan.clone())
    }
}

fn is_implicit_product(node: &Plan) -> bool {
    use JoinType::*;
    let PlanKind::Join {
        left, right, join_type: Inner | LeftOuter | RightOuter | FullOuter, condition, ..
    } = node.kind()
    else {
        return false;
    };
    let links = |term: &Expr| match term.as_literal() {
        // With a condition that is never true, nothing is paired.
        Some(value) => *value != Value::Boolean(true),
        None => !term.reads_only(left.output_set()) && !term.reads_only(right.output_set()),
    };
    !condition.iter().flat_map(Expr::conjuncts).any(|term| links(&term))
}

#[cfg(test)]
mod tests {
    use catalyst_types::SqlConf;

    use crate::testing::analyzed;

    #[test]
    fn only_a_forgotten_condition_is_refused() {
        let mut conf = SqlConf::default();
        conf.set("spark.sql.crossJoin.enabled", "false").unwrap();
        let passes = |sql| crate::optimize(&analyzed(sql), &conf, &mut Default::default()).is_ok();
        assert!(!passes("SELECT * FROM t, u WHERE a > 1"));
        assert!(passes("SELECT * FROM t, u WHERE a > x") && passes("SELECT * FROM t CROSS JOIN u"));
    }
}
