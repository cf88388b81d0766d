//! `collect_list`, `collect_set` and `collect_union`. The order of the elements is only defined if the input has
//! an order.
//!
//! A call with `RESPECT NULLS` has a second argument, `false`.

use catalyst_expressions::{Accumulator, Binding, Body, Expr, Form, Function, Input, Shown, lit};
use catalyst_types::{DataType, Field, Result, Value, bail};
use indexmap::IndexSet;

use super::fold::Fold;
use crate::collection::element::items;
use crate::describe::*;
use crate::normalize::normalized;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[
    &COLLECT_LIST,
    &COLLECT_LIST.synonym("array_agg").shown_as(|call| show(COLLECT_LIST.name, call)),
    &COLLECT_SET,
    &COLLECT_UNION,
];

static COLLECT_LIST: Function = collecting("collect_list", &[Input::Any], list_type, |call| {
    collect::<Vec<Value>>(call, Vec::push, std::slice::from_ref)
})
.doc("An array of the values that are not NULL.", "collect_list('tea')", r#"["tea"]"#);

static COLLECT_SET: Function = collecting("collect_set", &[Input::Orderable], list_type, |call| {
    collect(call, insert, std::slice::from_ref)
})
.doc("An array of the distinct values that are not NULL.", "collect_set(4)", "[4]");

static COLLECT_UNION: Function =
    collecting("collect_union", &[Input::Array], union_type, |call| collect(call, insert, items)).doc(
        "An array of the distinct elements of some arrays, leaving out NULL.",
        "collect_union(array(id, id + 1)) FROM range(2)",
        "[0,1,2]",
    );

const fn collecting(
    name: &'static str,
    inputs: &'static [Input],
    output: fn(&[Expr]) -> Result<DataType>,
    bind: fn(&Binding) -> Result<Box<dyn Accumulator>>,
) -> Function {
    Function::new(name, inputs, output, Body::Aggregate(bind))
        .with_null_treatment(|args, ignores_nulls| args.extend((!ignores_nulls).then(|| lit(false))))
        .with_nulls(NEVER_NULL)
        .shown_as(|call| show(call.name, call))
}

fn keeps_nulls(args: &[Expr]) -> bool {
    args.len() > 1
}

fn list_type(args: &[Expr]) -> Result<DataType> {
    Ok(DataType::array(args[0].data_type().clone(), keeps_nulls(args)))
}

fn union_type(args: &[Expr]) -> Result<DataType> {
    match args[0].data_type() {
        DataType::Array(array) if array.element.is_orderable() => {
            Ok(DataType::array(array.element.clone(), keeps_nulls(args)))
        }
        _ => bail!("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "Maps cannot be told apart."),
    }
}

fn show(name: &str, call: &Shown) -> String {
    match (call.form, keeps_nulls(call.exprs), &call.args[0]) {
        (Form::Plan, keeps_nulls, value) => format!("{name}({value}, 0, 0, {})", !keeps_nulls),
        (Form::ColumnName, true, value) => format!("{name}({value}) RESPECT NULLS"),
        (Form::ColumnName, false, value) => format!("{name}({value})"),
    }
}

fn insert(set: &mut IndexSet<Value>, value: Value) {
    set.insert(normalized(&value));
}

fn collect<C: Default + Send + Sync + 'static>(
    call: &Binding,
    put: fn(&mut C, Value),
    elements: fn(&Value) -> &[Value],
) -> Result<Box<dyn Accumulator>>
where
    for<'a> &'a C: IntoIterator<Item = &'a Value>,
{
    Collect { put, elements, keeps_nulls: keeps_nulls(call.args) }.accumulator(call)
}

/// Collects values into a `C`.
struct Collect<C> {
    put: fn(&mut C, Value),
    /// What one row adds.
    elements: fn(&Value) -> &[Value],
    keeps_nulls: bool,
}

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

    fn skips_nulls(&self) -> bool {
        !self.keeps_nulls
    }

    fn add(&self, collected: &mut C, value: Value) -> Result<()> {
        let kept = (self.elements)(&value).iter().filter(|element| self.keeps_nulls || !element.is_null());
        kept.for_each(|element| (self.put)(collected, element.clone()));
        Ok(())
    }

    fn save(&self, collected: &C) -> Self::Buffer {
        (Some(Value::Array(collected.into_iter().cloned().collect())),)
    }

    fn merge(&self, collected: &mut C, (other,): Self::Buffer) -> Result<()> {
        other.iter().flat_map(items).for_each(|element| (self.put)(collected, element.clone()));
        Ok(())
    }

    fn finish(&self, collected: &C) -> Result<Option<Value>> {
        Ok(self.save(collected).0)
    }
}
