//! The generator behind `EXCEPT ALL` and `INTERSECT ALL`.

use catalyst_types::{DataType, Field, Result, Row, Schema, Value, bail};

use crate::{CodegenFallback, Expr, ExprKind, GeneratedRows, Generator, Input};

/// Repeats a row: `replicaterows(count, a, b)` gives `count` copies of `(a, b)`.
///
/// The optimizer turns `EXCEPT ALL` and `INTERSECT ALL` into an aggregate that works out how many times each
/// distinct row survives. This generator turns those counts back into rows. It is in no registry, so neither
/// SQL nor a `DataFrame` can call it.
///
/// Copies are made as they are asked for, so a huge count costs no memory.
///
/// ```
/// use catalyst_expressions::{Attribute, Expr, ReplicateRows, lit};
/// use catalyst_types::{DataType, Value};
///
/// let person = [Attribute::new("name", DataType::String, true), Attribute::new("age", DataType::Int, true)];
/// let thrice = ReplicateRows::of(lit(3i64), Expr::columns(&person)).bind(&person)?;
///
/// let ada = vec![Value::from("Ada"), Value::from(36)];
/// assert_eq!(thrice.generate(&ada)?.collect::<Vec<_>>(), [ada.clone(), ada.clone(), ada]);
/// # Ok::<(), catalyst_types::Error>(())
/// ```
pub struct ReplicateRows;

impl ReplicateRows {
    /// The expression that gives `count`, a `BIGINT`, copies of `columns`.
    pub fn of(count: Expr, columns: impl IntoIterator<Item = Expr>) -> Expr {
        ExprKind::Generator {
            generator: &ReplicateRows,
            args: std::iter::once(count).chain(columns).collect(),
        }
        .into()
    }

    /// How many copies a count asks for: none if it is zero or less.
    #[inline]
    pub fn copies(count: Option<i64>) -> Result<u64> {
        let Some(count) = count else {
            bail!("NOT_NULL_ASSERT_VIOLATION", "The count of `replicaterows` is NULL.")
        };
        Ok(count.try_into().unwrap_or(0))
    }
}

impl Generator for ReplicateRows {
    fn name(&self) -> &'static str {
        "replicaterows"
    }

    fn element_schema(&self, args: &[Expr]) -> Result<Schema> {
        let Some((count, columns)) = args.split_first() else {
            bail!("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "`replicaterows` needs a count.");
        };
        Input::Exact(DataType::Long).check(0, count)?;
        let field = |(index, column): (usize, &Expr)| {
            Field::new(format!("col{index}"), column.data_type().clone(), true)
        };
        Ok(columns.iter().enumerate().map(field).collect())
    }

    fn eval(&self, args: Row) -> Result<GeneratedRows> {
        let mut args = args.into_iter();
        let copies = ReplicateRows::copies(args.next().as_ref().and_then(Value::as_integer))?;
        let row: Row = args.collect();
        Ok(Box::new((0..copies).map(move |_| row.clone())))
    }

    fn fallback(&self) -> Option<CodegenFallback> {
        Some(CodegenFallback)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lit;

    fn replicate(count: Expr) -> Result<GeneratedRows> {
        ReplicateRows::of(count, [lit("a"), Expr::null(DataType::Int)]).generate(&[])
    }

    #[test]
    fn it_is_an_interpreted_generator_with_numbered_columns() {
        let expr = ReplicateRows::of(lit(2i64), [lit("a"), lit(true)]);
        assert_eq!(expr.data_type().to_string(), "array<struct<col0:string,col1:boolean>>");
        assert!(expr.is_codegen_fallback() && !expr.is_foldable());
    }

    #[test]
    fn a_count_of_zero_or_less_gives_no_rows() {
        assert_eq!([0, -1, i64::MIN].map(|count| replicate(lit(count)).unwrap().count()), [0; 3]);
    }

    #[test]
    fn copies_are_made_lazily_and_keep_their_nulls() {
        let rows: Vec<Row> = replicate(lit(1_000_000_000_000i64)).unwrap().take(2).collect();
        assert_eq!(rows, [["a".into(), Value::Null], ["a".into(), Value::Null]]);
    }

    #[test]
    fn a_bad_count_is_an_error() {
        let condition = |count| replicate(count).err().map(|error| error.condition());
        assert_eq!(condition(Expr::null(DataType::Long)), Some("NOT_NULL_ASSERT_VIOLATION"));
        assert_eq!(condition(lit(3i32)), Some("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"));
        assert!(!ReplicateRows::of(lit("3"), []).is_resolved());
    }
}
