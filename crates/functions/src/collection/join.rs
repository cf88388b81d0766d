//! `array_join(array, separator, for_null)`: an array's strings as one.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use catalyst_expressions::kernel::Selection;
use catalyst_expressions::{Body, Expr, Function, Input};
use catalyst_types::{DataType, Dialect, Result};

use super::element::element_type;
use super::lists::Lists;
use super::typing::holding;
use crate::coerce::with_typed_nulls;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;
use crate::string::write_rows;

pub(super) const FUNCTIONS: Family = &[&ARRAY_JOIN];

static ARRAY_JOIN: Function = Function::new(
    "array_join",
    &[Input::Array, STRING, STRING],
    |args| Input::Exact(strings()).check(0, &args[0]).map(|()| DataType::String),
    Body::Scalar(|call| Columnar::STRICT.fallible().kernel(call, join_each)),
)
.optional_after(2, &[])
.coerced_by(elements_as_strings)
.with_nulls(NULL_IF_ARGUMENT_IS)
.shown_as(|call| super::with_optional_third("", call))
.doc(
    "Joins an array's elements with a separator. NULLs are left out, or written as the third argument.",
    "array_join(array(4, NULL, 9), '-', '?')",
    "4-?-9",
);

fn strings() -> DataType {
    DataType::array(DataType::String, true)
}

fn elements_as_strings(args: &[Expr], dialect: Dialect) -> Vec<Expr> {
    let mut args = with_typed_nulls(&[strings(), DataType::String, DataType::String], args);
    if !element_type(args[0].data_type()).is_nested() {
        args[0] = holding(&DataType::String, &args[0], dialect);
    }
    args
}

fn join_each(args: &[ArrayRef], rows: &Selection) -> Result<ArrayRef> {
    let (lists, separators) = (Lists::of(&args[0]), args[1].as_string_view());
    let texts = lists.elements.as_string_view();
    let for_nulls = args.get(2).map(AsArray::as_string_view);
    write_rows(&rows.without_nulls(args), |row, out| {
        let for_null = for_nulls.map(|column| column.value(row));
        let pieces =
            lists.range(row).filter_map(|at| texts.is_valid(at).then(|| texts.value(at)).or(for_null));
        let mut separator = "";
        for piece in pieces {
            out.push_str(std::mem::replace(&mut separator, separators.value(row)));
            out.push_str(piece);
        }
    })
}
