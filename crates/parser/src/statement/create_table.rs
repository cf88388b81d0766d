//! `CREATE [EXTERNAL] TABLE`: with columns, `AS query` or `LIKE` another table.

use catalyst_logical::command::{CreateTable, PropertyChange};
use catalyst_logical::{Buckets, Command};
use catalyst_types::Result;

use super::Clauses;
use super::columns::{Column, gathered};
use super::properties::Owner;
use crate::parser::Parser;

const MOST_BUCKETS: u32 = 100_000;

impl Parser<'_> {
    pub(super) fn create_table(&mut self) -> Result<Command> {
        let (start, is_external) = (self.start(), self.eat("EXTERNAL"));
        self.expect("TABLE")?;
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        let like = self.after("LIKE", Self::qualified_name)?;
        let mut columns = if like.is_none() { self.column_definitions()? } else { Vec::new() };
        let mut table = CreateTable { name, if_not_exists, like, ..CreateTable::default() };
        self.table_clauses(&mut table, &mut columns)?;
        table.columns = gathered(&columns);
        self.move_path_option(start, &mut table.storage)?;
        if is_external && table.storage.location.is_none() {
            return Err(self.error_from(
                start,
                "CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION",
                "An external table needs a LOCATION.",
            ));
        }
        if table.like.is_none() && (self.eat("AS") || !self.is_at_end()) {
            if !columns.is_empty() && (self.sees("(") || crate::query::starts_query(self.rest())) {
                let message = "A table that is made from a query takes its columns from the query.";
                return Err(self.error_from(start, "COLUMNS_IN_CREATE_TABLE_AS_SELECT", message));
            }
            table.query = Some(self.query()?);
        }
        Ok(Command::CreateTable(table))
    }

    /// These can come in any order, but each only once.
    fn table_clauses(&mut self, table: &mut CreateTable, columns: &mut Vec<Column>) -> Result<()> {
        let (mut clauses, mut hive_format) = (Clauses::default(), None);
        loop {
            self.refuse_keywords(&["DEFAULT COLLATION"])?;
            self.refuse_hive_only(&["SKEWED BY"])?;
            let first = self.peek();
            if self.eat("USING") {
                table.provider = Some(self.qualified_name()?.join("."));
            } else if self.sees_hive_format() {
                self.hive_format(&mut table.storage)?;
                hive_format = Some(first.start);
            } else if self.eat("LOCATION") {
                table.storage.location = Some(self.string()?);
            } else if self.eat("TBLPROPERTIES") {
                PropertyChange::Set(self.properties_of(Owner::Table)?)
                    .apply(&mut table.properties, &mut table.comment);
            } else if table.like.is_some() {
                break;
            } else if self.eat("OPTIONS") {
                table.storage.properties.extend(self.properties()?);
            } else if self.eat("COMMENT") {
                table.comment = Some(self.string()?);
            } else if self.eat("PARTITIONED BY") {
                table.partition_columns = self.parenthesized(|parser| parser.partition_columns(columns))?;
            } else if self.eat("CLUSTERED BY") {
                table.buckets = Some(self.buckets()?);
            } else if self.eat("CLUSTER BY") {
                table.clustering_columns = self.plain_names()?;
            } else {
                break;
            }
            clauses.add(first)?;
        }
        if let Some(start) = hive_format
            && table.provider.replace("hive".into()).is_some()
        {
            let message = "A table with USING takes neither ROW FORMAT nor STORED AS.";
            return Err(self.error_from(start, "INCOMPATIBLE_ROW_FORMAT", message));
        }
        Ok(())
    }

    /// Names some of the table's `columns` or, in Hive's form, declares more of them.
    fn partition_columns(&mut self, columns: &mut Vec<Column>) -> Result<Vec<String>> {
        let (start, declared_before) = (self.start(), columns.len());
        let names = self.list(|parser| {
            if parser.ahead(1).is_any(&[",", ")"]) {
                return Ok(parser.declared_name()?.to_string());
            }
            if parser.ahead(1).is("(") {
                let start = parser.advance().start;
                let message = "A table is partitioned by whole columns.";
                return Err(parser.error_from(start, "UNSUPPORTED_PARTITION_TRANSFORM", message));
            }
            columns.push(parser.column_definition()?);
            Ok(columns[columns.len() - 1].field.name.to_string())
        })?;
        if ![0, names.len()].contains(&(columns.len() - declared_before)) {
            return Err(self.not_allowed(start, "Give a type to every partition column, or to none."));
        }
        Ok(names)
    }

    /// `(name, ...)`.
    pub(super) fn plain_names(&mut self) -> Result<Vec<String>> {
        self.parenthesized_list(|parser| Ok(parser.declared_name()?.to_string()))
    }

    /// `(columns) [SORTED BY (columns)] INTO n BUCKETS`.
    fn buckets(&mut self) -> Result<Buckets> {
        let (start, columns) = (self.start(), self.plain_names()?);
        let sort_column = |parser: &mut Self| {
            let name = parser.declared_name()?.to_string();
            if !parser.eat("ASC") && parser.eat("DESC") {
                return Err(parser.not_allowed(start, "Buckets can only be sorted upwards."));
            }
            Ok(name)
        };
        let sorted = self.after("SORTED BY", |parser| parser.parenthesized_list(sort_column))?;
        self.expect("INTO")?;
        let count = self.token_as("a whole number")?;
        self.expect("BUCKETS")?;
        if !(1..=MOST_BUCKETS).contains(&count) {
            let message = format!("A table has from 1 to {MOST_BUCKETS} buckets.");
            return Err(self.error_from(start, "INVALID_BUCKET_COUNT", message));
        }
        Ok(Buckets { count, columns, sort_columns: sorted.unwrap_or_default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn clauses_come_in_any_order() {
        let sql =
            "CREATE EXTERNAL TABLE t (a INT COMMENT 'key') LOCATION 'here' COMMENT 'all' STORED AS PARQUET";
        let Command::CreateTable(table) = command(sql) else { unreachable!() };
        assert_eq!(
            (table.provider.as_deref(), table.storage.location.as_deref()),
            (Some("hive"), Some("here"))
        );
        assert_eq!((&*table.columns.comments["a"], table.comment.as_deref()), ("key", Some("all")));
        assert_eq!(table.storage.stand_in(), Some("parquet"));
    }

    #[test]
    fn clauses_that_do_not_fit_are_refused() {
        assert_eq!(refusal("CREATE TABLE t (a INT) COMMENT 'a' COMMENT 'b'"), "DUPLICATE_CLAUSES");
        assert_eq!(refusal("CREATE TABLE t (a INT) AS SELECT 1"), "COLUMNS_IN_CREATE_TABLE_AS_SELECT");
        assert_eq!(refusal("CREATE EXTERNAL TABLE t (a INT)"), "CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION");
        assert_eq!(refusal("CREATE TABLE t (a INT) PARTITIONED BY (a, b INT)"), "OPERATION_NOT_ALLOWED");
    }
}
