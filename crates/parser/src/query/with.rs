//! `WITH`, which names queries for the one that follows.

use std::collections::HashSet;

use catalyst_expressions::Name;
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// `[WITH [RECURSIVE] definition, ...] body`.
    pub fn with(&mut self, body: fn(&mut Self) -> Result<Plan>) -> Result<Plan> {
        let start = self.start();
        if !self.eat("WITH") {
            return body(self);
        }
        let recursive = !self.ahead(1).is_any(&["AS", "("]) && self.eat("RECURSIVE");
        let mut seen = HashSet::new();
        let (definitions, max_levels) =
            self.list(|parser| parser.definition(recursive, &mut seen))?.into_iter().unzip();
        let child = body(self)?;
        Ok(self.plan_from(start, PlanKind::UnresolvedWith { definitions, recursive, max_levels, child }))
    }

    /// `name [(columns)] [MAX RECURSION LEVEL n] [AS] (query)`, where the name must not have been `seen`.
    fn definition(
        &mut self,
        recursive: bool,
        seen: &mut HashSet<String>,
    ) -> Result<((Name, Plan), Option<i32>)> {
        let start = self.start();
        let name = self.declared_name()?;
        let columns = self.column_names()?;
        let max_level = self.after("MAX RECURSION LEVEL", |parser| parser.token_as("a number"))?;
        self.eat("AS");
        let query = self.parenthesized(Self::query)?;
        if max_level.is_some() && !recursive {
            let message = "MAX RECURSION LEVEL needs WITH RECURSIVE.";
            return Err(self.error_from(start, "PARSE_SYNTAX_ERROR", message));
        }
        if !seen.insert(name.to_lowercase()) {
            return Err(self.error_from(
                start,
                "DUPLICATED_CTE_NAMES",
                format!("WITH defines `{name}` twice."),
            ));
        }
        Ok(((name.clone(), self.aliased(start, query, (name, columns), None)), max_level))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn with_names_each_query_once() {
        assert_eq!(
            operators("WITH c(x) AS (TABLE a) TABLE c"),
            "CTE [c] / SubqueryAlias c / UnresolvedSubqueryColumnAliases [x] / [a] / [c]"
        );
        assert_eq!(refusal("WITH c AS (TABLE a), C AS (TABLE b) TABLE c"), "DUPLICATED_CTE_NAMES");
    }
}
