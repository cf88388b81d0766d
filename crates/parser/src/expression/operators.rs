//! Prefix and infix operators.
//!
//! From loosest to tightest they are `OR`, `AND`, `NOT`, the predicates of `predicate.rs`, the table below, and
//! signs. The table is read by precedence climbing: the right operand of an operator takes in only operators that
//! bind more tightly, so `1 - 2 * 3 - 4` is `(1 - (2 * 3)) - 4`.

use catalyst_expressions::ArithmeticOp::{self, *};
use catalyst_expressions::ComparisonOp::{self, *};
use catalyst_expressions::{Expr, ExprKind, Function};
use catalyst_functions::{
    BITWISE_AND, BITWISE_NOT, BITWISE_OR, BITWISE_XOR, CONCAT, NEGATIVE, POSITIVE, SHIFT_LEFT, SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
};

use catalyst_types::{Result, Span};

use crate::lexer::TokenKind;
use crate::parser::Parser;

#[derive(Clone, Copy)]
enum Infix {
    Comparison(ComparisonOp),
    NotEqual,
    Arithmetic(ArithmeticOp),
    Call(&'static Function),
}

/// Each operator, and how tightly it binds. The shifts come first, because they start like comparisons.
static INFIX: &[(&str, u8, Infix)] = &[
    ("> > >", 5, Infix::Call(&SHIFT_RIGHT_UNSIGNED)),
    ("> >", 5, Infix::Call(&SHIFT_RIGHT)),
    ("< <", 5, Infix::Call(&SHIFT_LEFT)),
    ("=", 1, Infix::Comparison(Equal)),
    ("==", 1, Infix::Comparison(Equal)),
    ("<=>", 1, Infix::Comparison(NullSafeEqual)),
    ("<>", 1, Infix::NotEqual),
    ("!=", 1, Infix::NotEqual),
    ("<", 1, Infix::Comparison(Less)),
    ("<=", 1, Infix::Comparison(LessOrEqual)),
    ("!>", 1, Infix::Comparison(LessOrEqual)),
    (">", 1, Infix::Comparison(Greater)),
    (">=", 1, Infix::Comparison(GreaterOrEqual)),
    ("!<", 1, Infix::Comparison(GreaterOrEqual)),
    ("|", 2, Infix::Call(&BITWISE_OR)),
    ("^", 3, Infix::Call(&BITWISE_XOR)),
    ("&", 4, Infix::Call(&BITWISE_AND)),
    ("+", 6, Infix::Arithmetic(Add)),
    ("-", 6, Infix::Arithmetic(Subtract)),
    ("||", 6, Infix::Call(&CONCAT)),
    ("*", 7, Infix::Arithmetic(Multiply)),
    ("/", 7, Infix::Arithmetic(Divide)),
    ("%", 7, Infix::Arithmetic(Remainder)),
    ("DIV", 7, Infix::Arithmetic(IntegralDivide)),
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        let start = self.start();
        let expr = self.nested(|parser| {
            parser.chain("OR", ExprKind::Or, |parser| parser.chain("AND", ExprKind::And, Self::negation))
        })?;
        // `BETWEEN` and `CASE a WHEN` repeat their operand, so each level of them multiplies the size.
        self.check_built(start, expr.extent()).map(|()| expr)
    }

    /// `term keyword term keyword ...`
    fn chain(
        &mut self,
        keyword: &str,
        join: fn(Expr, Expr) -> ExprKind,
        term: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let mut terms = vec![term(self)?];
        while self.eat_operator(keyword) {
            terms.push(term(self)?);
        }
        Ok(balanced(&terms, join))
    }

    fn negation(&mut self) -> Result<Expr> {
        let start = self.start();
        if self.eat_operator("NOT") || self.eat("!") {
            let child = self.nested(Self::negation)?;
            return Ok(self.expr_from(start, ExprKind::Not(child)));
        }
        let value = self.value()?;
        self.predicate(start, value)
    }

    /// An expression with no `AND`, `OR`, `NOT` or predicate outside parentheses.
    pub(super) fn value(&mut self) -> Result<Expr> {
        self.operators_tighter_than(0)
    }

    fn operators_tighter_than(&mut self, floor: u8) -> Result<Expr> {
        let (start, mut left) = (self.start(), self.signed()?);
        while let Some(&(symbol, tightness, infix)) =
            self.next_infix().filter(|(_, tightness, _)| *tightness > floor)
        {
            self.expect(symbol)?;
            let right = self.operators_tighter_than(tightness)?;
            let applied = match infix {
                Infix::Comparison(op) => left.compare(op, &right),
                Infix::NotEqual => left.equals(&right).at(self.span_from(start)).negated(),
                Infix::Arithmetic(op) => left.arithmetic(op, &right, self.dialect),
                Infix::Call(function) => function.call(vec![left, right], self.dialect),
            };
            left = applied.at(self.span_from(start));
            self.check_built(start, left.extent())?;
        }
        Ok(left)
    }

    fn next_infix(&self) -> Option<&'static (&'static str, u8, Infix)> {
        let is_alias = self.sees("DIV") && self.sees_name_only();
        if is_alias || self.sees_any(&[",", ")"]) || self.sees_pipe() {
            return None;
        }
        // The brackets of a shift are separate tokens, but must have no space between them.
        let is_unbroken = |count: usize| self.ahead(count - 1).start == self.start() + count - 1;
        INFIX.iter().find(|(symbol, ..)| self.sees(symbol) && is_unbroken(symbol.split(' ').count()))
    }

    fn signed(&mut self) -> Result<Expr> {
        let function = match self.peek().text {
            // A minus is part of the number after it, or the smallest INT could not be written.
            "-" if self.ahead(1).kind != TokenKind::Number => &NEGATIVE,
            "+" => &POSITIVE,
            "~" => &BITWISE_NOT,
            _ => return self.primary(),
        };
        let start = self.advance().start;
        let child = self.nested(Self::signed)?;
        Ok(function.call(vec![child], self.dialect).at(self.span_from(start)))
    }
}

/// Joins terms into a tree of the least depth, since generated SQL can have thousands.
fn balanced(terms: &[Expr], join: fn(Expr, Expr) -> ExprKind) -> Expr {
    if let [only] = terms {
        return only.clone();
    }
    let (left, right) = terms.split_at(terms.len().div_ceil(2));
    let (left, right) = (balanced(left, join), balanced(right, join));
    let span = Span { start: left.span().start, end: right.span().end };
    Expr::new(join(left, right), span)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn operators_bind_by_precedence_and_then_from_the_left() {
        assert_eq!(expression("1 - 2 * -a - 4"), "((1 - (2 * -'a)) - 4)");
        assert_eq!(expression("a | b ^ c & d = e"), "(('a | ('b ^ ('c & 'd))) = 'e)");
        assert_eq!(expression("a >> 1 > b"), "(('a >> 1) > 'b)");
        assert_eq!(refusal("SELECT a > > 1"), "PARSE_SYNTAX_ERROR");
        assert_eq!(expression("NOT a <> 1 OR b AND c"), "(NOT NOT ('a = 1) OR ('b AND 'c))");
    }

    #[test]
    fn chains_of_conditions_are_balanced() {
        assert_eq!(expression("a AND b AND c AND d AND e"), "((('a AND 'b) AND 'c) AND ('d AND 'e))");
    }
}
