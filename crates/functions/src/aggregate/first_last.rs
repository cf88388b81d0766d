//! `first`, `last` and `any_value`. Which row is first is only defined if the input has an order.

use catalyst_expressions::{
    Accumulator, Binding, Body, Expr, Form, Function, Input, Nulls, Shown, as_last_argument, lit,
};
use catalyst_types::{DataType, Field, Result, Value, bail};

use super::fold::Fold;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&FIRST, &FIRST.synonym("first_value"), &LAST, &LAST.synonym("last_value"), &ANY_VALUE];

/// `first(x, ignoreNulls)`.
pub static FIRST: Function = picking("first", Body::Aggregate(|call| bind(call, false))).doc(
    "The first value, or with `true` the first that is not NULL.",
    "first('tea', true)",
    "tea",
);

/// `last(x, ignoreNulls)`.
pub static LAST: Function = picking("last", Body::Aggregate(|call| bind(call, true))).doc(
    "The last value, or with `true` the last that is not NULL.",
    "last('cake')",
    "cake",
);

static ANY_VALUE: Function = picking(
    "any_value",
    Body::Replaced(|args, dialect| FIRST.call(args.to_vec(), dialect)),
)
.doc("Some value, or with `true` one that is not NULL.", "any_value(9)", "9");

const fn picking(name: &'static str, body: Body) -> Function {
    Function::new(name, &[Input::Any, BOOLEAN], picked_type, body)
        .optional_after(1, &[|| lit(false)])
        .with_null_treatment(as_last_argument)
        .with_nulls(Nulls::PropagateOrProduce)
        .shown_as(show)
}

fn picked_type(args: &[Expr]) -> Result<DataType> {
    if let Some(flag) = args.get(1)
        && constant("ignoreNulls", flag)?.is_null()
    {
        bail!("DATATYPE_MISMATCH.UNEXPECTED_NULL", "`ignoreNulls` must be true or false, not NULL.");
    }
    same_as_first(args)
}

fn show(call: &Shown) -> String {
    match call.form {
        Form::Plan => {
            format!("{}({}, {})", call.name, call.args[0], call.args.get(1).map_or("false", |flag| flag))
        }
        Form::ColumnName => format!("{}({})", call.name, call.args[0]),
    }
}

fn bind(call: &Binding, wants_last: bool) -> Result<Box<dyn Accumulator>> {
    Pick { wants_last, ignores_nulls: call.constant(1) == Some(true.into()) }.accumulator(call)
}

struct Pick {
    wants_last: bool,
    ignores_nulls: bool,
}

impl Fold for Pick {
    type Input = Value;
    /// `Some(Value::Null)` once a NULL has been picked.
    type State = Option<Value>;
    type Buffer = (Option<Value>, Option<bool>);
    type Output = Value;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        let name = if self.wants_last { "last" } else { "first" };
        vec![Field::new(name, call.output.clone(), true), Field::new("valueSet", DataType::Boolean, true)]
    }

    fn skips_nulls(&self) -> bool {
        self.ignores_nulls
    }

    fn add(&self, picked: &mut Self::State, value: Value) -> Result<()> {
        if self.wants_last || picked.is_none() {
            *picked = Some(value);
        }
        Ok(())
    }

    fn save(&self, picked: &Self::State) -> Self::Buffer {
        (picked.clone(), Some(picked.is_some()))
    }

    fn merge(&self, picked: &mut Self::State, (value, is_set): Self::Buffer) -> Result<()> {
        if is_set == Some(true) { self.add(picked, value.into()) } else { Ok(()) }
    }

    fn finish(&self, picked: &Self::State) -> Result<Option<Value>> {
        Ok(picked.clone())
    }
}
