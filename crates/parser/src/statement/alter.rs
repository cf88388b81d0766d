//! `ALTER TABLE`, `ALTER VIEW` and `COMMENT ON`.

use catalyst_expressions::Name;
use catalyst_logical::command::{ColumnChange, DatabaseChange, PropertyChange, TableChange};
use catalyst_logical::{Command, PartitionSpec};
use catalyst_types::{Field, Result};

use super::columns::gathered;
use super::properties::Owner;
use crate::parser::Parser;

/// What Hive can do to a table, and Spark cannot.
const ONLY_IN_HIVE: &[&str] = &[
    "ARCHIVE",
    "CLUSTERED BY",
    "COMPACT",
    "CONCATENATE",
    "EXCHANGE PARTITION",
    "NOT CLUSTERED",
    "NOT SKEWED",
    "NOT SORTED",
    "NOT STORED",
    "SET FILEFORMAT",
    "SET SKEWED",
    "SKEWED BY",
    "TOUCH",
    "UNARCHIVE",
];

impl Parser<'_> {
    pub(super) fn alter(&mut self) -> Result<Command> {
        if self.eat_database_keyword() {
            return self.alter_database();
        }
        if !self.sees_any(&["TABLE", "VIEW"]) {
            return Err(self.other_object("ALTER", &["INDEX"]));
        }
        let (is_view, name) = (self.advance().is("VIEW"), self.qualified_name()?);
        self.refuse_keywords(&["DEFAULT COLLATION"])?;
        let change = if self.eat("RENAME TO") {
            TableChange::Rename(self.qualified_name()?)
        } else if let Some(change) = self.property_change(&["TBLPROPERTIES"], Owner::Table)? {
            TableChange::Properties(change)
        } else if !is_view {
            self.table_change()?
        } else if let Some(mode) = self.schema_mode()? {
            TableChange::SchemaMode(mode)
        } else {
            self.eat("AS");
            return Ok(Command::AlterViewAs { name, query: self.view_query()? });
        };
        Ok(Command::AlterTable { name, is_view, change })
    }

    fn table_change(&mut self) -> Result<TableChange> {
        let partition = self.partition_spec()?;
        self.refuse_hive_only(ONLY_IN_HIVE)?;
        if self.eat("SET LOCATION") {
            Ok(TableChange::Location { partition, location: self.string()? })
        } else if self.sees_any(&["SET SERDE", "SET SERDEPROPERTIES"]) {
            self.serde_change(partition)
        } else if !partition.is_empty() {
            self.expect("RENAME TO")?;
            Ok(TableChange::RenamePartition { from: partition, to: self.required_partition_spec()? })
        } else if self.eat("RECOVER PARTITIONS") {
            Ok(TableChange::Repair { add: true, drop: false })
        } else if self.eat("CLUSTER BY") {
            Ok(TableChange::ClusterBy(if self.eat("NONE") { Vec::new() } else { self.plain_names()? }))
        } else if self.eat_any(&["ADD COLUMNS", "ADD COLUMN"]) {
            self.add_columns()
        } else if self.eat_any(&["ALTER", "CHANGE"]) {
            self.alter_column()
        } else if let Some(change) = self.unsupported_change()? {
            Ok(change)
        } else if self.eat("ADD") {
            self.add_partitions()
        } else if self.eat("DROP") {
            self.drop_partitions()
        } else {
            Err(self.expected("a change, such as ADD COLUMNS or RENAME TO"))
        }
    }

    fn serde_change(&mut self, partition: PartitionSpec) -> Result<TableChange> {
        let serde = self.after("SET SERDE", Self::string)?;
        let keywords = if serde.is_some() { "WITH SERDEPROPERTIES" } else { "SET SERDEPROPERTIES" };
        Ok(TableChange::Serde {
            partition,
            serde,
            properties: self.after(keywords, Self::properties)?.unwrap_or_default(),
        })
    }

    fn add_columns(&mut self) -> Result<TableChange> {
        let start = self.start();
        let columns = self.loose_list(|parser| {
            if parser.ahead(1).is(".") {
                return Err(parser.unsupported_operation(start, "adding a field to a struct"));
            }
            let column = parser.column_definition()?;
            if parser.eat_any(&["FIRST", "AFTER"]) {
                return Err(parser.unsupported_operation(start, "adding a column anywhere but at the end"));
            }
            Ok(column)
        })?;
        if columns.iter().any(|column| !column.field.nullable) {
            return Err(self.not_allowed(start, "A column that is added is NULL in the rows that are there."));
        }
        Ok(TableChange::AddColumns(gathered(&columns)))
    }

    fn alter_column(&mut self) -> Result<TableChange> {
        self.eat("COLUMN");
        let start = self.start();
        let column = self.qualified_name()?;
        let mut change = ColumnChange::default();
        let name = column[column.len() - 1].clone();
        let mut operation = (column.len() > 1).then_some("changing a field of a struct");
        if self.eat("TYPE") {
            change.retyped = Some(self.column_of_type(name.clone())?);
        } else if self.eat("COMMENT") {
            change.comment = Some(Some(self.string()?));
        } else if self.eat("SET DEFAULT") {
            change.default = Some(Some(self.expression_text()?));
        } else if self.eat("DROP DEFAULT") {
            change.default = Some(None);
        } else if self.eat_any(&["SET NOT NULL", "DROP NOT NULL"]) {
            operation = Some("changing whether a column can be NULL");
        } else if self.is_at_end() {
            return Err(
                self.not_allowed(start, "Say what to change: TYPE, COMMENT, SET DEFAULT or DROP DEFAULT.")
            );
        } else if !self.sees_any(&["FIRST", "AFTER"]) {
            // In Hive's form, the whole column is declared again.
            let declared = self.column_definition()?;
            if !declared.field.name.eq_ignore_ascii_case(&name) {
                return Err(self.not_allowed(start, "A column cannot be renamed."));
            }
            change.retyped = Some(Field { nullable: true, ..declared.field });
            (change.comment, change.default) = (declared.comment.map(Some), declared.default.map(Some));
        }
        if self.eat_any(&["FIRST", "AFTER"]) {
            operation = Some("moving a column");
        } else if self.eat(",") {
            operation = Some("changing several columns at once");
        }
        Ok(match operation {
            Some(operation) => self.skip_unsupported(operation, vec![column]),
            None => TableChange::AlterColumn(name, change),
        })
    }

    fn unsupported_change(&mut self) -> Result<Option<TableChange>> {
        let (operation, columns) = if self.eat("RENAME COLUMN") {
            ("renaming a column", vec![self.qualified_name()?])
        } else if self.eat_any(&["DROP COLUMNS", "DROP COLUMN"]) {
            (
                "dropping a column",
                if self.eat("IF EXISTS") { Vec::new() } else { self.loose_list(Self::qualified_name)? },
            )
        } else if self.eat("REPLACE COLUMNS") {
            ("replacing its columns", Vec::new())
        } else if self.eat_any(&[
            "ADD CONSTRAINT",
            "ADD CHECK",
            "ADD PRIMARY",
            "ADD UNIQUE",
            "ADD FOREIGN",
            "DROP CONSTRAINT",
        ]) {
            ("constraints", Vec::new())
        } else {
            return Ok(None);
        };
        Ok(Some(self.skip_unsupported(operation, columns)))
    }

    /// Skips the rest of a statement that is refused whatever it says, once its table has been looked up.
    pub(super) fn skip_unsupported(
        &mut self,
        operation: &'static str,
        columns: Vec<Vec<Name>>,
    ) -> TableChange {
        self.skip_to_end();
        TableChange::Unsupported { operation, columns }
    }

    /// What follows `COMMENT`.
    pub(super) fn comment_on(&mut self) -> Result<Command> {
        self.expect("ON")?;
        let is_database = self.eat_database_keyword();
        let is_column = self.sees("COLUMN");
        if !is_database {
            self.expect(if is_column { "COLUMN" } else { "TABLE" })?;
        }
        let mut name = self.qualified_name()?;
        self.expect("IS")?;
        let text = if self.eat("NULL") { None } else { Some(self.string()?) };
        if is_database {
            return Ok(Command::AlterDatabase {
                name,
                change: DatabaseChange::Properties(PropertyChange::Comment(text)),
            });
        }
        let change = match is_column.then(|| name.pop()).flatten() {
            Some(_) if name.is_empty() => return Err(self.expected("table.column")),
            Some(column) => TableChange::AlterColumn(
                column,
                ColumnChange { comment: Some(text), ..ColumnChange::default() },
            ),
            None => TableChange::Properties(PropertyChange::Comment(text)),
        };
        Ok(Command::AlterTable { name, is_view: false, change })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_change_becomes_its_command() {
        for (change, name) in [
            ("ADD COLUMNS a INT, b INT DEFAULT 1", "AlterTableAddColumnsCommand"),
            (
                "ADD IF NOT EXISTS PARTITION (p = 1) LOCATION 'x' PARTITION (p = 2)",
                "AlterTableAddPartitionCommand",
            ),
            ("CHANGE a a INT COMMENT 'key'", "AlterTableChangeColumnCommand"),
            (
                "PARTITION (p = 1) SET SERDE 's' WITH SERDEPROPERTIES (a 1)",
                "AlterTableSerDePropertiesCommand",
            ),
            ("UNSET TBLPROPERTIES IF EXISTS (a.b, 'c')", "AlterTableUnsetPropertiesCommand"),
        ] {
            assert_eq!(command(&format!("ALTER TABLE t {change}")).name(), name);
        }
        assert_eq!(refusal("ALTER TABLE t SET FILEFORMAT ORC"), "INVALID_STATEMENT_OR_CLAUSE");
    }
}
