//! Finds the table of an `INSERT`, and gives the query exactly that table's columns.
//!
//! They are put in order and cast, and those that the statement leaves out get their defaults. Unless a setting says otherwise,
//! only casts that the SQL standard allows in an assignment are added, and a number that does not fit is an error in any mode.
//! Strings are padded and checked for `CHAR` and `VARCHAR` columns.
//!
//! ```sql
//! CREATE TABLE menu (id BIGINT, item STRING) USING parquet;
//! INSERT INTO menu (item, id) VALUES ('tea', 1)
//! ```

use catalyst_expressions::{Attribute, Cast, CastMode, Expr, ExprKind, Name};
use catalyst_functions::{Occasion, fit_lengths};
use catalyst_logical::command::{
    InsertIntoDataSourceDirCommand, InsertIntoStatement, InsertIntoTable, SaveMode,
};
use catalyst_logical::{CatalogTable, Command, FileSource, Plan, PlanKind, Storage, shown_location};
use catalyst_tree::Rule;
use catalyst_types::settings::{STORE_ASSIGNMENT_POLICY, StorePolicy};
use catalyst_types::text::quote_parts;
use catalyst_types::{DataType, Error, Field, Result, Value, bail};

use super::insert_target::Target;
use super::static_partitions::static_values;
use crate::Analyzer;
use crate::check::check_distinct_names;
use crate::coercion::can_store;
use crate::references::same_name;

pub(crate) struct PreprocessTableInsertion;

impl Rule<Analyzer> for PreprocessTableInsertion {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        let Some(Command::InsertIntoStatement(insert)) = plan.as_command() else { return Ok(plan.clone()) };
        let target = Target::of(insert, analyzer).map_err(|error| error.at(plan.span()))?;
        if !insert.query.is_resolved() {
            return Ok(plan.clone());
        }
        let command = match &target {
            Target::Table(table) => {
                check_not_read(insert, table, analyzer)?;
                let static_values = static_values(&insert.partition, table, analyzer)?;
                let statics: Vec<_> = table.partition_fields().iter().zip(&static_values).collect();
                Command::InsertIntoTable(InsertIntoTable {
                    query: fitted(insert, &target, &statics, analyzer)?,
                    table: table.clone().into(),
                    static_values,
                    if_partition_not_exists: insert.if_partition_not_exists,
                    overwrite: insert.overwrite,
                })
            }
            Target::Files(source) => into_files(insert, source, fitted(insert, &target, &[], analyzer)?)?,
        };
        Ok(command.into())
    }
}

/// Spark deletes what a static overwrite replaces before it reads anything, and so refuses this.
fn check_not_read(insert: &InsertIntoStatement, table: &CatalogTable, analyzer: &Analyzer) -> Result<()> {
    let reads_target = |node: &Plan| {
        matches!(node.kind(), PlanKind::Relation { .. }) && node.table_name() == Some(&table.name)
    };
    let is_dynamic = table.overwrites_dynamically(&analyzer.conf)?
        && insert.partition.values.len() < table.partition_columns.len();
    if insert.overwrite && !is_dynamic && insert.query.nodes_with_subqueries().any(reads_target) {
        bail!(
            "UNSUPPORTED_OVERWRITE.TABLE",
            "{} cannot be overwritten by a query that reads it.",
            table.name.quoted()
        );
    }
    Ok(())
}

fn into_files(insert: &InsertIntoStatement, source: &FileSource, query: Plan) -> Result<Command> {
    if !insert.partition.is_empty() {
        return Err(Error::not_implemented("a PARTITION clause for a temporary view"));
    }
    let location = Some(shown_location(&source.location));
    Ok(Command::InsertIntoDataSourceDir(InsertIntoDataSourceDirCommand {
        storage: Storage { location, properties: source.options.clone(), ..Storage::default() },
        provider: source.provider.clone(),
        partition_columns: source.partitioned_by.as_ref().map(|by| by.columns.clone()).unwrap_or_default(),
        query,
        mode: if insert.overwrite { SaveMode::Overwrite } else { SaveMode::Append },
    }))
}

