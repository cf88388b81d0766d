//! `TABLESAMPLE`, which keeps some of a relation's rows.

use catalyst_expressions::Expr;
use catalyst_logical::{Plan, PlanKind};
use catalyst_types::{Result, ambient};

use crate::lexer::TokenKind;
use crate::parser::Parser;

/// How much of a relation is wanted.
pub(super) enum Sample {
    /// The first rows, with no randomness.
    Rows(Expr),
    Fraction {
        fraction: f64,
        seed: i64,
    },
}

/// The rows of `child` that `sample` keeps, which with no sample is all of them.
pub(super) fn sampled(child: Plan, sample: Option<Sample>) -> Plan {
    match sample {
        None => child,
        Some(Sample::Rows(count)) => child.limit(count),
        Some(Sample::Fraction { fraction, seed }) => PlanKind::Sample { fraction, seed, child }.into(),
    }
}

impl Parser<'_> {
    /// `[TABLESAMPLE [BERNOULLI] (n ROWS | n PERCENT | BUCKET n OUT OF m) [REPEATABLE (seed)]]`.
    pub(super) fn sample(&mut self) -> Result<Option<Sample>> {
        let start = self.start();
        if self.sees("TABLESAMPLE SYSTEM (") {
            let message = "No source of files can sample whole blocks. Leave out SYSTEM to sample rows.";
            return Err(self.error_from(start, "UNSUPPORTED_FEATURE.TABLESAMPLE_SYSTEM_NO_SCAN", message));
        }
        if !self.sees_any(&["TABLESAMPLE (", "TABLESAMPLE BERNOULLI ("]) {
            return Ok(None);
        }
        self.advance();
        self.eat("BERNOULLI");
        let mut sample = self.parenthesized(Self::sample_size)?;
        let given = self.after("REPEATABLE", |parser| parser.parenthesized(Self::plain_number))?;
        if let Sample::Fraction { fraction, seed } = &mut sample {
            if !(0.0..=1.0).contains(fraction) {
                let message =
                    format!("A sample is from 0 to 100 percent of the rows, not {}.", *fraction * 100.0);
                return Err(self.error_from(start, "INVALID_TABLESAMPLE_FRACTION", message));
            }
            *seed = given.unwrap_or(*seed);
        }
        Ok(Some(sample))
    }

    fn sample_size(&mut self) -> Result<Sample> {
        let fraction = if self.eat("BUCKET") {
            let share: f64 = self.plain_number()?;
            self.expect("OUT OF")?;
            share / self.plain_number::<f64>()?
        } else if self.ahead(1 + usize::from(self.sees("-"))).is("PERCENT") {
            let percent: f64 = self.plain_number()?;
            self.advance();
            percent / 100.0
        } else {
            let count = self.expression()?;
            return if self.eat("ROWS") {
                Ok(Sample::Rows(count))
            } else {
                Err(self.expected("ROWS or PERCENT"))
            };
        };
        Ok(Sample::Fraction { fraction, seed: ambient::fresh_seed() })
    }

    /// A number with no suffix.
    fn plain_number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let sign = if self.eat("-") { "-" } else { "" };
        let digits = Some(self.peek()).filter(|token| token.kind == TokenKind::Number);
        let number = digits.and_then(|digits| format!("{sign}{}", digits.text).parse().ok());
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.advance();
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_sample_is_no_more_than_the_whole() {
        for size in ["101 PERCENT", "-1 PERCENT", "BUCKET 3 OUT OF 2", "BUCKET 0 OUT OF 0"] {
            assert_eq!(
                refusal(&format!("SELECT a FROM t TABLESAMPLE ({size})")),
                "INVALID_TABLESAMPLE_FRACTION"
            );
        }
    }
}
