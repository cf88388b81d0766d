//! `count` and `count_if`.

use catalyst_expressions::{Binding, Body, Function, Input, lit};
use catalyst_types::{DataType, Field, Result};

use super::extreme::as_condition;
use super::fold::Fold;
use crate::conditional::NULLIF;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&COUNT, &COUNT_IF];

/// `count(a, b...)`. `count(*)` is `count(1)`.
pub static COUNT: Function = Function::new(
    "count",
    &[Input::Any],
    |_| Ok(DataType::Long),
    Body::Aggregate(|call| Count.accumulator(call)),
)
.repeating(&[Input::Any])
.with_nulls(NEVER_NULL)
.doc("Counts the rows in which no argument is NULL.", "count(1, NULL)", "0");

static COUNT_IF: Function = Function::new(
    "count_if",
    &[BOOLEAN],
    decided_later,
    Body::Replaced(|args, dialect| {
        COUNT.call(vec![NULLIF.call(vec![args[0].clone(), lit(false)], dialect)], dialect)
    }),
)
.coerced_by(as_condition)
.doc("Counts the rows in which a condition is true.", "count_if(2 > 1)", "1");

struct Count;

impl Fold for Count {
    type Input = ();
    type State = i64;
    type Buffer = (Option<i64>,);
    type Output = i64;

    fn fields(&self, _: &Binding) -> Vec<Field> {
        vec![Field::new("count", DataType::Long, false)]
    }

    #[inline]
    fn add(&self, count: &mut i64, (): ()) -> Result<()> {
        *count += 1;
        Ok(())
    }

    fn save(&self, count: &i64) -> Self::Buffer {
        (Some(*count),)
    }

    #[inline]
    fn merge(&self, count: &mut i64, (other,): Self::Buffer) -> Result<()> {
        *count += other.unwrap_or(0);
        Ok(())
    }

    fn finish(&self, count: &i64) -> Result<Option<i64>> {
        Ok(Some(*count))
    }
}
