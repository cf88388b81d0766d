//! `min_by` and `max_by`: a value from the row where another is least or greatest. Of tied rows, the last wins.

use std::cmp::Ordering;

use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls};
use catalyst_types::{DataType, Error, Field, Result, Value};

use super::fold::Fold;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MIN_BY, &MAX_BY];

static MIN_BY: Function =
    ranked("min_by", Body::Aggregate(|call| ExtremeBy(Ordering::Less).accumulator(call))).doc(
        "The first argument, from the row where the second is least.",
        "min_by(item, price) FROM VALUES ('tea', 2), ('cake', 3) t(item, price)",
        "tea",
    );

static MAX_BY: Function =
    ranked("max_by", Body::Aggregate(|call| ExtremeBy(Ordering::Greater).accumulator(call))).doc(
        "The first argument, from the row where the second is greatest.",
        "max_by(item, price) FROM VALUES ('tea', 2), ('cake', 3) t(item, price)",
        "cake",
    );

const fn ranked(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Any, Input::Orderable, Input::Any], picked_type, body)
        .optional_after(2, &[])
        .with_nulls(Nulls::PropagateOrProduce)
}

fn picked_type(args: &[Expr]) -> Result<DataType> {
    if args.len() > 2 {
        return Err(Error::not_implemented("min_by and max_by with a number of rows"));
    }
    same_as_first(args)
}

struct ExtremeBy(Ordering);

impl Fold for ExtremeBy {
    type Input = (Value, Value);
    /// The value and its rank.
    type State = Option<(Value, Value)>;
    type Buffer = (Option<Value>, Option<Value>);
    type Output = Value;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![
            Field::new("valueWithExtremumOrdering", call.input(0).clone(), true),
            Field::new("extremumOrdering", call.input(1).clone(), true),
        ]
    }

    fn skips_nulls(&self) -> bool {
        false
    }

    fn add(&self, best: &mut Self::State, (value, rank): (Value, Value)) -> Result<()> {
        if !rank.is_null() && best.as_ref().is_none_or(|(_, best)| best.compare(&rank) != self.0) {
            *best = Some((value, rank));
        }
        Ok(())
    }

    fn save(&self, best: &Self::State) -> Self::Buffer {
        best.clone().unzip()
    }

    fn merge(&self, best: &mut Self::State, (value, rank): Self::Buffer) -> Result<()> {
        self.add(best, (value.into(), rank.into()))
    }

    fn finish(&self, best: &Self::State) -> Result<Option<Value>> {
        Ok(self.save(best).0)
    }
}
