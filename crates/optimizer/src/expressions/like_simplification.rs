//! Replaces a `LIKE` whose pattern is plain text around a `%` by a simple search, which files can also use.
//!
//! ```sql
//! SELECT * FROM t WHERE s LIKE 'tea%'
//! ```

use catalyst_functions::{CONTAINS, ENDS_WITH, LENGTH, LIKE, STARTS_WITH};
use catalyst_types::Dialect;

use crate::prelude::*;

pub(crate) struct LikeSimplification;

impl Rule<Optimizer> for LikeSimplification {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| {
            let [text, pattern, escape @ ..] = expr.as_call(&LIKE)? else { return None };
            let pattern = pattern.as_literal()?.as_str()?;
            let escape = escape.first().map_or(Some("\\"), |escape| escape.as_literal()?.as_str())?;
            if pattern.contains('_') || pattern.contains(escape) {
                None
            } else {
                search(text, pattern, optimizer.dialect)
            }
        }))
    }
}

fn search(text: &Expr, pattern: &str, dialect: Dialect) -> Option<Expr> {
    let test = |function: &'static catalyst_expressions::Function, part: &str| {
        function.call(vec![text.clone(), lit(part)], dialect)
    };
    let parts: Vec<&str> = pattern.split('%').filter(|part| !part.is_empty()).collect();
    match (pattern.starts_with('%'), &parts[..], pattern.ends_with('%')) {
        (false, [] | [_], false) => Some(text.equals(&lit(pattern))),
        (false, [prefix], true) => Some(test(&STARTS_WITH, prefix)),
        (true, [suffix], false) => Some(test(&ENDS_WITH, suffix)),
        (true, [infix], true) => Some(test(&CONTAINS, infix)),
        (false, [prefix, suffix], false) if text.is_deterministic() => {
            // The two must not overlap: 'a' is not like 'a%a'.
            let shortest = lit(i32::try_from(prefix.chars().chain(suffix.chars()).count()).ok()?);
            let long_enough =
                LENGTH.call(vec![text.clone()], dialect).compare(ComparisonOp::GreaterOrEqual, &shortest);
            Some(long_enough.and(&test(&STARTS_WITH, prefix).and(&test(&ENDS_WITH, suffix))))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::after;

    #[test]
    fn a_prefix_needs_no_pattern() {
        after(LikeSimplification, "SELECT * FROM t WHERE s LIKE 'tea%'").has("StartsWith(s, tea)");
    }

    #[test]
    fn an_underscore_does() {
        after(LikeSimplification, "SELECT * FROM t WHERE s LIKE 't_a%'").is_unchanged();
    }
}
