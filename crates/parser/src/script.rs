//! Cuts a script into its statements.

use crate::lexer::tokens;

/// One statement of a script, with neither its semicolon nor the comments around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement<'a> {
    /// A slice of the script, not yet parsed.
    pub text: &'a str,
    /// Where `text` starts in the script, in bytes.
    pub offset: usize,
    /// Whether a semicolon follows it. Only a script's last statement can lack one.
    pub is_terminated: bool,
}

/// The statements of `script` that are not empty. A semicolon in a string, a quoted name or a comment ends none.
pub fn split_statements(script: &str) -> Vec<Statement<'_>> {
    let (mut statements, mut open) = (Vec::new(), None::<Statement>);
    for token in tokens(script) {
        let offset = open.map_or(token.start, |open| open.offset);
        if token.is(";") {
            statements.extend(open.take().map(|open| Statement { is_terminated: true, ..open }));
        } else {
            open = Some(Statement { text: &script[offset..token.span().end], offset, is_terminated: false });
        }
    }
    statements.extend(open);
    statements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_semicolon_ends_a_statement() {
        let found = split_statements("-- it's; here\nSELECT ';', `;` /* ; */;;\nSELECT 'open; still");
        let found: Vec<_> =
            found.iter().map(|found| (found.offset, found.text, found.is_terminated)).collect();
        assert_eq!(found, [(14, "SELECT ';', `;`", true), (40, "SELECT 'open; still", false)]);
    }
}
