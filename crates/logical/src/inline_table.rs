//! Turns the rows of a `VALUES` clause into a table.

use catalyst_expressions::widening::wider_without_strings;
use catalyst_expressions::{Attribute, Expr, Name};
use catalyst_types::{DataType, Dialect, Error, Result, Row};

use crate::Plan;

impl Plan {
    /// Computes rows of resolved constants, giving each column a type that holds all of its values.
    pub fn inline_table(names: &[Name], rows: &[Vec<Expr>], dialect: Dialect) -> Result<Plan> {
        if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != names.len()) {
            let message =
                format!("Row {} of VALUES has {} columns, not {}.", index + 1, row.len(), names.len());
            return Err(Error::new("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", message)
                .at(row.first().map(Expr::span).unwrap_or_default()));
        }
        let output =
            names.iter().enumerate().map(|(index, name)| column(name, rows.iter().map(|row| &row[index])));
        let output: Vec<Attribute> = output.collect::<Result<_>>()?;
        let evaluate = |row: &Vec<Expr>| -> Result<Row> {
            let cells = row.iter().map(Expr::without_alias).zip(&output).map(|(cell, column)| {
                if cell.subqueries().next().is_some() {
                    let condition = "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES";
                    return Err(Error::new(condition, "VALUES cannot hold a subquery.").at(cell.span()));
                }
                if !cell.is_foldable() {
                    let message =
                        format!("VALUES takes only constants, and \"{}\" is not one.", cell.column_name());
                    return Err(Error::new(
                        "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
                        message,
                    )
                    .at(cell.span()));
                }
                cell.cast_if_needed(&column.data_type, dialect).eval(&[]).map_err(failed_cell)
            });
            cells.collect()
        };
        Ok(Plan::local(&output, rows.iter().map(evaluate).collect::<Result<_>>()?))
    }
}

/// A fault in the engine keeps its own condition.
fn failed_cell(cause: Error) -> Error {
    if matches!(cause.condition(), "INTERNAL_ERROR" | "NOT_IMPLEMENTED") {
        return cause;
    }
    let message = format!("A cell of VALUES cannot be computed: {cause}");
    Error::new("INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION", message)
        .at(cause.span().unwrap_or_default())
}

fn column<'a>(name: &Name, cells: impl Iterator<Item = &'a Expr>) -> Result<Attribute> {
    let (mut data_type, mut nullable) = (DataType::Null, false);
    for cell in cells {
        nullable |= cell.is_nullable();
        // Spark widens these by its older rules in both modes, so an INT and a FLOAT meet in FLOAT.
        data_type = wider_without_strings(&data_type, cell.data_type(), false).ok_or_else(|| {
            let message = format!(
                "The column `{name}` of VALUES mixes {} with {}.",
                data_type.sql(),
                cell.data_type().sql()
            );
            Error::new("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", message).at(cell.span())
        })?;
    }
    Ok(Attribute::new(name.clone(), data_type, nullable))
}
