//! `stack(n, a, b, c...)`: lays its values out in `n` rows, row by row.

use catalyst_expressions::{Body, Expr, Function, GeneratedRows, Generator, Input};
use catalyst_types::{DataType, Dialect, Field, Result, Row, Schema, Value, bail};

use super::rows_of;
use crate::describe::*;
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&STACK];

static STACK: Function = Function::new(
    "stack",
    &[INT, Input::Any],
    |args| rows_of(&Stack, args),
    Body::Generator { generator: &Stack, outer: false },
)
.repeating(&[Input::Any])
.coerced_by(type_nulls)
.doc("Lays values out in n rows, and fills the last ones with NULLs.", "stack(1, 'tea', 2)", "tea\t2");

/// How many columns it takes to fit the values after `rows` in that many rows.
fn width(rows: &Value, args: usize) -> usize {
    (args - 1).div_ceil(rows.as_integer().unwrap_or(1) as usize)
}

/// A bare NULL takes the type of its column.
fn type_nulls(args: &[Expr], _: Dialect) -> Vec<Expr> {
    let Ok(columns) = Stack.element_schema(args) else { return args.to_vec() };
    let typed = |(value, column): (&Expr, &Field)| match value.data_type() {
        DataType::Null => Expr::null(column.data_type.clone()),
        _ => value.clone(),
    };
    std::iter::once(args[0].clone()).chain(args[1..].iter().zip(columns.iter().cycle()).map(typed)).collect()
}

struct Stack;

impl Generator for Stack {
    fn name(&self) -> &'static str {
        "stack"
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        positive("n", &args[0])?;
        let width = width(&args[0].eval(&[])?, args.len());
        let field = |column: usize| {
            let values = args[1 + column..].iter().step_by(width);
            let Ok(data_type) =
                Expr::common_type(values.filter(|value| *value.data_type() != DataType::Null))
            else {
                bail!(
                    "DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES",
                    "The values in column {column} of `stack` have different types."
                );
            };
            Ok(Field::new(format!("col{column}"), data_type, true))
        };
        (0..width).map(field).collect()
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let rows = args[0].as_integer().unwrap_or(0);
        let width = width(&args[0], args.len());
        let mut values = args.into_iter().skip(1);
        Ok(Box::new((0..rows).map(move |_| values.by_ref().take(width).collect())))
    }
}