/// The query, with a column for each of the target's.
fn fitted(
    insert: &InsertIntoStatement,
    target: &Target,
    statics: &[(&Field, &Value)],
    analyzer: &Analyzer,
) -> Result<Plan> {
    let names = filled_columns(insert, target)?;
    let item = |field: &Field| {
        let filled = names.iter().position(|name| same_name(name, &field.name));
        let value = match (filled, statics.iter().find(|(fixed, _)| fixed.name == field.name)) {
            (Some(position), None) => stored_value(&insert.query.output()[position], field, analyzer)?,
            (None, Some((_, value))) => {
                Expr::literal((*value).clone(), field.data_type.clone(), analyzer.dialect.zone)
            }
            (None, None) => analyzer.default_value(target.default_of(field), &field.data_type)?,
            (Some(_), Some(_)) => bail!(
                "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS",
                "`{}` is given a value both by the PARTITION clause and by the query.",
                field.name
            ),
        };
        let value = match field.lengths.as_ref().filter(|_| value.is_resolved()) {
            Some(lengths) => fit_lengths(&value, lengths, Occasion::Writing, analyzer.dialect),
            None => value,
        };
        Ok(value.alias(field.name.clone()))
    };
    Ok(insert.query.project(target.schema().iter().map(item).collect::<Result<_>>()?))
}

/// The target's name for each column of the query.
fn filled_columns(insert: &InsertIntoStatement, target: &Target) -> Result<Vec<Name>> {
    let names: Vec<Name> = if insert.by_name {
        insert.query.output().iter().map(|column| column.name.clone()).collect()
    } else {
        target.filled_in_order(insert)
    };
    check_distinct_names(&names)?;
    let table_name = quote_parts(&insert.table);
    let given = insert.query.output().len();
    if let Some(unknown) =
        names.iter().find(|name| !target.schema().iter().any(|field| same_name(name, &field.name)))
    {
        let condition = if insert.by_name {
            "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS"
        } else {
            "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
        };
        return Err(Error::new(condition, format!("{table_name} has no column `{unknown}`.")));
    }
    let wanted = names.len().min(target.schema().len().saturating_sub(insert.partition.values.len()));
    let condition = match given.cmp(&wanted) {
        std::cmp::Ordering::Equal if given == names.len() => return Ok(names),
        std::cmp::Ordering::Less | std::cmp::Ordering::Equal => {
            "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"
        }
        std::cmp::Ordering::Greater => "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
    };
    Err(Error::new(
        condition,
        format!("The query has {given} columns, but {wanted} of {table_name} are to be filled."),
    ))
}

fn stored_value(column: &Attribute, field: &Field, analyzer: &Analyzer) -> Result<Expr> {
    let policy = analyzer.conf.get(&STORE_ASSIGNMENT_POLICY);
    let dialect = analyzer.dialect;
    let is_allowed = |from: &DataType| match policy {
        StorePolicy::Ansi => can_store(from, &field.data_type),
        StorePolicy::Strict => *from != DataType::Null && Cast::is_lossless(from, &field.data_type),
        // The cast itself is checked later.
        StorePolicy::Legacy => true,
    };
    if column.data_type == field.data_type {
        return Ok(column.into());
    }
    if !is_allowed(&column.data_type) {
        bail!(
            "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
            "The column `{}` is {}, and a {} is not converted to that without a CAST.",
            field.name,
            field.data_type.sql(),
            column.data_type.sql()
        );
    }
    let mode = if policy == StorePolicy::Legacy { CastMode::Legacy } else { CastMode::Store };
    Ok(ExprKind::Cast(Cast { mode, ..Cast::implicit(column.into(), field.data_type.clone(), dialect) })
        .into())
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
