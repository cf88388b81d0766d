//! What Tab offers. A half-typed statement does not parse, so this goes by the tokens around the cursor.
//!
//! The names come from the session at that moment, through the same SQL that a person would ask it with.

use catalyst_session::types::text::quote_if_needed;
use catalyst_session::types::{Row, Schema};
use catalyst_session::{Session, Token, TokenKind, tokens};

use super::keywords::{is_keyword, keywords};

const BEFORE_A_TABLE: &[&str] = &["FROM", "JOIN", "TABLE", "INTO", "OVERWRITE", "VIEW", "DESCRIBE"];
const BEFORE_A_DATABASE: &[&str] = &["USE", "DATABASE"];
/// Finding the columns of such files can mean reading all of them.
const SLOW_FORMATS: &[&str] = &["csv", "json"];
/// Typed at the cursor, it becomes the end of a word, unless the cursor is in a string, a comment or a number.
const PROBE: &str = "x";

/// Where names are looked up. A statement that fails gives nothing.
pub trait Source {
    /// What a `SHOW` statement answers.
    fn ask(&self, statement: &str) -> Vec<Row>;
    /// The columns of a query.
    fn schema(&self, query: &str) -> Schema;
}

impl Source for Session {
    fn ask(&self, statement: &str) -> Vec<Row> {
        self.sql(statement).and_then(|answer| answer.collect()).unwrap_or_default()
    }

    fn schema(&self, query: &str) -> Schema {
        self.plan(query).map(|query| query.analyzed().schema()).unwrap_or_default()
    }
}

/// Where the word before `cursor` starts, and what could take its place.
pub fn complete(session: &dyn Source, typed: &str, cursor: usize) -> (usize, Vec<String>) {
    let probed = [&typed[..cursor], PROBE, &typed[cursor..]].concat();
    let all: Vec<Token> = tokens(&probed).collect();
    let is_probe = |token: &Token| {
        let starts_well = !token.text.starts_with(|first: char| first.is_ascii_digit());
        token.kind == TokenKind::Word && starts_well && (token.start..token.span().end).contains(&cursor)
    };
    let found = all.split(|token| token.is(";")).find_map(|all| Some((all, all.iter().position(is_probe)?)));
    let Some((statement, at)) = found else { return (cursor, Vec::new()) };
    let (start, before) = (statement[at].start, &statement[..at]);
    let word = &typed[start..cursor];

    let tables = || names(&session.ask("SHOW TABLES"), 1);
    let databases = || names(&session.ask("SHOW DATABASES"), 0);
    let keywords = || {
        let is_lower = word.contains(char::is_lowercase);
        keywords().map(|keyword| if is_lower { keyword.to_lowercase() } else { keyword.into() }).collect()
    };
    let columns = |qualifier: Option<&Token>| -> Vec<String> {
        let wanted = mentions(statement).filter(|table| qualifier.is_none_or(|name| table.is_called(name)));
        wanted.flat_map(|table| table.columns(session)).collect()
    };
    // Each list is offered only if nothing in those before it fits.
    let choices = match before {
        [.., qualifier, dot] if dot.is(".") && qualifier.is_name() => {
            let mut stored = session.ask(&format!("SHOW TABLES IN {}", qualifier.text));
            // Temporary views are listed too, with no database.
            stored.retain(|row| row[0].as_str() != Some(""));
            vec![columns(Some(qualifier)), names(&stored, 1)]
        }
        [.., last] if last.is_any(BEFORE_A_DATABASE) => vec![databases(), keywords()],
        [.., last] if last.is_any(BEFORE_A_TABLE) => vec![tables(), databases(), keywords()],
        [only] if only.is("DESC") => vec![tables(), databases(), keywords()],
        [] => vec![keywords()],
        _ if word.is_empty() => vec![columns(None)],
        _ => {
            let functions = names(&session.ask("SHOW FUNCTIONS"), 0);
            vec![[columns(None), tables(), keywords(), functions].concat()]
        }
    };
    (
        start,
        choices
            .into_iter()
            .map(|names| fitting(names, word))
            .find(|names| !names.is_empty())
            .unwrap_or_default(),
    )
}

