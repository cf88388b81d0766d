//! `CREATE`, `ALTER`, `DROP` and `USE` of a database.

use catalyst_logical::command::{DatabaseChange, PropertyChange};
use catalyst_logical::{Command, Database};
use catalyst_types::Result;

use super::Clauses;
use super::properties::Owner;
use crate::parser::Parser;

const PROPERTIES: &[&str] = &["DBPROPERTIES", "PROPERTIES"];

impl Parser<'_> {
    pub(super) fn eat_database_keyword(&mut self) -> bool {
        self.eat_any(&["DATABASE", "SCHEMA", "NAMESPACE"])
    }

    pub(super) fn create_database(&mut self) -> Result<Command> {
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        let (mut database, mut clauses) = (Database::default(), Clauses::default());
        loop {
            self.refuse_collation()?;
            let first = self.peek();
            if self.eat("COMMENT") {
                database.comment = Some(self.string()?);
            } else if self.eat("LOCATION") {
                database.location = Some(self.string()?);
            } else if self.eat_any(&["WITH DBPROPERTIES", "WITH PROPERTIES"]) {
                let properties = PropertyChange::Set(self.properties_of(Owner::Database)?);
                properties.apply(&mut database.properties, &mut database.comment);
            } else {
                return Ok(Command::CreateDatabase { name, database, if_not_exists });
            }
            clauses.add(first)?;
        }
    }

    pub(super) fn alter_database(&mut self) -> Result<Command> {
        let name = self.qualified_name()?;
        self.refuse_collation()?;
        let change = if self.eat("SET LOCATION") {
            DatabaseChange::Location(self.string()?)
        } else {
            let change = self.property_change(PROPERTIES, Owner::Database)?;
            DatabaseChange::Properties(
                change.ok_or_else(|| self.expected("SET DBPROPERTIES or SET LOCATION"))?,
            )
        };
        Ok(Command::AlterDatabase { name, change })
    }

    fn refuse_collation(&mut self) -> Result<()> {
        let start = self.start();
        if self.eat("DEFAULT COLLATION") {
            let condition = "UNSUPPORTED_FEATURE.SCHEMA_LEVEL_COLLATIONS";
            return Err(self.error_from(start, condition, "A database has no default collation."));
        }
        Ok(())
    }

    pub(super) fn drop_database(&mut self) -> Result<Command> {
        let (if_exists, name) = (self.eat("IF EXISTS"), self.qualified_name()?);
        Ok(Command::DropDatabase { name, if_exists, cascade: !self.eat("RESTRICT") && self.eat("CASCADE") })
    }

    pub(super) fn use_database(&mut self) -> Result<Command> {
        if self.ahead(1).is_name() {
            self.eat_database_keyword();
        }
        Ok(Command::Use { database: self.qualified_name()? })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_option_reaches_the_command() {
        assert_eq!(operators("DROP SCHEMA IF EXISTS d CASCADE"), "DropDatabaseCommand `d`, true, true");
        assert_eq!(operators("USE schema"), "SetNamespaceCommand `schema`");
        assert_eq!(refusal("CREATE DATABASE d COMMENT 'a' COMMENT 'b'"), "DUPLICATE_CLAUSES");
        assert_eq!(refusal("ALTER DATABASE d SET PROPERTIES (location = 'x')"), "UNSUPPORTED_FEATURE");
    }
}
