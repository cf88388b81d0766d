//! `f(...) WITHIN GROUP (ORDER BY ...)`: aggregates that care about the order of their rows.
//!
//! The clause does not outlive function resolution. The function turns it into ordinary arguments, so no later
//! rule or operator needs to know of it: `percentile_cont(0.5) WITHIN GROUP (ORDER BY x DESC)` becomes
//! `percentile_cont(x, 0.5, true)`.

use std::ops::RangeInclusive;

use catalyst_types::{Result, Value, bail};

use crate::signature::wrong_count;
use crate::{Expr, SortOrder, lit};

/// Gives the arguments that a function's signature describes, from the call that the user wrote.
pub type WithinGroup = fn(&OrderedCall) -> Result<Vec<Expr>>;

/// A call, as it was written, of an aggregate that understands `WITHIN GROUP`. Its expressions are resolved.
pub struct OrderedCall<'a> {
    /// What to call the function in an error.
    pub name: &'a str,
    /// The arguments in the first parentheses.
    pub args: &'a [Expr],
    /// Empty if the clause was left out.
    pub order: &'a [SortOrder],
    /// Whether `DISTINCT` came before the arguments.
    pub distinct: bool,
}

impl OrderedCall<'_> {
    /// Fails unless the number of arguments between the parentheses is in the range.
    pub fn expect_args(&self, count: RangeInclusive<usize>) -> Result<()> {
        if count.contains(&self.args.len()) {
            return Ok(());
        }
        let (least, most) = count.into_inner();
        let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Err(wrong_count(self.name, &wanted, self.args.len()))
    }

    /// Fails unless there are exactly `count` sort keys. With a count of zero, the clause is forbidden.
    pub fn expect_keys(&self, count: usize) -> Result<()> {
        match (self.name, self.order.len()) {
            (_, given) if given == count => Ok(()),
            (name, 0) => bail!(
                "INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING",
                "`{name}` needs WITHIN GROUP (ORDER BY ...)."
            ),
            (name, given) => bail!(
                "INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS",
                "This call of `{name}` takes {count} keys in WITHIN GROUP, but was given {given}."
            ),
        }
    }

    /// Fails if the call has `DISTINCT`.
    pub fn refuse_distinct(&self) -> Result<()> {
        if self.distinct {
            bail!(
                "INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED",
                "`{}` does not take DISTINCT.",
                self.name
            );
        }
        Ok(())
    }

    /// With `DISTINCT`, rows can be ordered only by the first argument: equal values have no one other key.
    pub fn check_distinct_keys(&self) -> Result<()> {
        let is_the_value = |key: &SortOrder| self.args.first().is_some_and(|arg| arg.semantic_eq(&key.child));
        if self.distinct && (self.order.len() > 1 || !self.order.iter().all(is_the_value)) {
            bail!(
                "INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT",
                "With DISTINCT, `{}` can be ordered only by its own argument.",
                self.name
            );
        }
        Ok(())
    }

    /// Three arguments for each sort key: its value, whether it ascends, and whether NULLs come first.
    pub fn keys_as_args(&self) -> impl Iterator<Item = Expr> {
        self.order.iter().flat_map(|key| [key.child.clone(), lit(key.ascending), lit(key.nulls_first)])
    }
}

impl SortOrder {
    /// The reverse of [`OrderedCall::keys_as_args`].
    pub fn from_args(args: &[Expr]) -> Vec<SortOrder> {
        let is_true = |flag: &Expr| flag.as_literal() == Some(&Value::Boolean(true));
        let key = |[child, ascending, nulls_first]: &[Expr; 3]| SortOrder {
            child: child.clone(),
            ascending: is_true(ascending),
            nulls_first: is_true(nulls_first),
        };
        args.as_chunks().0.iter().map(key).collect()
    }
}
