//! `CREATE VIEW ... AS query`, and `CREATE TEMPORARY VIEW ... USING format`.

use catalyst_expressions::Name;
use catalyst_logical::command::{CreateTempViewUsing, CreateView};
use catalyst_logical::{Command, Properties};
use catalyst_types::Result;

use crate::parser::Parser;

impl Parser<'_> {
    /// What follows `VIEW`.
    pub(super) fn create_view(&mut self, replace: bool, temporary: bool) -> Result<Command> {
        let (start, if_not_exists, name) = (self.start(), self.eat("IF NOT EXISTS"), self.qualified_name()?);
        if if_not_exists && (replace || temporary) {
            let message = "A view that is temporary, or has OR REPLACE, cannot have IF NOT EXISTS.";
            let condition = if replace {
                "CREATE_VIEW_WITH_IF_NOT_EXISTS_AND_REPLACE"
            } else {
                "TEMP_VIEW_WITH_IF_NOT_EXISTS"
            };
            return Err(self.error_from(start, condition, message));
        }
        if temporary && name.len() > 1 {
            let message = "A temporary view is in no database, so its name has one part.";
            return Err(self.error_from(start, "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", message));
        }
        // The columns of a view over files have types, and those of a view over a query have none.
        if temporary
            && (self.sees("USING") || (self.sees("(") && !self.ahead(2).is_any(&[",", ")", "COMMENT"])))
        {
            return self.view_over_files(name[0].clone(), replace);
        }
        let column =
            |parser: &mut Self| Ok((parser.declared_name()?, parser.after("COMMENT", Self::string)?));
        let columns =
            if self.sees("(") { self.parenthesized(|parser| parser.list(column))? } else { Vec::new() };
        let mut comment = self.after("COMMENT", Self::string)?;
        let properties = self.after("TBLPROPERTIES", Self::properties)?.unwrap_or_else(Properties::new);
        if comment.is_none() {
            comment = self.after("COMMENT", Self::string)?;
        }
        self.refuse_keywords(&["WITH SCHEMA", "WITH METRICS", "DEFAULT COLLATION", "PARTITIONED ON"])?;
        if temporary && !properties.is_empty() {
            return Err(self.error_from(
                start,
                "TEMP_VIEW_WITH_PROPERTIES",
                "A temporary view has no TBLPROPERTIES.",
            ));
        }
        self.expect("AS")?;
        let (query_start, query) = (self.start(), self.query()?);
        let text = self.text_from(query_start).into();
        Ok(Command::CreateView(CreateView {
            name,
            columns,
            comment,
            properties,
            text,
            query,
            temporary,
            if_not_exists,
            replace,
        }))
    }

    fn view_over_files(&mut self, name: Name, replace: bool) -> Result<Command> {
        let schema = self.column_definitions()?.map(|(schema, _)| schema);
        self.expect("USING")?;
        let provider = self.qualified_name()?.join(".");
        let options = self.after("OPTIONS", Self::properties)?.unwrap_or_default();
        Ok(Command::CreateTempViewUsing(CreateTempViewUsing { name, schema, provider, options, replace }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_view_keeps_the_text_of_its_query() {
        let Command::CreateView(view) = command("CREATE TEMP VIEW v (a) AS SELECT  1 -- one\n;") else {
            unreachable!()
        };
        assert_eq!((&*view.text, view.columns.len(), view.temporary), ("SELECT  1", 1, true));
    }

    #[test]
    fn typed_columns_mean_a_view_over_files() {
        let sql = "CREATE TEMP VIEW v (a INT) USING csv OPTIONS (path 'in')";
        let Command::CreateTempViewUsing(view) = command(sql) else { unreachable!() };
        assert_eq!((view.schema.unwrap().len(), &*view.options["path"]), (1, "in"));
    }
}
