//! `CREATE [EXTERNAL] TABLE`, with or without `AS query`.

use std::collections::HashSet;

use catalyst_logical::command::CreateTable;
use catalyst_logical::{Command, Properties, Storage};
use catalyst_types::{Result, Schema};

use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn create_table(&mut self) -> Result<Command> {
        let (start, is_external) = (self.start(), self.eat("EXTERNAL"));
        self.expect("TABLE")?;
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        self.refuse(&["LIKE"], "CREATE TABLE LIKE")?;
        let (schema, column_comments) = self.column_definitions()?.unwrap_or_default();
        let mut table = CreateTable {
            name,
            schema,
            column_comments,
            provider: self.after("USING", Self::qualified_name)?.map(|parts| parts.join(".")),
            storage: Storage::default(),
            comment: None,
            properties: Properties::new(),
            if_not_exists,
            query: None,
        };
        self.table_clauses(&mut table)?;
        self.move_path_option(start, &mut table.storage)?;
        if is_external && table.storage.location.is_none() {
            return Err(self.error_from(
                start,
                "CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION",
                "An external table needs a LOCATION.",
            ));
        }
        if self.eat("AS") || !self.is_at_end() {
            if !table.schema.is_empty() && (self.sees("(") || crate::query::starts_query(self.rest())) {
                let message = "A table that is made from a query takes its columns from the query.";
                return Err(self.error_from(start, "COLUMNS_IN_CREATE_TABLE_AS_SELECT", message));
            }
            table.query = Some(self.query()?);
        }
        Ok(Command::CreateTable(table))
    }

    /// `[(name type [COMMENT 'text'], ...)]`: the columns, and their comments by name.
    pub(super) fn column_definitions(&mut self) -> Result<Option<(Schema, Properties)>> {
        // `(from STRING)` could also be a query, but is far likelier to be a column.
        if !self.sees("(") || self.sees_any(&["( SELECT", "( ("]) {
            return Ok(None);
        }
        let mut comments = Properties::new();
        let column = |parser: &mut Self| {
            parser.refuse(
                &["CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE (", "CHECK ("],
                "constraints",
            )?;
            let field = parser.declared_column()?;
            // Files can hold a NULL in any column, so Spark accepts NOT NULL here and drops it.
            parser.eat("NOT NULL");
            comments.extend(
                parser.after("COMMENT", Self::string)?.map(|comment| (field.name.to_string(), comment)),
            );
            parser.eat("NOT NULL");
            parser.refuse(&["DEFAULT", "GENERATED"], "default and generated columns")?;
            parser.refuse(&["CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "REFERENCES"], "constraints")?;
            Ok(field)
        };
        let fields = self.parenthesized(|parser| parser.list(column))?;
        Ok(Some((fields.into(), comments)))
    }

    /// These can come in any order, but each only once.
    fn table_clauses(&mut self, table: &mut CreateTable) -> Result<()> {
        let (has_provider, mut seen) = (table.provider.is_some(), HashSet::new());
        loop {
            self.refuse_keywords(&[
                "PARTITIONED BY",
                "CLUSTERED BY",
                "CLUSTER BY",
                "SKEWED BY",
                "DEFAULT COLLATION",
            ])?;
            let (start, keyword) = (self.start(), self.peek().text.to_ascii_uppercase());
            if self.eat("OPTIONS") {
                table.storage.properties.extend(self.properties()?);
            } else if self.eat("LOCATION") {
                table.storage.location = Some(self.string()?);
            } else if self.eat("COMMENT") {
                table.comment = Some(self.string()?);
            } else if self.eat("TBLPROPERTIES") {
                table.properties = self.properties()?;
            } else if self.sees_hive_format() {
                self.hive_format(&mut table.storage)?;
                if has_provider {
                    let message = "A table with USING takes neither ROW FORMAT nor STORED AS.";
                    return Err(self.error_from(start, "INCOMPATIBLE_ROW_FORMAT", message));
                }
                table.provider = Some("hive".into());
            } else {
                return Ok(());
            }
            if !seen.insert(keyword) {
                return Err(self.error_from(start, "DUPLICATE_CLAUSES", "This clause was given already."));
            }
        }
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
        assert_eq!((&*table.column_comments["a"], table.comment.as_deref()), ("key", Some("all")));
        assert!(table.storage.is_parquet());
    }

    #[test]
    fn clauses_that_do_not_fit_are_refused() {
        assert_eq!(refusal("CREATE TABLE t (a INT) COMMENT 'a' COMMENT 'b'"), "DUPLICATE_CLAUSES");
        assert_eq!(refusal("CREATE TABLE t (a INT) AS SELECT 1"), "COLUMNS_IN_CREATE_TABLE_AS_SELECT");
        assert_eq!(refusal("CREATE EXTERNAL TABLE t (a INT)"), "CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION");
        assert_eq!(refusal("CREATE TABLE t (a INT) PARTITIONED BY (a)"), "NOT_IMPLEMENTED");
    }
}
