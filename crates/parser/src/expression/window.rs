//! `OVER (...)`, and the `WINDOW` clause that names such specs.

use std::collections::{HashMap, HashSet};

use catalyst_expressions::{Expr, ExprKind, FrameBound, Name, SortOrder, WindowFrame, WindowSpec};
use catalyst_functions::NEGATIVE;
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// `function`, over the window that follows it if one does.
    pub(super) fn over(&mut self, start: usize, function: Expr) -> Result<Expr> {
        if !self.sees("OVER") || self.sees_name_only() {
            return Ok(function);
        }
        let function = function.at(self.span_from(start));
        self.advance();
        let (name, spec) = self.window()?;
        Ok(ExprKind::UnresolvedWindow { function, name, spec }.into())
    }

    /// `child`, under the `WINDOW name AS window, ...` that follows it if one does.
    pub fn window_clause(&mut self, child: Plan, in_pipe: bool) -> Result<Plan> {
        if !self.sees_window_clause() {
            return Ok(child);
        }
        let start = self.advance().start;
        let defined =
            self.list(|parser| Ok((parser.name()?, parser.expect("AS").and_then(|()| parser.window())?)))?;
        // A window may be another's name, so long as that one is spelled out.
        let spelled_out: HashMap<&Name, &WindowSpec> = defined
            .iter()
            .filter(|(_, (copied, _))| copied.is_none())
            .map(|(name, (_, spec))| (name, spec))
            .collect();
        let (mut windows, mut seen) = (Vec::new(), HashSet::new());
        for (name, (copied, _)) in &defined {
            let Some(&spec) = spelled_out.get(copied.as_ref().unwrap_or(name)).filter(|_| seen.insert(name))
            else {
                let message =
                    format!("The window `{name}` is defined twice, or names a window that is not defined.");
                return Err(self.error_from(start, "INVALID_SQL_SYNTAX.INVALID_WINDOW_REFERENCE", message));
            };
            windows.push((name.clone(), spec.clone()));
        }
        Ok(self.plan_from(start, PlanKind::WithWindowDefinition { windows, in_pipe, child }))
    }

    /// A window's name, or else its spec.
    fn window(&mut self) -> Result<(Option<Name>, WindowSpec)> {
        if !self.sees("(") {
            return Ok((Some(self.name()?), WindowSpec::default()));
        }
        self.parenthesized(|parser| {
            if parser.peek().is_name() && parser.ahead(1).is(")") {
                return Ok((Some(parser.name()?), WindowSpec::default()));
            }
            let is_partitioned = parser.eat_any(&["PARTITION BY", "DISTRIBUTE BY", "CLUSTER BY"]);
            let partition = if is_partitioned { parser.list(Self::expression)? } else { Vec::new() };
            let order = if parser.eat_any(&["ORDER BY", "SORT BY"]) {
                parser.list(Self::window_order)?
            } else {
                Vec::new()
            };
            let frame = parser.sees_any(&["ROWS", "RANGE"]).then(|| parser.frame()).transpose()?;
            Ok((None, WindowSpec { partition, order, frame }))
        })
    }

    /// A sort key in which a number is a constant, not a position.
    pub(super) fn window_order(&mut self) -> Result<SortOrder> {
        let key = self.expression()?;
        Ok(self.direction(key))
    }

    /// `ROWS bound`, or `ROWS BETWEEN bound AND bound`; and the same with `RANGE`.
    fn frame(&mut self) -> Result<WindowFrame> {
        let (counts_rows, has_both) = (self.advance().is("ROWS"), self.eat("BETWEEN"));
        let lower = self.frame_bound()?;
        let upper = if has_both {
            self.expect("AND").and_then(|()| self.frame_bound())?
        } else {
            FrameBound::CurrentRow
        };
        Ok(WindowFrame { counts_rows, lower, upper })
    }

    fn frame_bound(&mut self) -> Result<FrameBound> {
        use FrameBound::*;
        let special = [
            ("UNBOUNDED PRECEDING", UnboundedPreceding),
            ("UNBOUNDED FOLLOWING", UnboundedFollowing),
            ("CURRENT ROW", CurrentRow),
        ];
        if let Some((_, bound)) = special.into_iter().find(|(words, _)| self.eat(words)) {
            return Ok(bound);
        }
        let (start, distance) = (self.start(), self.expression()?);
        if distance.as_literal().is_none() && !distance.is_foldable() {
            return Err(self.error_from(
                start,
                "INVALID_SQL_SYNTAX.INVALID_WINDOW_FRAME_BOUND",
                "A frame's bound must be a constant.",
            ));
        }
        if self.eat("PRECEDING") {
            return Ok(Offset(NEGATIVE.call(vec![distance], self.dialect)));
        }
        self.expect("FOLLOWING").map(|()| Offset(distance))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_window_is_spelled_out_or_named() {
        let expected = "'f() windowspecdefinition('p, 1 DESC NULLS LAST, specifiedwindowframe(RowFrame, -2, currentrow$()))";
        assert_eq!(expression("f() OVER (PARTITION BY p ORDER BY 1 DESC ROWS 2 PRECEDING)"), expected);
        assert_eq!(expression("f() OVER (w)"), "unresolvedwindowexpression('f(), WindowSpecReference(w))");
        assert_eq!(refusal("SELECT 1 WINDOW w AS (), w AS ()"), "INVALID_SQL_SYNTAX");
    }
}