/// Those of `names` that start with `word` in any letter case, in order and once each.
fn fitting(mut names: Vec<String>, word: &str) -> Vec<String> {
    let word = word.to_lowercase();
    // A name comes from a file, and the terminal would obey a control character in it.
    names.retain(|name| {
        name.trim_start_matches('`').to_lowercase().starts_with(&word) && !name.contains(char::is_control)
    });
    names.sort_by_cached_key(|name| name.trim_start_matches('`').to_lowercase());
    names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    names
}

fn names(rows: &[Row], column: usize) -> Vec<String> {
    rows.iter().filter_map(|row| row[column].as_str()).map(quote_if_needed).collect()
}

/// A name that stands where a table could.
struct Mention<'a> {
    /// Its parts, and the dots between them.
    name: &'a [Token<'a>],
    alias: Option<&'a Token<'a>>,
}

fn mentions<'a>(statement: &'a [Token<'a>]) -> impl Iterator<Item = Mention<'a>> {
    let first = statement.iter().position(|token| token.is_any(BEFORE_A_TABLE)).unwrap_or(statement.len());
    let starts =
        (first..statement.len()).filter(|at| statement[*at].is_any(BEFORE_A_TABLE) || statement[*at].is(","));
    starts.filter_map(|at| {
        let rest = &statement[at + 1..];
        rest.first().filter(|token| token.is_name())?;
        let is_part = |pair: &&[Token]| pair[0].is(".") && pair[1].is_name();
        let (name, after) = rest.split_at(1 + 2 * rest[1..].chunks_exact(2).take_while(is_part).count());
        let alias = after.iter().find(|token| !token.is("AS"));
        Some(Mention { name, alias: alias.filter(|alias| alias.is_name() && !is_keyword(alias.text)) })
    })
}

impl Mention<'_> {
    fn is_called(&self, qualifier: &Token) -> bool {
        self.alias.or(self.name.last()).is_some_and(|name| name.is(qualifier.text))
    }

    fn columns(&self, session: &dyn Source) -> Vec<String> {
        if self.name.len() > 1 && self.name[0].is_any(SLOW_FORMATS) {
            return Vec::new();
        }
        let name: String = self.name.iter().map(|part| part.text).collect();
        session.schema(&format!("TABLE {name}")).iter().map(|column| quote_if_needed(&column.name)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_offered_depends_on_the_place() {
        let directory = tempfile::tempdir().unwrap();
        let session = Session::in_directory(&directory, Default::default()).unwrap();
        for statement in [
            "CREATE TEMP VIEW orders AS SELECT 1 AS item_id, 2 AS `unit price`",
            "CREATE DATABASE shop",
            "CREATE TABLE shop.items (item_name STRING) USING parquet",
        ] {
            session.sql(statement).unwrap();
        }
        // The bar is the cursor.
        for (typed, expected) in [
            ("sel|", "select"),
            ("SEL|", "SELECT"),
            ("SELECT regexp_ext|", "regexp_extract regexp_extract_all"),
            ("SELECT * FROM or|", "orders"),
            ("SELECT * FROM sh|", "shop"),
            ("SELECT * FROM shop.|", "items"),
            ("USE |", "default shop"),
            ("SELECT ITEM_| FROM orders, shop.items", "item_id item_name"),
            ("SELECT i.| FROM orders o JOIN shop.items AS i", "item_name"),
            ("SELECT 'é' FROM orders WHERE orders.un|", "`unit price`"),
            ("SELECT | FROM orders; TABLE shop.items", "item_id `unit price`"),
            ("SELECT item_| FROM missing", ""),
            ("SELECT 'sel|", ""),
            ("SELECT 1 -- sel|", ""),
            ("SELECT 1|", ""),
        ] {
            let cursor = typed.find('|').unwrap();
            let (start, offered) = complete(&session, &typed.replace('|', ""), cursor);
            assert_eq!(offered.join(" "), expected, "{typed}");
            assert!(typed[start..cursor].chars().all(|c| c.is_alphabetic() || c == '_'), "{typed}");
        }
    }
}
