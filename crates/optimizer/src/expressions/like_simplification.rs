//! Replaces a `LIKE` whose pattern is plain text around a `%` by a simple search, which files can also use.
//!
//! ```sql
//! SELECT * FROM t WHERE s LIKE 'tea%'
//! ```

use catalyst_expressions::Function;
use catalyst_functions::{CONTAINS, ENDS_WITH, LENGTH, LIKE, STARTS_WITH, SeveralPatterns};
use catalyst_types::Dialect;

use super::logic::in_pairs;
use crate::columns::is_cheap;
use crate::prelude::*;

pub(crate) struct LikeSimplification;

impl Rule<Optimizer> for LikeSimplification {
    fn apply(&self, plan: &Plan, optimizer: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_expressions_down(Pattern::Call, |expr| {
            if let Some((test, text, patterns)) = SeveralPatterns::of(expr) {
                return search_several(test, text, patterns, optimizer.dialect);
            }
            let [text, pattern, escape @ ..] = expr.as_call(&LIKE)? else { return None };
            let escape = escape.first().map_or(Some("\\"), |escape| escape.as_literal()?.as_str())?;
            search(text, pattern.as_literal()?.as_str()?, escape, optimizer.dialect)
        }))
    }
}

/// Takes the simple patterns out of `LIKE ANY` or `LIKE ALL`. Each reads `text` anew, so that must be cheap.
fn search_several(test: SeveralPatterns, text: &Expr, patterns: &[Value], dialect: Dialect) -> Option<Expr> {
    let (mut searches, mut others) = (Vec::new(), Vec::new());
    for pattern in patterns.iter().filter(|_| is_cheap(text)) {
        match pattern.as_str().and_then(|pattern| search(text, pattern, "\\", dialect)) {
            Some(search) => searches.push(if test.negated { search.negated() } else { search }),
            None => others.push(pattern.clone()),
        }
    }
    let link = if test.all { Expr::and } else { Expr::or };
    let simple = in_pairs(searches, link)?;
    Some(if others.is_empty() { simple } else { link(&simple, &test.call(text.clone(), others, dialect)) })
}

fn search(text: &Expr, pattern: &str, escape: &str, dialect: Dialect) -> Option<Expr> {
    if pattern.contains('_') || pattern.contains(escape) {
        return None;
    }
    let test =
        |function: &'static Function, part: &str| function.call(vec![text.clone(), lit(part)], dialect);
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

    #[test]
    fn a_list_gives_up_its_simple_patterns_if_its_text_is_cheap() {
        after(LikeSimplification, "SELECT * FROM t WHERE s NOT LIKE ALL ('t%', '_a')")
            .has("(NOT StartsWith(s, t) AND notlikeall(s, _a))");
        after(LikeSimplification, "SELECT * FROM t WHERE upper(s) LIKE ANY ('T%', '%A')").is_unchanged();
    }
}
