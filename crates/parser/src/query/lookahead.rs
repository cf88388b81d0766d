//! Decides which parentheses hold a query, before parsing starts.
//!
//! `((SELECT 1) UNION (SELECT 2))` is a query and `((SELECT 1) a JOIN b)` is not, and the two can start alike for
//! any length. Trying one reading and then the other would take exponential time. One pass from the end settles it.

use crate::lexer::Token;

/// What can follow a query in parentheses if that is only the start of a larger one.
const CONTINUATIONS: &[&str] = &[
    ")",
    "UNION",
    "EXCEPT",
    "MINUS",
    "INTERSECT",
    "ORDER",
    "SORT",
    "CLUSTER",
    "DISTRIBUTE",
    "LIMIT",
    "OFFSET",
    "|>",
];

/// Whether `tokens` start with the keyword of a query, rather than with a column that is named like one.
pub(crate) fn starts_query(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..]
        if first.is_any(&["SELECT", "WITH", "FROM", "TABLE", "VALUES"]) && !second.follows_a_column())
}

/// For each token, whether it is a `(` whose contents are one query.
pub(crate) fn parentheses_that_open_queries(tokens: &[Token]) -> Vec<bool> {
    let mut opens_query = vec![false; tokens.len()];
    let (mut unmatched, mut last_matched) = (Vec::new(), None);
    for (index, token) in tokens.iter().enumerate().rev() {
        if token.is(")") {
            unmatched.push(index);
        } else if token.is("(") {
            let is_continued =
                last_matched.is_none_or(|close: usize| tokens[close + 1].is_any(CONTINUATIONS));
            opens_query[index] =
                starts_query(&tokens[index + 1..]) || (opens_query[index + 1] && is_continued);
            last_matched = unmatched.pop();
        }
    }
    opens_query
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_query_is_told_from_a_join_that_starts_with_one() {
        assert_eq!(
            operators("FROM (((TABLE a)) UNION ALL TABLE b) u"),
            "SubqueryAlias u / Union false, false / [a] / [b]"
        );
        assert_eq!(operators("FROM (((TABLE a)) x JOIN b)"), "Join Inner / SubqueryAlias x / [a] / [b]");
    }
}
