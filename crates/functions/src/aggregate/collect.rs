//! `collect_list` and `collect_set`. The order of the elements is only defined if the input has an order.

use catalyst_expressions::{Binding, Body, Function, Input, Shown};
use catalyst_types::{DataType, Field, Result, Value};
use indexmap::IndexSet;

use super::fold::Fold;
use crate::collection::element::items;
use crate::describe::*;
use crate::normalize::normalized;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family =
    &[&COLLECT_LIST, &COLLECT_LIST.synonym("array_agg").shown_as(show_as_list), &COLLECT_SET];

static COLLECT_LIST: Function = collecting(
    "collect_list",
    &[Input::Any],
    Body::Aggregate(|call| Collect::<Vec<Value>>(Vec::push).accumulator(call)),
)
.doc("An array of the values that are not NULL.", "collect_list('tea')", r#"["tea"]"#);

static COLLECT_SET: Function = collecting(
    "collect_set",
    &[Input::Orderable],
    Body::Aggregate(|call| {
        Collect::<IndexSet<Value>>(|set, value| _ = set.insert(normalized(&value))).accumulator(call)
    }),
)
.doc("An array of the distinct values that are not NULL.", "collect_set(4)", "[4]");

const fn collecting(name: &'static str, inputs: &'static [Input], body: Body) -> Function {
    Function::new(name, inputs, |args| Ok(DataType::array(args[0].data_type().clone(), false)), body)
        .with_nulls(NEVER_NULL)
        .shown_as(|call| with_settings("0, 0, true", call))
}

fn show_as_list(call: &Shown) -> String {
    (COLLECT_LIST.show)(&Shown { name: COLLECT_LIST.name, args: call.args.clone(), ..*call })
}

/// Holds the way to put a value into a `C`.
struct Collect<C>(fn(&mut C, Value));

impl<C: Default + Send + Sync + 'static> Fold for Collect<C>
where
    for<'a> &'a C: IntoIterator<Item = &'a Value>,
{
    type Input = Value;
    type State = C;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        vec![Field::new("buf", call.output.clone(), true)]
    }

    fn add(&self, collected: &mut C, value: Value) -> Result<()> {
        self.0(collected, value);
        Ok(())
    }

    fn save(&self, collected: &C) -> Self::Buffer {
        (Some(Value::Array(collected.into_iter().cloned().collect())),)
    }

    fn merge(&self, collected: &mut C, (other,): Self::Buffer) -> Result<()> {
        other.iter().flat_map(items).try_for_each(|value| self.add(collected, value.clone()))
    }

    fn finish(&self, collected: &C) -> Result<Option<Value>> {
        Ok(self.save(collected).0)
    }
}
