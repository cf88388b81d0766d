//! Changes letter case once rather than twice in the same way.
//!
//! Opposite changes both stay, although Spark drops the first: `lower(upper('ß'))` is `ss`, not `ß`.
//!
//! ```sql
//! SELECT upper(upper(s)) FROM t
//! ```

use catalyst_functions::{LOWER, UPPER};

use crate::prelude::*;

pub(crate) struct SimplifyCaseConversionExpressions;

impl Rule<Optimizer> for SimplifyCaseConversionExpressions {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_up(Pattern::Call, |expr| {
            let repeated =
                |convert| expr.as_call(convert)?.first().filter(|inner| inner.as_call(convert).is_some());
            repeated(&UPPER).or_else(|| repeated(&LOWER)).cloned()
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_repeated_conversion_goes() {
        after(SimplifyCaseConversionExpressions, "SELECT upper(upper(s)) FROM t").has("[upper(s) AS");
    }

    #[test]
    fn opposite_conversions_both_stay() {
        after(SimplifyCaseConversionExpressions, "SELECT lower(upper(s)) FROM t").is_unchanged();
    }
}
