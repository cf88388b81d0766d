//! Tells each reference to a column whether that column can still be NULL.
//!
//! A reference carries its own copy of that fact. The copy goes stale when a rule changes what is below it, for
//! instance by dropping the only side of a union that had NULLs.
//!
//! ```sql
//! SELECT count(n) FROM (SELECT id AS n FROM range(3) UNION ALL SELECT NULL FROM VALUES (1) WHERE false)
//! ```

use crate::columns::map_columns;
use crate::prelude::*;

pub(crate) struct UpdateAttributeNullability;

impl Rule<Optimizer> for UpdateAttributeNullability {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Attribute, |node| {
            let given: AttributeSet = node.input().collect();
            let nullable: AttributeSet = node.input().filter(|column| column.nullable).collect();
            Some(map_columns(node, |column| {
                let is_stale = column.nullable != nullable.contains(column) && given.contains(column);
                is_stale.then(|| column.with_nullable(!column.nullable))
            }))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_reference_learns_that_the_nulls_are_gone() {
        after(UpdateAttributeNullability, "SELECT count(n) FROM (SELECT id AS n FROM range(3) UNION ALL SELECT NULL FROM VALUES (1) WHERE false)").has("Aggregate [count(n)");
    }

    #[test]
    fn a_nullable_column_stays_so() {
        after(UpdateAttributeNullability, "SELECT count(a) FROM t").is_unchanged();
    }
}
