//! Expressions, from the loosest operators (`operators.rs`) down to the tightest (`primary.rs`).

mod call;
mod interval;
mod literal;
mod operators;
mod predicate;
mod primary;
mod window;

use catalyst_expressions::{Expr, ExprId, ExprKind};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// `expression [[AS] name]`.
    pub fn named_expression(&mut self) -> Result<Expr> {
        let (start, child) = (self.start(), self.expression()?);
        if self.sees("AS (") {
            let names = self.expect("AS").and_then(|()| self.column_names())?;
            return Ok(self.expr_from(start, ExprKind::MultiAlias { child, names }));
        }
        Ok(match self.column_alias()? {
            Some(name) => self.expr_from(start, ExprKind::Alias { child, name, id: ExprId::fresh() }),
            None => child,
        })
    }

    /// A call that the analyzer will look up by name, for syntax that is another way to write one.
    fn call_by_name(&self, start: usize, name: &str, args: Vec<Expr>) -> Expr {
        Expr::call_by_name(&[name], args).at(self.span_from(start))
    }
}
