//! `SHOW` and `DESCRIBE`.

use catalyst_expressions::Name;
use catalyst_logical::command::{Describe, Show};
use catalyst_types::Result;

use crate::parser::Parser;
use crate::query::starts_query;

const ONLY_IN_HIVE: &[&str] = &[
    "COMPACTIONS",
    "CURRENT ROLES",
    "GRANT",
    "INDEXES",
    "LOCKS",
    "PRINCIPALS",
    "ROLE",
    "ROLES",
    "TRANSACTIONS",
];

impl Parser<'_> {
    pub(super) fn show(&mut self) -> Result<Show> {
        self.refuse_hive_only(ONLY_IN_HIVE)?;
        Ok(if self.eat_any(&["DATABASES", "SCHEMAS", "NAMESPACES"]) {
            Show::Databases { parent: self.in_database()?.unwrap_or_default(), pattern: self.name_pattern()? }
        } else if self.eat("TABLES") {
            Show::Tables {
                database: self.in_database()?,
                pattern: self.name_pattern()?,
                as_json: self.eat("AS JSON"),
            }
        } else if self.eat("TABLE EXTENDED") {
            let database = self.in_database()?;
            self.expect("LIKE")?;
            let (pattern, partition) = (self.string()?, self.partition_spec()?);
            self.refuse(&["AS JSON"], "SHOW TABLE EXTENDED as JSON")?;
            Show::TablesExtended { database, pattern, partition }
        } else if self.eat("VIEWS") {
            Show::Views { database: self.in_database()?, pattern: self.name_pattern()? }
        } else if self.eat("COLUMNS") {
            let table = self.in_database()?.ok_or_else(|| self.expected("IN"))?;
            Show::Columns { table, database: self.in_database()? }
        } else if self.eat("TBLPROPERTIES") {
            let table = self.qualified_name()?;
            Show::Properties {
                table,
                key: self.sees("(").then(|| self.parenthesized(Self::property_key)).transpose()?,
            }
        } else if self.eat("PARTITIONS") {
            Show::Partitions { table: self.qualified_name()?, partition: self.partition_spec()? }
        } else if self.eat("CREATE TABLE") {
            Show::CreateTable { table: self.qualified_name()?, as_serde: self.eat("AS SERDE") }
        } else if self.eat("CATALOGS") {
            Show::Catalogs { pattern: self.name_pattern()? }
        } else if self.eat_any(&["CURRENT DATABASE", "CURRENT SCHEMA", "CURRENT NAMESPACE"]) {
            Show::CurrentDatabase
        } else if self.sees("FUNCTIONS") || self.ahead(1).is("FUNCTIONS") {
            Show::Functions(self.show_functions()?)
        } else {
            return Err(self.other_object("SHOW", &["COLLATIONS", "PROCEDURES"]));
        })
    }

    /// `[IN name]`.
    pub(super) fn in_database(&mut self) -> Result<Option<Vec<Name>>> {
        self.eat_any(&["FROM", "IN"]).then(|| self.qualified_name()).transpose()
    }

    fn name_pattern(&mut self) -> Result<Option<String>> {
        (self.eat("LIKE") || self.sees_string()).then(|| self.string()).transpose()
    }

    pub(super) fn describe(&mut self) -> Result<Describe> {
        if self.eat_unless_name("QUERY")
            || self.sees("(")
            || (!self.sees("TABLE") && starts_query(self.rest()))
        {
            return Ok(Describe::Query(self.query()?));
        }
        if self.eat_unless_name("FUNCTION") {
            return self.describe_function();
        }
        if self.eat_unless_name("PROCEDURE") {
            return Err(self.not_implemented("DESCRIBE PROCEDURE"));
        }
        if ["DATABASE", "SCHEMA", "NAMESPACE"].iter().any(|word| self.eat_unless_name(word)) {
            return Ok(Describe::Database {
                extended: self.eat_unless_name("EXTENDED"),
                name: self.qualified_name()?,
            });
        }
        self.eat_unless_name("TABLE");
        self.describe_table()
    }

    fn describe_table(&mut self) -> Result<Describe> {
        let extended = self.eat_unless_name("EXTENDED") || self.eat_unless_name("FORMATTED");
        let start = self.start();
        let name = self.qualified_name()?;
        let partition = self.partition_spec()?;
        let has_column = self.peek().is_name() && !self.sees("AS JSON");
        let column = has_column.then(|| self.qualified_name()).transpose()?;
        let (condition, message) = match (column, self.eat("AS JSON")) {
            (_, true) if !extended => ("DESCRIBE_JSON_NOT_EXTENDED", "AS JSON needs DESCRIBE EXTENDED."),
            (Some(_), true) => {
                ("UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_JSON", "A column is not described as JSON.")
            }
            (Some(_), _) if !partition.is_empty() => (
                "UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_PARTITION",
                "Describe either a column or a partition.",
            ),
            (Some(column), _) => return Ok(Describe::Column { table: name, column, extended }),
            (None, true) => return Ok(Describe::Json { name, partition }),
            (None, false) => return Ok(Describe::Table { name, extended, partition }),
        };
        Err(self.error_from(start, condition, message))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_keyword_that_nothing_follows_is_a_name() {
        assert_eq!(operators("DESC TABLE t"), "DescribeTableCommand `t`");
        assert_eq!(operators("DESC TABLE extended"), "DescribeTableCommand `extended`");
        assert_eq!(operators("DESC schema.query a"), "DescribeColumnCommand `schema`.`query`, `a`");
        assert_eq!(operators("DESC QUERY TABLE t"), "DescribeQueryCommand / [t]");
        assert_eq!(operators("SHOW TABLES IN d LIKE 'a*'"), "ShowTablesCommand `d`, a*");
        assert_eq!(refusal("SHOW CURRENT FUNCTIONS"), "INVALID_SQL_SYNTAX");
    }
}
