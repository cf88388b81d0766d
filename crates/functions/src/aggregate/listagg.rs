//! `listagg`: joins the strings of a group. Without `WITHIN GROUP`, their order is only defined if the input has
//! an order.
//!
//! Its arguments are the value, the delimiter, and then three for each sort key.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::{ArrayRef, StructArray};
use catalyst_expressions::{Binding, Body, Expr, Form, Function, Input, OrderedCall, Shown, SortOrder};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Dialect, Field, Result, Value, bail};

use super::fold::Fold;
use crate::coerce::as_string;
use crate::collection::element::items;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&LISTAGG, &LISTAGG.synonym("string_agg")];

const FIRST_KEY: usize = 2;
const ARGUMENTS_PER_KEY: usize = 3;

static LISTAGG: Function = Function::new(
    "listagg",
    &[STRING_OR_BINARY, Input::Any],
    joined_type,
    Body::Aggregate(|call| {
        let delimiter = constant("delimiter", &call.args[1])?;
        let order = SortOrder::from_args(&call.args[FIRST_KEY..]);
        Join { delimiter, order }.accumulator(call)
    }),
)
.repeating(&[Input::Orderable, BOOLEAN, BOOLEAN])
.within_group(arguments)
.over_whole_partitions(|args| args.len() > FIRST_KEY)
.coerced_by(as_strings)

.shown_as(show)
.doc(
    "The values that are not NULL, joined with an optional delimiter.",
    "listagg(item, ' & ') WITHIN GROUP (ORDER BY price DESC) FROM VALUES ('tea', 2), ('cake', 3) t(item, price)",
    "cake & tea",
);

fn arguments(call: &OrderedCall) -> Result<Vec<Expr>> {
    call.expect_args(1..=2)?;
    call.check_distinct_keys()?;
    // Equal keys must be equal as text, which -0.0 and 0.0 are not. Nor may two keys share a text, as the times
    // around a change of the clocks do.
    let is_blurred = |key: &SortOrder| {
        matches!(key.child.data_type(), DataType::Float | DataType::Double | DataType::Timestamp)
    };
    if call.distinct && call.order.iter().any(is_blurred) {
        bail!(
            "INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT_UNSAFE_CAST",
            "With DISTINCT, `{}` cannot be ordered by this type. Cast both the value and the key to STRING.",
            call.name
        );
    }
    let delimiter = call.args.get(1).cloned().unwrap_or_else(|| Expr::null(DataType::Null));
    Ok([call.args[0].clone(), delimiter].into_iter().chain(call.keys_as_args()).collect())
}

fn as_strings(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let cast = |(index, arg): (usize, &Expr)| match (index, arg.data_type()) {
        (FIRST_KEY.., _) | (_, DataType::Binary) | (1, DataType::Null) => arg.clone(),
        _ => as_string(arg, dialect),
    };
    args.iter().enumerate().map(cast).collect()
}

fn joined_type(args: &[Expr]) -> Result<DataType> {
    let (value, delimiter) = (&args[0], &args[1]);
    if *delimiter.data_type() != DataType::Null {
        STRING_OR_BINARY.check(1, delimiter)?;
        constant("delimiter", delimiter)?;
        Expr::common_type([value, delimiter])?;
    }
    same_as_first(args)
}

fn show(call: &Shown) -> String {
    let written = call.args[..FIRST_KEY].join(", ");
    let order = SortOrder::from_args(&call.exprs[FIRST_KEY..]);
    let spelled = call.args[FIRST_KEY..].iter().step_by(ARGUMENTS_PER_KEY).zip(&order);
    let keys = catalyst_tree::join(spelled.map(|(key, order)| format!("{key} {}", order.direction())), ", ");
    match (call.form, order.is_empty()) {
        (Form::Plan, true) => format!("{}({written}, 0, 0)", call.name),
        (Form::Plan, false) => format!("listagg({written}, {keys}, 0, 0)"),
        (Form::ColumnName, true) => call.plain(),
        (Form::ColumnName, false) => format!("listagg({written}) WITHIN GROUP (ORDER BY {keys})"),
    }
}

/// Keeps an *entry* for each row: the value itself, or with an order, a struct of the value and its keys.
struct Join {
    delimiter: Value,
    order: Vec<SortOrder>,
}

/// The value and the keys of an entry.
fn parts(entry: &Value) -> &[Value] {
    if let Value::Struct(parts) = entry { parts } else { std::slice::from_ref(entry) }
}

impl Join {
    fn compare(&self, a: &[Value], b: &[Value]) -> Ordering {
        let by_key = |((a, b), key): ((&Value, &Value), &SortOrder)| {
            let is_natural = if a.is_null() || b.is_null() { key.nulls_first } else { key.ascending };
            if is_natural { a.compare(b) } else { b.compare(a) }
        };
        a.iter().zip(b).zip(&self.order).map(by_key).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl Fold for Join {
    type Input = Value;
    type State = Vec<Value>;
    type Buffer = (Option<Value>,);
    type Output = Value;

    fn fields(&self, call: &Binding) -> Vec<Field> {
        let types = [call.output].into_iter().chain(self.order.iter().map(|key| key.child.data_type()));
        let parts = types.enumerate().map(|(index, of)| Field::new(index.to_string(), of.clone(), true));
        let entry =
            if self.order.is_empty() { call.output.clone() } else { DataType::Struct(parts.collect()) };
        vec![Field::new("buf", DataType::array(entry, false), true)]
    }

    fn prepare(&self, args: &[ArrayRef]) -> Vec<ArrayRef> {
        if self.order.is_empty() {
            return args[..1].to_vec();
        }
        let parts = Vec::from_iter(
            args[..1].iter().chain(args[FIRST_KEY..].iter().step_by(ARGUMENTS_PER_KEY)).cloned(),
        );
        let fields =
            parts.iter().map(|part| arrow_schema::Field::new("", part.data_type().clone(), true)).collect();
        vec![Arc::new(StructArray::new(fields, parts, args[0].logical_nulls()))]
    }

    fn add(&self, entries: &mut Vec<Value>, entry: Value) -> Result<()> {
        entries.push(entry);
        Ok(())
    }

    fn save(&self, entries: &Vec<Value>) -> Self::Buffer {
        (Some(Value::Array(entries.as_slice().into())),)
    }

    fn merge(&self, entries: &mut Vec<Value>, (other,): Self::Buffer) -> Result<()> {
        entries.extend(other.iter().flat_map(items).cloned());
        Ok(())
    }

    fn finish(&self, entries: &Vec<Value>) -> Result<Option<Value>> {
        let mut rows: Vec<&[Value]> = entries.iter().map(parts).collect();
        rows.sort_by(|a, b| self.compare(&a[1..], &b[1..]));
        let pieces = Vec::from_iter(rows.iter().filter_map(|row| row[0].as_bytes()));
        let delimiter = self.delimiter.as_bytes().unwrap_or_default();
        check_length(pieces.iter().map(|piece| piece.len() + delimiter.len()).sum())?;
        let joined = pieces.join(delimiter);
        Ok(rows.first().map(|row| match row[0] {
            Value::Binary(_) => joined.as_slice().into(),
            _ => String::from_utf8_lossy(&joined).as_ref().into(),
        }))
    }
}
