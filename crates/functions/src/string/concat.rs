//! Joining strings, binary values or arrays end to end.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::kernel::{Arguments, Bytes, Selection};
use catalyst_expressions::{Binding, Body, Expr, Function, Input, Nulls, widening};
use catalyst_types::limits::check_length;
use catalyst_types::{DataType, Result, Switch, Value};

use super::{as_strings, strings_unless_all_binary, write_rows};
use crate::coerce::{as_string, cast_all};
use crate::collection::element::element_type;
use crate::collection::reshape::concat_arrays;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&CONCAT, &CONCAT_WS];

/// `concat(a, b...)`, and `a || b`.
pub static CONCAT: Function = Function::new(
    "concat",
    &[],
    decided_later,
    Body::Syntax(|args, dialect| match dialect.has(Switch::ConcatBinaryAsString) {
        true => WITHOUT_BINARY.call(args, dialect),
        false => WITH_BINARY.call(args, dialect),
    }),
)
.repeating(&[Input::Any])
.doc("Joins strings, binary values or arrays.", "concat('row ', 7)", "row 7");

static WITH_BINARY: Function =
    concatenation(|args| concatenated_type(Input::OneOf(&[STRING, BINARY, Input::Array]), args));
static WITHOUT_BINARY: Function =
    concatenation(|args| concatenated_type(Input::OneOf(&[STRING, Input::Array]), args));

const fn concatenation(output: fn(&[Expr]) -> Result<DataType>) -> Function {
    Function::new("concat", &[], output, Body::Scalar(bind_concat))
        .repeating(&[Input::Any])
        .with_nulls(NULL_IF_ARGUMENT_IS)
        .coerced_by(|args, dialect| {
            match args.iter().all(|arg| matches!(arg.data_type(), DataType::Array(_))) {
                true => {
                    cast_all(widening::widest(args.iter().map(Expr::data_type), dialect.ansi), args, dialect)
                }
                false if dialect.has(Switch::ConcatBinaryAsString) => as_strings(args, dialect),
                false => strings_unless_all_binary(args, dialect),
            }
        })
}

fn concatenated_type(wanted: Input, args: &[Expr]) -> Result<DataType> {
    for (index, arg) in args.iter().enumerate() {
        wanted.check(index, arg)?;
    }
    if args.is_empty() { Ok(DataType::String) } else { Expr::common_type(args) }
}

fn bind_concat(call: &Binding) -> Bound {
    if call.output.is_nested() {
        return concat_arrays(call);
    }
    if *call.output == DataType::Binary {
        return call.row_kernel(|parts| match parts.iter().any(Value::is_null) {
            true => Ok(Value::Null),
            false => {
                let parts: Vec<_> = parts.chunks(1).map(Bytes::from_row).collect();
                check_length(parts.iter().map(|part| part.len()).sum()).map(|()| parts.concat()[..].into())
            }
        });
    }
    Columnar::STRICT.fallible().kernel(call, |args, rows| {
        let columns: Vec<_> = args.iter().map(|arg| arg.as_string_view()).collect();
        write_rows(&rows.without_nulls(args), |row, out| {
            columns.iter().for_each(|column| out.push_str(column.value(row)));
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
            arg.cast_if_needed(&DataType::array(DataType::String, true), dialect)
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
    write_rows(&rows.without_nulls(&args[..1]), |row, out| {
        let mut separator = "";
        for (_, texts, offsets) in sources.iter().filter(|(arg, ..)| arg.is_valid(row)) {
            let range =
                offsets.map_or(row..row + 1, |offsets| offsets[row] as usize..offsets[row + 1] as usize);
            for index in range.filter(|index| texts.is_valid(*index)) {
                out.push_str(std::mem::replace(&mut separator, separators.value(row)));
                out.push_str(texts.value(index));
            }
        }
    })
}
