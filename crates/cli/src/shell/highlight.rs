//! Colours SQL with the parser's own lexer, so that a string or a comment ends on screen where it really does.

use catalyst_session::{TokenKind, functions, tokens};

use super::keywords::is_keyword;

// The terminal's own palette, which suits its background.
const KEYWORD: &str = "\x1b[1;34m";
const FUNCTION: &str = "\x1b[36m";
const STRING: &str = "\x1b[32m";
const NUMBER: &str = "\x1b[35m";
const COMMENT: &str = "\x1b[2m";
const UNCLOSED: &str = "\x1b[31m";
const RESET: &str = "\x1b[0m";

/// `sql` with colour codes, and otherwise unchanged.
pub fn highlight(sql: &str) -> String {
    let (mut painted, mut end, mut follows_dot) = (String::new(), 0, false);
    let mut paint = |text: &str, colour: Option<&str>| match colour.filter(|_| !text.trim().is_empty()) {
        Some(colour) => painted.extend([colour, text, RESET]),
        None => painted.push_str(text),
    };
    for token in tokens(sql) {
        // Only spaces and comments lie between tokens.
        paint(&sql[end..token.start], Some(COMMENT));
        end = token.span().end;
        let is_call = || sql[end..].starts_with('(') && functions::lookup(token.text).is_some();
        let colour = match token.kind {
            TokenKind::Word if follows_dot => None,
            TokenKind::Word if is_call() => Some(FUNCTION),
            TokenKind::Word if is_keyword(token.text) => Some(KEYWORD),
            TokenKind::String => Some(STRING),
            TokenKind::Number => Some(NUMBER),
            TokenKind::Hint | TokenKind::UnclosedComment => Some(COMMENT),
            TokenKind::UnclosedQuote => Some(UNCLOSED),
            _ => None,
        };
        paint(token.text, colour);
        follows_dot = token.is(".");
    }
    paint(&sql[end..], Some(COMMENT));
    painted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_token_has_its_colour() {
        let expected = format!(
            "{KEYWORD}select{RESET} {FUNCTION}left{RESET}({STRING}'from --'{RESET}, {NUMBER}1L{RESET}), t.order, \
             `in`, é{COMMENT} -- 'x\n{RESET}{KEYWORD}LEFT{RESET} {UNCLOSED}'open;{RESET}"
        );
        assert_eq!(highlight("select left('from --', 1L), t.order, `in`, é -- 'x\nLEFT 'open;"), expected);
    }
}
