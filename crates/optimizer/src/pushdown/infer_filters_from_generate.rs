//! Filters out the empty and NULL collections below an `explode`, which makes no rows of them.
//!
//! The filter can then be pushed down. It is added only for a column, since anything else would be computed twice.
//!
//! ```sql
//! SELECT explode(v) FROM (SELECT collect_list(a) AS v FROM t GROUP BY b)
//! ```

use catalyst_functions::lookup;
use catalyst_logical::Generate;

use crate::prelude::*;

pub(crate) struct InferFiltersFromGenerate;

impl Rule<Optimizer> for InferFiltersFromGenerate {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_up(Pattern::Generate, |node| {
            let PlanKind::Generate(Generate { generator, outer: false, child, .. }) = node.kind() else {
                return None;
            };
            let ExprKind::Generator { generator, args } = generator.kind() else { return None };
            let [collection] = &args[..] else { return None };
            if !matches!(generator.name(), "explode" | "posexplode" | "inline")
                || collection.as_attribute().is_none()
            {
                return None;
            }
            let size = lookup("size")?.call(args.clone(), optimizer.dialect);
            let facts = [size.compare(ComparisonOp::Greater, &lit(0)), collection.test_not_null()];
            Some(node.with_child(
                child.filter_all(facts.into_iter().filter(|fact| !child.constraints().contains(fact))),
            ))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn empty_arrays_are_dropped_first() {
        after(
            InferFiltersFromGenerate,
            "SELECT explode(v) FROM (SELECT collect_list(a) AS v FROM t GROUP BY b)",
        )
        .has("Filter (size(v, false) > 0)");
    }

    #[test]
    fn an_outer_generator_keeps_them() {
        after(
            InferFiltersFromGenerate,
            "SELECT explode_outer(v) FROM (SELECT collect_list(a) AS v FROM t GROUP BY b)",
        )
        .is_unchanged();
    }
}
