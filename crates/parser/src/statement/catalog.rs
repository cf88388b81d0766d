//! The short statements about the catalog: databases, `DROP`, `USE`, `SHOW` and `DESCRIBE`.

use catalyst_logical::Command;
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn eat_database_keyword(&mut self) -> bool {
        self.eat_any(&["DATABASE", "SCHEMA", "NAMESPACE"])
    }

    pub(super) fn create_database(&mut self) -> Result<Command> {
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        self.refuse(
            &["COMMENT", "LOCATION", "WITH", "DEFAULT"],
            "a comment, location, collation or properties for a database",
        )?;
        Ok(Command::CreateDatabase { name, if_not_exists })
    }

    pub(super) fn drop(&mut self) -> Result<Command> {
        if self.eat_database_keyword() {
            let (if_exists, name) = (self.eat("IF EXISTS"), self.qualified_name()?);
            return Ok(Command::DropDatabase {
                name,
                if_exists,
                cascade: !self.eat("RESTRICT") && self.eat("CASCADE"),
            });
        }
        if !self.sees_any(&["TABLE", "VIEW"]) {
            return Err(self.other_object(
                "DROP",
                &["FUNCTION", "INDEX", "MACRO", "PROCEDURE", "ROLE", "TEMP", "TEMPORARY"],
            ));
        }
        let (is_view, if_exists, name) =
            (self.advance().is("VIEW"), self.eat("IF EXISTS"), self.qualified_name()?);
        // There is no trash folder, so every drop is a purge.
        if !is_view {
            self.eat("PURGE");
        }
        Ok(Command::DropTable { name, if_exists, is_view })
    }

    pub(super) fn use_database(&mut self) -> Result<Command> {
        if self.ahead(1).is_name() {
            self.eat_database_keyword();
        }
        Ok(Command::Use { database: self.qualified_name()? })
    }

    pub(super) fn show(&mut self) -> Result<Command> {
        if self.eat_any(&["DATABASES", "SCHEMAS", "NAMESPACES"]) {
            self.refuse(&["FROM", "IN"], "SHOW DATABASES in a catalog")?;
            return Ok(Command::ShowDatabases { pattern: self.name_pattern()? });
        }
        if self.eat("TABLES") {
            let database = self.eat_any(&["FROM", "IN"]).then(|| self.qualified_name()).transpose()?;
            let pattern = self.name_pattern()?;
            self.refuse_keywords(&["AS JSON"])?;
            return Ok(Command::ShowTables { database, pattern });
        }
        if self.sees("FUNCTIONS") || self.ahead(1).is("FUNCTIONS") {
            return self.show_functions();
        }
        const NOT_BUILT: &[&str] = &[
            "CACHED",
            "CATALOGS",
            "COLLATIONS",
            "COLUMNS",
            "CREATE",
            "CURRENT",
            "PARTITIONS",
            "PROCEDURES",
            "TABLE",
            "TBLPROPERTIES",
            "VIEWS",
        ];
        if self.sees_any(NOT_BUILT) {
            return Err(self.other_object("SHOW", NOT_BUILT));
        }
        Err(self.expected("TABLES, DATABASES or FUNCTIONS"))
    }

    fn name_pattern(&mut self) -> Result<Option<String>> {
        (self.eat("LIKE") || self.sees_string()).then(|| self.string()).transpose()
    }

    pub(super) fn describe(&mut self) -> Result<Command> {
        let is_followed = !self.ahead(1).is_any(&["", "."]);
        if is_followed && self.sees_any(&["QUERY", "SELECT", "WITH", "FROM", "VALUES", "("]) {
            return Err(self.not_implemented("DESCRIBE QUERY"));
        }
        if is_followed && self.eat("FUNCTION") {
            return self.describe_function();
        }
        if is_followed {
            self.eat("TABLE");
        }
        let not_built = ["EXTENDED", "FORMATTED", "PROCEDURE", "DATABASE", "SCHEMA", "NAMESPACE", "CATALOG"];
        if is_followed && self.sees_any(&not_built) {
            return Err(self.other_object("DESCRIBE", &not_built));
        }
        let name = self.qualified_name()?;
        if self.peek().is_name() {
            return Err(self.not_implemented("DESCRIBE of a column, of a partition or as JSON"));
        }
        Ok(Command::DescribeTable { name })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn each_option_reaches_the_command() {
        assert_eq!(operators("DROP SCHEMA IF EXISTS d CASCADE"), "DropDatabaseCommand `d`, true, true");
        assert_eq!(operators("DROP VIEW d.v"), "DropTableCommand `d`.`v`, false, true");
        assert_eq!(operators("SHOW TABLES IN d LIKE 'a*'"), "ShowTablesCommand `d`, a*");
        assert_eq!(operators("USE schema"), "SetNamespaceCommand `schema`");
        assert_eq!(operators("DESC TABLE t"), "DescribeTableCommand `t`");
    }
}
