//! Names, and how to tell an alias that has no `AS` from the keyword that starts the next clause.
//!
//! Any keyword can be a name. So in `SELECT 1 limit` the word is an alias, and in `SELECT 1 limit 5` it is not.

use catalyst_expressions::Name;
use catalyst_types::{Error, Result};

use crate::lexer::TokenKind;
use crate::parser::Parser;

/// These always start a clause.
const CLAUSES: &[&str] = &[
    "GROUP BY",
    "ORDER BY",
    "SORT BY",
    "CLUSTER BY",
    "DISTRIBUTE BY",
    "LATERAL VIEW",
    "INSERT INTO",
    "INSERT OVERWRITE",
    "ROW FORMAT",
    "PIVOT (",
    "UNPIVOT (",
    "UNPIVOT INCLUDE",
    "UNPIVOT EXCLUDE",
];

/// These start a clause if something follows that could be the rest of it.
const CLAUSES_IF_CONTINUED: &[&str] = &[
    "FROM",
    "WHERE",
    "HAVING",
    "QUALIFY",
    "LIMIT",
    "OFFSET",
    "SELECT",
    "UNION",
    "EXCEPT",
    "MINUS",
    "INTERSECT",
];

/// The only words that cannot name a table.
const JOINING_WORDS: &[&str] = &[
    "ANTI",
    "CROSS",
    "EXCEPT",
    "FULL",
    "INNER",
    "INTERSECT",
    "JOIN",
    "LATERAL",
    "LEFT",
    "MINUS",
    "NATURAL",
    "ON",
    "RIGHT",
    "SEMI",
    "UNION",
    "USING",
];

impl Parser<'_> {
    pub fn name(&mut self) -> Result<Name> {
        let start = self.start();
        if let Some(parts) = self.identifier_clause()? {
            let too_many = |_| {
                self.error_from(start, "IDENTIFIER_TOO_MANY_NAME_PARTS", "This name can have only one part.")
            };
            return <[Name; 1]>::try_from(parts).map(|[name]| name).map_err(too_many);
        }
        let text = self.peek().text;
        let name = match self.peek().kind {
            TokenKind::Word if text.is_ascii() => text.into(),
            TokenKind::Word => return Err(self.needs_backticks()),
            TokenKind::QuotedName => text[1..text.len() - 1].replace(&text[..1].repeat(2), &text[..1]).into(),
            _ => return Err(self.expected("a name")),
        };
        self.advance();
        Ok(name)
    }

    /// A name in a place where a `-` after it cannot be a subtraction.
    pub fn declared_name(&mut self) -> Result<Name> {
        if self.peek().kind == TokenKind::Word && self.ahead(1).is("-") {
            return Err(self.needs_backticks());
        }
        self.name()
    }

    fn needs_backticks(&self) -> Error {
        let message = "A name with anything but ASCII letters, digits and underscores must be in backticks.";
        Error::new("INVALID_IDENTIFIER", message).at(self.peek().span())
    }

    /// `name.name...`
    pub fn qualified_name(&mut self) -> Result<Vec<Name>> {
        self.dotted(Self::declared_name)
    }

    /// One or more of `name`, with dots between them.
    pub fn dotted(&mut self, name: fn(&mut Self) -> Result<Name>) -> Result<Vec<Name>> {
        let mut parts = self.name_parts(name)?;
        while self.eat(".") {
            parts.extend(self.name_parts(name)?);
        }
        Ok(parts)
    }

    /// One `name`, or all the parts that an `IDENTIFIER` holds.
    pub fn name_parts(&mut self, name: fn(&mut Self) -> Result<Name>) -> Result<Vec<Name>> {
        self.identifier_clause()?.map_or_else(|| name(self).map(|name| vec![name]), Ok)
    }

    /// `[(name, ...)]`.
    pub fn column_names(&mut self) -> Result<Vec<Name>> {
        if self.sees("(") && !self.sees_subquery() {
            self.parenthesized_list(Self::declared_name)
        } else {
            Ok(Vec::new())
        }
    }

    /// `[[AS] name]` after an expression.
    pub fn column_alias(&mut self) -> Result<Option<Name>> {
        (self.eat("AS") || self.sees_bare_alias()).then(|| self.declared_name()).transpose()
    }

    /// `[[AS] name [(column, ...)]]` after a relation.
    pub fn table_alias(&mut self) -> Result<Option<(Name, Vec<Name>)>> {
        self.refuse_keywords(&["ASOF JOIN"])?;
        let has_as = self.eat("AS");
        if self.sees_joining_word() || !(has_as || self.sees_bare_alias()) {
            return if has_as { Err(self.expected("an alias")) } else { Ok(None) };
        }
        Ok(Some((self.declared_name()?, self.column_names()?)))
    }

    pub fn sees_joining_word(&self) -> bool {
        self.peek().is_any(JOINING_WORDS)
    }

    /// Whether what comes after the next word shows that the word is a name, and no keyword.
    pub fn sees_name_only(&self) -> bool {
        let starts_from_clause =
            self.ahead(1).is("FROM") && !self.ahead(2).follows_a_column() && !self.ahead(2).is("FROM");
        self.ahead(1).follows_a_column()
            || (starts_from_clause && !self.sees_any(&["UNION", "EXCEPT", "MINUS", "INTERSECT", "WHERE"]))
    }

    pub fn sees_bare_alias(&self) -> bool {
        let (word, next) = (self.peek(), self.ahead(1));
        let starts_clause = self.sees_any(CLAUSES)
            || (word.is_any(CLAUSES_IF_CONTINUED) && !self.sees_name_only())
            || (word.is("USING") && next.kind == TokenKind::String)
            || self.sees_window_clause();
        word.is_name() && !starts_clause
    }

    pub fn sees_window_clause(&self) -> bool {
        self.sees("WINDOW") && self.ahead(2).is("AS")
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_keyword_is_a_name_where_no_clause_can_start() {
        assert_eq!(
            operators("SELECT order, `a``b` FROM group sort"),
            "Project ['order, 'a`b] / SubqueryAlias sort / [group]"
        );
        assert!(operators("SELECT a limit FROM t").starts_with("Project ['a AS limit#"));
        assert_eq!(
            operators("SELECT DISTINCT from, f(values[0]) FROM t WHERE from > 1 AND from"),
            "Distinct / Project ['from, unresolvedalias('f('values[0]))] / Filter (('from > 1) AND 'from) / [t]"
        );
        assert!(operators("SELECT a limit 5").starts_with("GlobalLimit 5"));
        assert_eq!(refusal("SELECT * FROM t AS left"), "PARSE_SYNTAX_ERROR");
        assert_eq!(refusal("SELECT * FROM my-table"), "INVALID_IDENTIFIER");
    }
}
