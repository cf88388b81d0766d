//! Finds the table of an `INSERT`, and gives the query exactly that table's columns.
//!
//! They are put in order and cast, and those that the statement leaves out are NULL. By default, only casts
//! that the SQL standard allows in an assignment are added, and a number that does not fit is an error in any mode.
//! Strings are padded and checked for `CHAR` and `VARCHAR` columns.
//!
//! ```sql
//! CREATE TABLE menu (id BIGINT, item STRING) USING parquet;
//! INSERT INTO menu (item, id) VALUES ('tea', 1)
//! ```

use std::sync::Arc;

use catalyst_catalog::Catalog;
use catalyst_expressions::{Attribute, Cast, CastMode, Expr, ExprKind, Name};
use catalyst_functions::{Occasion, fit_lengths};
use catalyst_logical::command::{InsertIntoStatement, InsertIntoTable};
use catalyst_logical::{CatalogTable, Command, Plan, PlanKind};
use catalyst_tree::Rule;
use catalyst_types::settings::{STORE_ASSIGNMENT_POLICY, StorePolicy};
use catalyst_types::{DataType, Error, Field, Result, bail};

use crate::Analyzer;
use crate::check::check_distinct_names;
use crate::coercion::can_store;
use crate::references::same_name;

pub(crate) struct PreprocessTableInsertion;

impl Rule<Analyzer> for PreprocessTableInsertion {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let Some(Command::InsertIntoStatement(insert)) = plan.as_command() else { return Ok(plan.clone()) };
        let table = target(insert, analyzer).map_err(|error| error.at(plan.span()))?;
        if !insert.query.is_resolved() {
            return Ok(plan.clone());
        }
        let names = filled_columns(insert, &table)?;
        let source = |field: &Field| {
            names
                .iter()
                .position(|name| same_name(name, &field.name))
                .map(|index| &insert.query.output()[index])
        };
        let list = table
            .schema
            .iter()
            .map(|field| stored_value(source(field), field, analyzer))
            .collect::<Result<_>>()?;
        let query = insert.query.project(list);
        Ok(Command::InsertIntoTable(InsertIntoTable {
            table: Arc::new(table),
            query,
            overwrite: insert.overwrite,
        })
        .into())
    }
}

fn target(insert: &InsertIntoStatement, analyzer: &Analyzer) -> Result<CatalogTable> {
    if analyzer.catalog.temp_view(&insert.table).is_some() {
        return Err(Error::not_implemented("inserting into a temporary view"));
    }
    let table = analyzer.find_table(&insert.table)?.ok_or_else(|| Catalog::not_found(&insert.table))?;
    if table.view.is_some() {
        bail!(
            "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
            "{} is a view, and only a table can be inserted into.",
            table.name.quoted()
        );
    }
    let reads_target = |node: &Plan| {
        matches!(node.kind(), PlanKind::Relation { .. }) && node.table_name() == Some(&table.name)
    };
    if insert.overwrite && insert.query.nodes_with_subqueries().any(reads_target) {
        bail!(
            "UNSUPPORTED_OVERWRITE.TABLE",
            "{} cannot be overwritten by a query that reads it.",
            table.name.quoted()
        );
    }
    Ok(table)
}

/// The table's name for each column of the query.
fn filled_columns(insert: &InsertIntoStatement, table: &CatalogTable) -> Result<Vec<Name>> {
    let names: Vec<Name> = match &insert.columns[..] {
        _ if insert.by_name => insert.query.output().iter().map(|column| column.name.clone()).collect(),
        [] => table.schema.iter().map(|field| field.name.clone()).collect(),
        listed => listed.to_vec(),
    };
    check_distinct_names(&names)?;
    let (table_name, given) = (table.name.quoted(), insert.query.output().len());
    if let Some(unknown) =
        names.iter().find(|name| !table.schema.iter().any(|field| same_name(name, &field.name)))
    {
        let condition = if insert.by_name {
            "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS"
        } else {
            "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
        };
        return Err(Error::new(condition, format!("{table_name} has no column `{unknown}`.")));
    }
    let condition = match given.cmp(&names.len()) {
        std::cmp::Ordering::Equal => return Ok(names),
        std::cmp::Ordering::Less => "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
        std::cmp::Ordering::Greater => "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
    };
    Err(Error::new(
        condition,
        format!("The query has {given} columns, but {} of {table_name} are to be filled.", names.len()),
    ))
}

fn stored_value(source: Option<&Attribute>, field: &Field, analyzer: &Analyzer) -> Result<Expr> {
    let (policy, dialect) = (analyzer.conf.get(&STORE_ASSIGNMENT_POLICY), analyzer.dialect);
    let is_allowed = |from: &DataType| match policy {
        StorePolicy::Ansi => can_store(from, &field.data_type),
        StorePolicy::Strict => *from != DataType::Null && Cast::is_lossless(from, &field.data_type),
        // The cast itself is checked later.
        StorePolicy::Legacy => true,
    };
    let value = match source {
        None => Expr::null(field.data_type.clone()),
        Some(column) if column.data_type == field.data_type => column.into(),
        Some(column) if is_allowed(&column.data_type) => ExprKind::Cast(Cast {
            mode: if policy == StorePolicy::Legacy { CastMode::Legacy } else { CastMode::Store },
            ..Cast::implicit(column.into(), field.data_type.clone(), dialect)
        })
        .into(),
        Some(column) => bail!(
            "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
            "The column `{}` is {}, and a {} is not converted to that without a CAST.",
            field.name,
            field.data_type.sql(),
            column.data_type.sql()
        ),
    };
    let value = match field.lengths.as_ref().filter(|_| value.is_resolved()) {
        Some(lengths) => fit_lengths(&value, lengths, Occasion::Writing, dialect),
        None => value,
    };
    Ok(value.alias(field.name.clone()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_query_is_made_to_fit_the_table() {
        assert_eq!(
            operators("INSERT INTO orders (item) VALUES (7)")[1],
            "Project [null AS id, cast(col1 as string) AS item]"
        );
        assert_eq!(
            refusal("INSERT INTO orders VALUES ('1', 'tea')"),
            "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST"
        );
        assert_eq!(
            refusal("INSERT INTO orders VALUES (1)"),
            "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"
        );
    }
}
