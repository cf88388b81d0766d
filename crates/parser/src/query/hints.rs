//! The `/*+ ... */` comments after `SELECT`.

use catalyst_expressions::{Expr, Name};
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;

use crate::lexer::TokenKind;
use crate::parser::Parser;

/// `name(args)`.
pub(super) type Hint = (Name, Vec<Expr>);

impl Parser<'_> {
    pub(super) fn hints(&mut self) -> Result<Vec<Hint>> {
        let mut hints = Vec::new();
        while self.peek().kind == TokenKind::Hint {
            let comment = self.advance();
            let inside = Parser::new(&comment.text["/*+".len()..comment.text.len() - "*/".len()], self.conf);
            let parsed = inside.and_then(|inside| inside.without_spans().whole(Parser::hints_in_comment));
            hints.extend(parsed.map_err(|error| error.without_span().at(comment.span()))?);
        }
        Ok(hints)
    }

    fn hints_in_comment(&mut self) -> Result<Vec<Hint>> {
        let mut hints = Vec::new();
        while !self.is_at_end() {
            let name = self.name()?;
            let args = if self.sees("(") { self.parenthesized_list(Self::expression)? } else { Vec::new() };
            hints.push((name, args));
            self.eat(",");
        }
        Ok(hints)
    }
}

/// The first hint ends up outermost.
pub(super) fn hinted(plan: Plan, hints: Vec<Hint>) -> Plan {
    hints.into_iter().rfold(plan, |child, (name, args)| PlanKind::UnresolvedHint { name, args, child }.into())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn hints_wrap_their_select() {
        let expected = "UnresolvedHint BROADCAST, ['t] / UnresolvedHint coalesce, [2] / Project ['a] / [t]";
        assert_eq!(operators("SELECT /*+ BROADCAST(t), coalesce(2) */ a FROM t"), expected);
    }
}
