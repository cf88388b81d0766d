//! The cursor over a statement's tokens. Every other file adds the methods for its part of the grammar.
//!
//! A pattern such as `"ORDER BY"` is a run of keywords and symbols. `sees` looks for one, `eat` takes it if it is
//! there, and `expect` insists on it.

use std::fmt::Display;
use std::str::FromStr;

use catalyst_expressions::{Expr, ExprKind};
use catalyst_logical::limits::check_extent;
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Extent, with_stack};
use catalyst_types::settings::DOUBLE_QUOTED_IDENTIFIERS;
use catalyst_types::{Dialect, Error, Result, Span, SqlConf};

use crate::Evaluate;
use crate::lexer::{Token, TokenKind, tokens};
use crate::query::parentheses_that_open_queries;

/// Later phases do work at each level that grows with the levels below it.
pub(crate) const MAX_NESTING: usize = 1000;

pub(crate) struct Parser<'a> {
    pub sql: &'a str,
    pub conf: &'a SqlConf,
    pub dialect: Dialect,
    pub evaluate: Option<Evaluate<'a>>,
    /// The last is always the end.
    tokens: Vec<Token<'a>>,
    opens_query: Vec<bool>,
    position: usize,
    pub depth: usize,
    keeps_spans: bool,
}

impl<'a> Parser<'a> {
    pub fn new(sql: &'a str, conf: &'a SqlConf) -> Result<Parser<'a>> {
        let mut tokens: Vec<Token> = tokens(sql).collect();
        if let Some(comment) = tokens.last().filter(|last| last.kind == TokenKind::UnclosedComment) {
            return Err(
                Error::new("UNCLOSED_BRACKETED_COMMENT", "This comment has no */.").at(comment.span())
            );
        }
        while tokens.pop_if(|last| last.is(";")).is_some() {}
        let end = tokens.last().map_or(0, |last| last.span().end);
        tokens.push(Token { kind: TokenKind::End, text: "", start: end });
        let opens_query = parentheses_that_open_queries(&tokens);
        let dialect = conf.dialect();
        if dialect.ansi && conf.get(&DOUBLE_QUOTED_IDENTIFIERS) {
            let is_name = |token: &&mut Token| token.kind == TokenKind::String && token.text.starts_with('"');
            tokens.iter_mut().filter(is_name).for_each(|token| token.kind = TokenKind::QuotedName);
        }
        Ok(Parser {
            sql,
            conf,
            dialect,
            evaluate: None,
            tokens,
            opens_query,
            position: 0,
            depth: 0,
            keeps_spans: true,
        })
    }

    pub fn without_spans(self) -> Parser<'a> {
        Parser { keeps_spans: false, ..self }
    }

    pub fn evaluating(self, evaluate: Option<Evaluate<'a>>) -> Parser<'a> {
        Parser { evaluate, ..self }
    }

    /// Parses all of the text with `rule`.
    pub fn whole<T>(mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_at_end() {
            return Err(Error::new("PARSE_EMPTY_STATEMENT", "There is nothing to parse."));
        }
        let parsed = rule(&mut self)?;
        if self.is_at_end() { Ok(parsed) } else { Err(self.expected("the end of the statement")) }
    }

    // Looking.

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    /// The tokens that are left, the end included.
    pub fn rest(&self) -> &[Token<'a>] {
        &self.tokens[self.position..]
    }

    pub fn is_at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    pub fn sees(&self, pattern: &str) -> bool {
        // This is the parser's hottest line, and most patterns are ruled out by their first byte.
        let initial = |text: &str| text.bytes().next().map(|byte| byte.to_ascii_uppercase());
        initial(pattern) == initial(self.peek().text)
            && pattern.split(' ').enumerate().all(|(index, word)| self.ahead(index).is(word))
    }

    pub fn sees_any(&self, patterns: &[&str]) -> bool {
        patterns.iter().any(|pattern| self.sees(pattern))
    }

    /// Whether the next token is a parenthesis that holds a whole query.
    pub fn sees_subquery(&self) -> bool {
        self.opens_query[self.position]
    }

    /// Whether the token after the next one is such a parenthesis.
    pub fn sees_subquery_after_next(&self) -> bool {
        self.opens_query.get(self.position + 1) == Some(&true)
    }

    // Moving on.

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(!self.is_at_end());
        token
    }

    pub fn skip_to_end(&mut self) {
        self.position = self.tokens.len() - 1;
    }

    pub fn eat(&mut self, pattern: &str) -> bool {
        let found = self.sees(pattern);
        if found {
            self.position += pattern.split(' ').count();
        }
        found
    }

    pub fn eat_any(&mut self, patterns: &[&str]) -> bool {
        patterns.iter().any(|pattern| self.eat(pattern))
    }

    /// Takes a `word` that is an operator, unless it ends an item of a list. There it can only be a name.
    pub fn eat_operator(&mut self, word: &str) -> bool {
        !self.ahead(1).is(",") && self.eat(word)
    }

    pub fn expect(&mut self, pattern: &str) -> Result<()> {
        pattern.split(' ').try_for_each(|text| if self.eat(text) { Ok(()) } else { Err(self.expected(text)) })
    }

    /// Takes the next token as a `T`, such as a number. `wanted` describes one, for the error.
    pub fn token_as<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let value = self.peek().text.parse().map_err(|_| self.expected(wanted))?;
        self.advance();
        Ok(value)
    }

    // Combining rules.

    /// `[pattern rule]`.
    pub fn after<T>(
        &mut self,
        pattern: &str,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(pattern).then(|| rule(self)).transpose()
    }

    /// `rule, rule, ...`, at least once.
    pub fn list<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(",") {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// `(rule)`.
    pub fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let inside = rule(self)?;
        self.expect(")").map(|()| inside)
    }

    /// `(rule, ...)`.
    pub fn parenthesized_list<T>(&mut self, rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.parenthesized(|parser| parser.list(rule))
    }

    /// `rule, ...`, with or without parentheses round it.
    pub fn loose_list<T>(&mut self, rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.sees("(") { self.parenthesized_list(rule) } else { self.list(rule) }
    }

    /// Runs `rule` one level down. Every cycle in the grammar passes through here.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            let message = format!("The statement nests more than {MAX_NESTING} levels deep.");
            return Err(self.error_here("FAILED_TO_PARSE_TOO_COMPLEX", message));
        }
        self.depth += 1;
        let parsed = with_stack(|| rule(self));
        self.depth -= 1;
        parsed
    }

    /// Fails if what was built since `start` is too large. A chain asks at each link, so that the rest is never built.
    pub fn check_built(&self, start: usize, built: Extent) -> Result<()> {
        check_extent(built).map_err(|error| error.at(self.span_from(start)))
    }

    // Positions.

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.peek().start
    }

    /// The text from `start` to the end of the last token that was taken.
    pub fn text_from(&self, start: usize) -> &'a str {
        &self.sql[start..self.tokens[self.position.saturating_sub(1)].span().end.max(start)]
    }

    pub fn span_from(&self, start: usize) -> Span {
        if self.keeps_spans {
            Span { start, end: start + self.text_from(start).len() }
        } else {
            Span::default()
        }
    }

    pub fn expr_from(&self, start: usize, kind: ExprKind) -> Expr {
        Expr::new(kind, self.span_from(start))
    }

    pub fn plan_from(&self, start: usize, kind: PlanKind) -> Plan {
        Plan::new(kind, self.span_from(start))
    }

    // Errors.

    /// An error in what was taken since `start`.
    pub fn error_from(&self, start: usize, condition: &'static str, message: impl Into<String>) -> Error {
        Error::new(condition, message).at(self.span_from(start))
    }

    /// An error in the next token, or in the last if there are no more.
    fn error_here(&self, condition: &'static str, message: String) -> Error {
        let culprit = self.tokens[self.position.min(self.tokens.len().saturating_sub(2))];
        Error::new(condition, message).at(culprit.span())
    }

    pub fn expected(&self, wanted: impl Display) -> Error {
        let found = match self.peek().kind {
            TokenKind::End => "the statement ends".into(),
            TokenKind::UnclosedQuote => "found a quote that is never closed".into(),
            _ => format!("found {}", self.peek().text),
        };
        self.error_here("PARSE_SYNTAX_ERROR", format!("Expected {wanted}, but {found}."))
    }

    /// The next token starts a `feature` that is not built.
    pub fn not_implemented(&self, feature: impl Display) -> Error {
        Error::not_implemented(feature).at(self.peek().span())
    }

    /// Fails if any of `patterns` is next, because it starts a `feature` that is not built.
    pub fn refuse(&self, patterns: &[&str], feature: &str) -> Result<()> {
        if self.sees_any(patterns) { Err(self.not_implemented(feature)) } else { Ok(()) }
    }

    /// Like [`refuse`](Self::refuse), for features that are named by their keywords.
    pub fn refuse_keywords(&self, patterns: &[&str]) -> Result<()> {
        let found = patterns.iter().find(|pattern| self.sees(pattern));
        found.map_or(Ok(()), |pattern| Err(self.not_implemented(pattern.trim_end_matches(" ("))))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_syntax_error_points_at_its_token() {
        let error = crate::parse_statement("SELECT (1 + 2 FROM t", &Default::default()).unwrap_err();
        assert_eq!(error.to_string(), "[PARSE_SYNTAX_ERROR] Expected ), but found FROM.");
        assert_eq!(error.span().map(|span| (span.start, span.end)), Some((14, 18)));
        assert_eq!(refusal(" -- nothing\n;"), "PARSE_EMPTY_STATEMENT");
    }

    #[test]
    fn nesting_is_limited_sooner_than_chains() {
        for (before, open, inside, close) in [
            ("SELECT ", "(", "1", ")"),
            ("SELECT ", "NOT ", "a", ""),
            ("SELECT ", "- ", "a", ""),
            ("", "(", "SELECT 1", ")"),
            ("SELECT * FROM ", "(", "t", ")"),
            ("", "EXPLAIN ", "SELECT 1", ""),
        ] {
            let sql = |depth| format!("{before}{}{inside}{}", open.repeat(depth), close.repeat(depth));
            plan(&sql(990));
            assert_eq!(refusal(&sql(20_000)), "FAILED_TO_PARSE_TOO_COMPLEX");
        }
        plan(&format!("SELECT a{}{}", " + a".repeat(5_000), " UNION ALL SELECT 1".repeat(4_000)));
    }

    #[test]
    fn a_chain_is_refused_before_its_end_is_read() {
        for (first, link) in [
            ("a", " + a"),
            ("a", "::INT"),
            ("1", " UNION ALL SELECT 1"),
            ("a FROM t", " JOIN u"),
            ("a", " |> WHERE a"),
        ] {
            assert_eq!(
                refusal(&format!("SELECT {first}{} oops (", link.repeat(10_001))),
                "PLAN_TOO_COMPLEX",
                "{link}"
            );
        }
    }
}
