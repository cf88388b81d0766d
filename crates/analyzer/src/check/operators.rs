//! What each operator demands of its inputs and its expressions.

use catalyst_catalog::Catalog;
use catalyst_expressions::{Expr, Input};
use catalyst_logical::command::{CreateTable, CreateTempViewUsing, CreateView};
use catalyst_logical::{Command, Plan, PlanKind};
use catalyst_tree::TreeNode;
use catalyst_types::{DataType, Error, Result, bail};

use super::check_distinct_names;

pub(super) fn check(operator: &Plan) -> Result<()> {
    match operator.kind() {
        PlanKind::UnresolvedRelation(name) => Err(Catalog::not_found(name)),
        PlanKind::Filter { condition, .. } => {
            check_boolean(condition, "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN")
        }
        PlanKind::Join { condition: Some(condition), .. } => {
            check_boolean(condition, "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE")
        }
        PlanKind::Sort { order, .. } => order.iter().try_for_each(|key| {
            Input::Orderable.check(0, &key.child).map_err(|error| error.at(key.child.span()))
        }),
        PlanKind::LocalLimit { limit, child } => {
            let skipped = match child.kind() {
                PlanKind::Offset { offset, .. } => row_count(offset, "OFFSET")?,
                _ => 0,
            };
            if row_count(limit, "LIMIT")? + skipped > i32::MAX.into() {
                bail!("SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT", "LIMIT and OFFSET must add up to an INT.");
            }
            Ok(())
        }
        PlanKind::Offset { offset, .. } => row_count(offset, "OFFSET").map(drop),
        PlanKind::Union(_) => check_same_columns(operator, "UNION"),
        PlanKind::Except { all, .. } => {
            check_same_columns(operator, if *all { "EXCEPT ALL" } else { "EXCEPT" })
                .and(check_no_maps(operator))
        }
        PlanKind::Intersect { all, .. } => {
            check_same_columns(operator, if *all { "INTERSECT ALL" } else { "INTERSECT" })
                .and(check_no_maps(operator))
        }
        PlanKind::Distinct(_) => check_no_maps(operator),
        PlanKind::Command(command) => check_stored_names(command),
        _ => Ok(()),
    }
}

fn check_boolean(expr: &Expr, condition: &'static str) -> Result<()> {
    if *expr.data_type() == DataType::Boolean {
        return Ok(());
    }
    let message = format!(
        "A condition must be a boolean, but \"{}\" is {}.",
        expr.column_name(),
        expr.data_type().sql()
    );
    Err(Error::new(condition, message).at(expr.span()))
}

fn row_count(count: &Expr, clause: &str) -> Result<i64> {
    let (condition, wanted) = match count.data_type() {
        _ if !count.is_foldable() => ("INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE", "a constant"),
        DataType::Int => match count.eval(&[])?.as_integer() {
            Some(rows @ 0..) => return Ok(rows),
            Some(_) => ("INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE", "zero or more"),
            None => ("INVALID_LIMIT_LIKE_EXPRESSION.IS_NULL", "a number"),
        },
        _ => ("INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE", "an INT"),
    };
    Err(Error::new(
        condition,
        format!("{clause} must be {wanted}, which \"{}\" is not.", count.column_name()),
    )
    .at(count.span()))
}

fn check_same_columns(operator: &Plan, name: &str) -> Result<()> {
    let inputs = operator.children();
    let first = inputs[0].output();
    for (number, other) in (1..).zip(inputs.iter().map(|input| input.output())) {
        if other.len() != first.len() {
            bail!(
                "NUM_COLUMNS_MISMATCH",
                "The inputs of {name} need the same number of columns, but the first has {} and input {number} has {}.",
                first.len(),
                other.len()
            );
        }
        if let Some((position, (a, b))) = (1..)
            .zip(first.iter().zip(other))
            .find(|(_, (a, b))| !operator.can_match(&a.data_type, &b.data_type))
        {
            bail!(
                "INCOMPATIBLE_COLUMN_TYPE",
                "{name} cannot match column {position}, `{}`: it is \"{}\" in the first input and \"{}\" in input {number}.",
                a.name,
                a.data_type.sql(),
                b.data_type.sql()
            );
        }
    }
    Ok(())
}

/// Two maps can hold the same entries in different orders, so they are never compared.
fn check_no_maps(operator: &Plan) -> Result<()> {
    if let Some(column) = operator.output().iter().find(|column| !column.data_type.is_orderable()) {
        bail!(
            "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
            "Rows that hold maps cannot be compared, and the column `{}` is \"{}\".",
            column.name,
            column.data_type.sql()
        );
    }
    Ok(())
}

/// A query may have two columns of one name, but nothing that is stored may.
fn check_stored_names(command: &Command) -> Result<()> {
    match (command, command.query()) {
        (Command::CreateView(CreateView { columns, .. }), _) if !columns.is_empty() => {
            check_distinct_names(columns.iter().map(|(name, _)| name))
        }
        (Command::Describe(_), _) => Ok(()),
        (_, Some(query)) => check_distinct_names(query.output().iter().map(|column| &column.name)),
        (
            Command::CreateTable(CreateTable { columns, .. })
            | Command::CreateTempViewUsing(CreateTempViewUsing { columns, .. }),
            _,
        ) => check_distinct_names(columns.schema.iter().map(|field| &field.name)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn set_operations_need_like_rows_that_can_be_compared() {
        assert_eq!(refusal("SELECT 1 EXCEPT ALL SELECT 1, 2"), "NUM_COLUMNS_MISMATCH");
        assert_eq!(
            refusal("SELECT array(map(1, 2)) INTERSECT ALL SELECT NULL"),
            "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE"
        );
        assert_eq!(columns("SELECT map(1, 2) AS m UNION ALL SELECT NULL"), "m: map<int,int>");
    }

    #[test]
    fn other_operators() {
        assert_eq!(refusal("SELECT * FROM orders WHERE id"), "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN");
        assert_eq!(refusal("SELECT * FROM orders LIMIT -1"), "INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE");
        assert_eq!(
            refusal("INSERT OVERWRITE DIRECTORY 'out' SELECT id, ID FROM orders"),
            "COLUMN_ALREADY_EXISTS"
        );
    }
}
