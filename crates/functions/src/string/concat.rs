//! Joining strings, binary values or arrays end to end.

use std::sync::Arc;

use arrow_array::builder::BinaryViewBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::kernel::{Arguments, Bytes, Selection};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, widening};
use catalyst_types::{DataType, Result, Value};

use super::{check_length, strings_unless_all_binary};
use crate::coerce::{as_string, cast_all, cast_to};
use crate::collection::element::{element_type, items};
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&CONCAT, &CONCAT_WS];

/// `concat(a, b...)`, and `a || b`.
pub static CONCAT: Function = Function::new("concat", &[], concatenated_type, Body::Scalar(bind_concat))
    .repeating(&[Input::Any])
    .coerced_by(|args, dialect| match args.iter().all(|arg| matches!(arg.data_type(), DataType::Array(_))) {
        true => cast_all(widening::widest(args.iter().map(Expr::data_type), dialect.ansi), args, dialect),
        false => strings_unless_all_binary(args, dialect),
    })
    .doc("Joins strings, binary values or arrays.", "concat('row ', 7)", "row 7");

fn concatenated_type(args: &[Expr]) -> Result<DataType> {
    for (index, arg) in args.iter().enumerate() {
        Input::OneOf(&[STRING, BINARY, Input::Array]).check(index, arg)?;
    }
    if args.is_empty() { Ok(DataType::String) } else { Expr::common_type(args) }
}

fn bind_concat(call: &Binding) -> Bound {
    if call.output.is_nested() {
        return call.row_kernel(|arrays| match arrays.iter().any(Value::is_null) {
            true => Ok(Value::Null),
            false => Ok(Value::Array(arrays.iter().flat_map(items).cloned().collect())),
        });
    }
    let is_string = *call.output == DataType::String;
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let columns: Vec<_> = (0..args.len()).map(|index| Bytes::columns(&args[index..])).collect();
        write_rows(&rows.without_nulls(args), is_string, |row, out| {
            columns.iter().for_each(|column| out.extend(Bytes::at(*column, row)));
        })
    })
}

static CONCAT_WS: Function = Function::new(
    "concat_ws",
    &[STRING],
    |args| {
        let texts = DataType::array(DataType::String, true);
        for (index, arg) in args.iter().enumerate().filter(|(_, arg)| !arg.data_type().same_type(&texts)) {
            STRING.check(index, arg)?;
        }
        Ok(DataType::String)
    },
    Body::Scalar(|call| Columnar::LENIENT.fallible().kernel(call, join_with_separator)),
)
.repeating(&[Input::Any])
.coerced_by(|args, dialect| {
    let as_piece = |arg: &Expr| match arg.data_type() {
        of @ (DataType::Array(_) | DataType::Null) if !element_type(of).is_nested() => {
            cast_to(&DataType::array(DataType::String, true), arg, dialect)
        }
        _ => as_string(arg, dialect),
    };
    std::iter::once(as_string(&args[0], dialect)).chain(args[1..].iter().map(as_piece)).collect()
})
.with_nulls(Nulls::Handle(|args, _| args[0].is_nullable()))
.doc(
    "Joins strings and arrays of them with a separator, leaving out NULLs.",
    "concat_ws('/', 'a', NULL, 'b')",
    "a/b",
);

fn join_with_separator(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let separators = args[0].as_string_view();
    // A column's strings, and for a column of arrays, where each row's strings start.
    let sources: Vec<_> = args[1..]
        .iter()
        .map(|arg| match arg.as_list_opt::<i32>() {
            Some(list) => (arg, list.values().as_string_view(), Some(list.offsets())),
            None => (arg, arg.as_string_view(), None),
        })
        .collect();
    write_rows(&rows.without_nulls(&args[..1]), true, |row, out| {
        let mut separator = "";
        for (_, texts, offsets) in sources.iter().filter(|(arg, ..)| arg.is_valid(row)) {
            let range =
                offsets.map_or(row..row + 1, |offsets| offsets[row] as usize..offsets[row + 1] as usize);
            for index in range.filter(|index| texts.is_valid(*index)) {
                out.extend(std::mem::replace(&mut separator, separators.value(row)).as_bytes());
                out.extend(texts.value(index).as_bytes());
            }
        }
    })
}

/// A column of what `write` appends for each selected row. The other rows are NULL.
fn write_rows(rows: &Selection, is_string: bool, write: impl Fn(usize, &mut Vec<u8>)) -> Result<ArrayRef> {
    let (mut builder, mut out, mut next_row) = (BinaryViewBuilder::with_capacity(rows.len), Vec::new(), 0);
    rows.try_for_each(|row| {
        (std::mem::replace(&mut next_row, row + 1)..row).for_each(|_| builder.append_null());
        out.clear();
        write(row, &mut out);
        check_length(out.len()).map(|()| builder.append_value(&out))
    })?;
    (next_row..rows.len).for_each(|_| builder.append_null());
    Ok(if is_string { Arc::new(builder.finish().to_string_view()?) } else { Arc::new(builder.finish()) })
}
