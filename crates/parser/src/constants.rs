//! The expressions whose values decide what a statement says, as that of `IDENTIFIER('sales.' || name)` does.

use catalyst_expressions::{Literal, Name};
use catalyst_types::{DataType, Error, Result};

use crate::parser::{MAX_NESTING, Parser};

const MAX_NESTED_CONSTANTS: usize = 10;

/// Computes the SQL of a constant, which may call functions and read variables. Only a session can.
pub type Evaluate<'a> = &'a dyn Fn(&str) -> Result<Literal>;

impl Parser<'_> {
    /// The value of the expression that is next.
    pub fn constant(&mut self) -> Result<Literal> {
        // The session parses the text again, and so each constant inside another doubles the work.
        let outer_depth = self.depth;
        self.depth += MAX_NESTING / MAX_NESTED_CONSTANTS;
        let (start, expr) = (self.start(), self.expression());
        self.depth = outer_depth;
        let expr = expr?;
        let value = match self.evaluate {
            _ if expr.is_foldable() => expr.eval(&[]).map(|value| Literal {
                value,
                data_type: expr.data_type().clone(),
                zone: self.dialect.zone,
            }),
            Some(evaluate) => evaluate(self.text_from(start)),
            None => Err(Error::not_implemented("a name that is computed, outside a session")),
        };
        value.map_err(|error| error.at(self.span_from(start)))
    }

    /// `[IDENTIFIER(text)]`: the parts of the name that the text holds.
    pub fn identifier_clause(&mut self) -> Result<Option<Vec<Name>>> {
        let start = self.start();
        if !self.sees("IDENTIFIER (") {
            return Ok(None);
        }
        self.advance();
        let text = self.parenthesized(Self::constant).map_err(|error| {
            match error.condition().split('.').next() {
                Some("UNRESOLVED_COLUMN") => {
                    Error::new("NOT_A_CONSTANT_STRING.NOT_CONSTANT", error.message())
                        .at(self.span_from(start))
                }
                _ => error,
            }
        })?;
        let Some(text) = text.value.as_str() else {
            let is_string = text.data_type == DataType::String;
            let condition =
                if is_string { "NOT_A_CONSTANT_STRING.NULL" } else { "NOT_A_CONSTANT_STRING.WRONG_TYPE" };
            return Err(self.error_from(start, condition, "IDENTIFIER needs a string."));
        };
        let name = Parser::new(text, self.conf).and_then(|parser| parser.whole(Parser::qualified_name));
        name.map(Some).map_err(|error| error.without_span().at(self.span_from(start)))
    }

    /// Parses all of some text that the statement has computed.
    pub fn of_other_text<T>(&self, text: &str, rule: fn(&mut Parser) -> Result<T>) -> Result<T> {
        let parse = |parser: Parser| {
            let mut parser = parser.without_spans().evaluating(self.evaluate);
            // The text may compute itself again.
            parser.depth = self.depth;
            parser.whole(|parser| parser.nested(rule))
        };
        Parser::new(text, self.conf).and_then(parse).map_err(Error::without_span)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_text_of_an_identifier_is_only_ever_a_name() {
        assert_eq!(
            operators("SELECT IDENTIFIER('t.`a_b`').c FROM IDENTIFIER('d.t')"),
            "Project ['t.a_b.c] / [d, t]"
        );
        assert_eq!(refusal("TABLE IDENTIFIER('t; DROP TABLE u')"), "PARSE_SYNTAX_ERROR");
        assert_eq!(refusal("SELECT 1 AS IDENTIFIER('a.b')"), "IDENTIFIER_TOO_MANY_NAME_PARTS");
    }
}
