//! `min_by` and `max_by`: a value from the row where another is least or greatest. Of tied rows, the last wins.

use std::cmp::Ordering;

use catalyst_expressions::{Accumulator, Binding, Body, Expr, Function, Input};
use catalyst_types::{DataType, Field, Result, Value};

use super::fold::Fold;
use super::top_by::{TopBy, rows_wanted};
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MIN_BY, &MAX_BY];

static MIN_BY: Function = ranked("min_by", Body::Aggregate(|call| bind(call, Ordering::Less))).doc(
    "The first argument, from the row where the second is least. With k, an array from the k such rows.",
    "min_by(item, price) FROM VALUES ('tea', 2), ('cake', 3) t(item, price)",
    "tea",
);

static MAX_BY: Function = ranked("max_by", Body::Aggregate(|call| bind(call, Ordering::Greater))).doc(
    "The first argument, from the row where the second is greatest. With k, an array from the k such rows.",
    "max_by(item, price) FROM VALUES ('tea', 2), ('cake', 3) t(item, price)",
    "cake",
);

const fn ranked(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Any, Input::Orderable, INT], picked_type, body)
        .optional_after(2, &[])
        .shown_as(|call| match call.args.len() {
            2 => call.plain(),
            _ => with_settings(format!("{}, 0, 0", call.name == "min_by"), call),
        })
}

fn picked_type(args: &[Expr]) -> Result<DataType> {
    let Some(rows) = args.get(2) else { return same_as_first(args) };
    rows_wanted(rows).map(|_| DataType::array(args[0].data_type().clone(), true))
}

fn bind(call: &Binding, wanted: Ordering) -> Result<Box<dyn Accumulator>> {
    match call.args.get(2) {
        Some(rows) => TopBy { wanted, rows: rows_wanted(rows)? }.accumulator(call),
        None => ExtremeBy(wanted).accumulator(call),
    }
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
