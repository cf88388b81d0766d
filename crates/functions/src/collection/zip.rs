//! `arrays_zip(a, b...)`: the first elements of several arrays as one struct, then the second, and so on.

use catalyst_expressions::{Binding, Body, Expr, ExprKind, Form, Function, Input, Shown, lit};
use catalyst_types::columnar::{list_array, struct_array};
use catalyst_types::limits::check_elements;
use catalyst_types::{DataType, Dialect, Error, Field, Result};

use super::element::element_type;
use super::lists::{Lists, NOTHING, Picks, take};
use super::struct_field::array_struct_field_name;
use super::typing::nulls_as_arrays;
use crate::columnar::Columnar;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&ARRAYS_ZIP];

static ARRAYS_ZIP: Function =
    Function::new("arrays_zip", &[], decided_later, Body::Syntax(with_names)).repeating(&[Input::Any]).doc(
        "Pairs up the elements of arrays as structs. NULLs fill out the shorter arrays.",
        "arrays_zip(array('tea', 'cake'), array(2))",
        r#"[{"0":"tea","1":2},{"0":"cake","1":null}]"#,
    );

/// The fields' names become further arguments, so that they survive when the optimizer rewrites the arrays.
fn with_names(arrays: Vec<Expr>, dialect: Dialect) -> Expr {
    let name = |(index, array): (usize, &Expr)| match array.kind() {
        ExprKind::Attribute(column)
        | ExprKind::OuterReference(column)
        | ExprKind::LateralAlias(column)
        | ExprKind::LambdaVariable(column) => lit(&*column.name),
        ExprKind::Alias { name, .. } | ExprKind::GetStructField { name, .. } => lit(&**name),
        _ => array_struct_field_name(array).unwrap_or_else(|| lit(index.to_string())),
    };
    let names: Vec<_> = arrays.iter().enumerate().map(name).collect();
    NAMED_ZIP.call([arrays, names].concat(), dialect)
}

fn arrays_and_names<T>(args: &[T]) -> (&[T], &[T]) {
    args.split_at(args.len() / 2)
}

static NAMED_ZIP: Function = Function::new("arrays_zip", &[], zipped_type, Body::Scalar(bind))
    .repeating(&[Input::Any])
    .coerced_by(nulls_as_arrays)
    .never_folded()
    .with_nulls(NULL_IF_ARGUMENT_IS)
    .shown_as(|call| match call.form {
        Form::Plan => call.plain(),
        Form::ColumnName => Shown { args: arrays_and_names(&call.args).0.to_vec(), ..*call }.plain(),
    });

fn zipped_type(args: &[Expr]) -> Result<DataType> {
    let (arrays, names) = arrays_and_names(args);
    let field = |(index, (array, name)): (usize, (&Expr, &Expr))| {
        Input::Array.check(index, array)?;
        let name = constant("name", name)?;
        Ok(Field::new(name.as_str().unwrap_or_default(), element_type(array.data_type()).clone(), true))
    };
    let fields = arrays.iter().zip(names).enumerate().map(field).collect::<Result<_>>()?;
    Ok(DataType::array(DataType::Struct(fields), false))
}

fn bind(call: &Binding) -> Bound {
    let DataType::Struct(fields) = element_type(call.output).clone() else {
        return Err(Error::internal("arrays_zip must give structs."));
    };
    let least_values = element_type(call.output).least_values();
    Columnar::STRICT.fallible().kernel(call, move |args, rows| {
        let arrays: Vec<_> = arrays_and_names(args).0.iter().map(Lists::of).collect();
        // Each struct is known by its row, and its index in that row.
        let Picks { offsets, picked, nulls } = Picks::choose(&rows.without_nulls(args), |row, out| {
            let longest = arrays.iter().map(|lists| lists.range(row).len()).max().unwrap_or(0);
            out.extend((0..longest).map(|index| (row, index)));
        })?;
        check_elements(picked.len() * least_values)?;
        let column = |lists: &Lists| {
            let positions = picked.iter().map(|&(row, index)| lists.range(row).nth(index).unwrap_or(NOTHING));
            take(&lists.elements, &positions.collect::<Vec<_>>())
        };
        let columns = arrays.iter().map(column).collect::<Result<_>>()?;
        Ok(list_array(offsets, struct_array(&fields, columns, None, picked.len()), nulls))
    })
}
