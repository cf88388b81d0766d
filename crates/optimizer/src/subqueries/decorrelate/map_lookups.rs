//! Treats a lookup in an outer map as an outer column of its own.
//!
//! Maps cannot be compared, so they cannot make a domain. The value that is looked up usually can.
//!
//! ```sql
//! SELECT (SELECT max(y) FROM u WHERE x < prices['tea']) FROM shops
//! ```

use catalyst_functions::GET_MAP_VALUE;

use super::outer_columns::outer_reference;
use crate::columns::named;
use crate::prelude::*;

/// `plan` with an outer reference in place of each such lookup, and the aliases that define those columns.
pub(super) fn name_map_lookups(plan: &Plan) -> (Plan, Vec<Expr>) {
    let mut aliases: Vec<Expr> = Vec::new();
    let plan = plan.transform_expressions_down(Pattern::OuterReference, |expr| {
        expr.as_call(&GET_MAP_VALUE)?;
        if expr.contains(
            Pattern::Attribute | Pattern::Subquery | Pattern::Nondeterministic | Pattern::AggregateCall,
        ) {
            return None;
        }
        let lookup = expr.without_outer_references();
        let known = aliases.iter().position(|alias| *alias.without_alias() == lookup);
        let position = known.unwrap_or_else(|| {
            aliases.push(named(&lookup.column_name(), lookup.clone()).0);
            aliases.len() - 1
        });
        Some(outer_reference(&aliases[position].to_attribute()?))
    });
    (plan, aliases)
}

#[cfg(test)]
mod tests {
    use catalyst_tree::Trace;
    use catalyst_types::SqlConf;

    use crate::testing::{analyzed, optimized};

    fn looking_up(key: &str) -> String {
        format!("SELECT (SELECT max(y) FROM u WHERE y < m[{key}]) FROM (SELECT map(a, b) AS m FROM t)")
    }

    #[test]
    fn the_domain_is_of_the_values_that_are_looked_up() {
        optimized(&looking_up("1"), &SqlConf::default()).has("Join Inner, (y < m[1])");
    }

    #[test]
    fn a_key_from_inside_needs_the_whole_map_and_is_refused() {
        let error = crate::optimize(&analyzed(&looking_up("x")), &SqlConf::default(), &mut Trace::default());
        assert!(error.unwrap_err().condition().ends_with("UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE"));
    }
}
