//! `CREATE VIEW ... AS query`, and `CREATE TEMPORARY VIEW ... USING format`.

use catalyst_expressions::Name;
use catalyst_logical::command::{CreateTempViewUsing, CreateView, ViewQuery, ViewType};
use catalyst_logical::{Command, Properties, SchemaMode};
use catalyst_types::Result;
use catalyst_types::settings::VIEW_SCHEMA_BINDING;

use super::Clauses;
use super::columns::gathered;
use crate::parser::Parser;

impl Parser<'_> {
    /// What follows `VIEW`.
    pub(super) fn create_view(&mut self, replace: bool, view_type: ViewType) -> Result<Command> {
        let (start, if_not_exists) = (self.start(), self.eat("IF NOT EXISTS"));
        let temporary = view_type != ViewType::PersistedView;
        let name = if temporary { vec![self.temp_view_name(view_type)?] } else { self.qualified_name()? };
        if if_not_exists && (replace || temporary) {
            let message = "A view that is temporary, or has OR REPLACE, cannot have IF NOT EXISTS.";
            let condition = if replace {
                "CREATE_VIEW_WITH_IF_NOT_EXISTS_AND_REPLACE"
            } else {
                "TEMP_VIEW_WITH_IF_NOT_EXISTS"
            };
            return Err(self.error_from(start, condition, message));
        }
        // The columns of a view over files have types, and those of a view over a query have none.
        if temporary
            && (self.sees("USING") || (self.sees("(") && !self.ahead(2).is_any(&[",", ")", "COMMENT"])))
        {
            return self.view_over_files(name[0].clone(), view_type, replace);
        }
        let column =
            |parser: &mut Self| Ok((parser.declared_name()?, parser.after("COMMENT", Self::string)?));
        let columns = if self.sees("(") { self.parenthesized_list(column)? } else { Vec::new() };
        let (comment, properties, schema_mode) = self.view_clauses()?;
        if temporary && !properties.is_empty() {
            let message = "A temporary view has no TBLPROPERTIES.";
            return Err(self.error_from(start, "TEMP_VIEW_WITH_PROPERTIES", message));
        }
        self.expect("AS")?;
        let query = self.view_query()?;
        Ok(Command::CreateView(CreateView {
            name,
            columns,
            comment,
            properties,
            schema_mode,
            query,
            view_type,
            if_not_exists,
            replace,
        }))
    }

    /// One that is not global may be qualified by `session` or `system.session`.
    fn temp_view_name(&mut self, view_type: ViewType) -> Result<Name> {
        let (start, mut qualifier) = (self.start(), self.qualified_name()?);
        let name = qualifier.remove(qualifier.len() - 1);
        let is_session = ["session", "system.session"].contains(&qualifier.join(".").to_lowercase().as_str());
        if qualifier.is_empty() || (is_session && view_type == ViewType::LocalTempView) {
            return Ok(name);
        }
        let condition = if qualifier.len() > 2 {
            "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS"
        } else {
            "INVALID_TEMP_OBJ_QUALIFIER"
        };
        Err(self.error_from(
            start,
            condition,
            "A temporary view is in no database, so its name has one part.",
        ))
    }

    fn view_clauses(&mut self) -> Result<(Option<String>, Properties, Option<SchemaMode>)> {
        let mut comment = None;
        let mut properties = Properties::new();
        let mut schema_mode = None;
        let mut clauses = Clauses::default();
        loop {
            self.refuse_keywords(&["WITH METRICS", "DEFAULT COLLATION"])?;
            self.refuse_hive_only(&["PARTITIONED ON"])?;
            let first = self.peek();
            if self.eat("COMMENT") {
                comment = Some(self.string()?);
            } else if self.eat("TBLPROPERTIES") {
                properties = self.properties()?;
            } else if let Some(mode) = self.schema_mode()? {
                schema_mode = Some(mode);
            } else {
                return Ok((comment, properties, schema_mode));
            }
            clauses.add(first)?;
        }
    }

    /// `[WITH SCHEMA mode]`.
    pub(super) fn schema_mode(&mut self) -> Result<Option<SchemaMode>> {
        use SchemaMode::*;
        let start = self.start();
        if !self.eat("WITH SCHEMA") {
            return Ok(None);
        }
        if !self.conf.get(&VIEW_SCHEMA_BINDING) {
            let message = format!("WITH SCHEMA needs {} to be true.", VIEW_SCHEMA_BINDING.key);
            return Err(self.error_from(start, "FEATURE_NOT_ENABLED", message));
        }
        let mode = [Binding, Compensation, TypeEvolution, Evolution]
            .into_iter()
            .find(|mode| self.eat(mode.keywords()));
        mode.map(Some).ok_or_else(|| self.expected("BINDING, COMPENSATION, TYPE EVOLUTION or EVOLUTION"))
    }

    pub(super) fn view_query(&mut self) -> Result<ViewQuery> {
        let (start, plan) = (self.start(), self.query()?);
        Ok(ViewQuery { text: self.text_from(start).into(), plan })
    }

    /// `[(columns)] USING provider [OPTIONS (...)]`.
    pub(super) fn view_over_files(
        &mut self,
        name: Name,
        view_type: ViewType,
        replace: bool,
    ) -> Result<Command> {
        let columns = gathered(&self.column_definitions()?);
        if !columns.defaults.is_empty() {
            return Err(self.not_implemented("defaults for the columns of a view"));
        }
        self.expect("USING")?;
        let provider = self.qualified_name()?.join(".");
        let options = self.after("OPTIONS", Self::properties)?.unwrap_or_default();
        Ok(Command::CreateTempViewUsing(CreateTempViewUsing {
            name,
            view_type,
            columns,
            provider,
            options,
            replace,
        }))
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
        assert_eq!((&*view.query.text, view.columns.len()), ("SELECT  1", 1));
    }

    #[test]
    fn typed_columns_mean_a_view_over_files() {
        let sql = "CREATE TEMP VIEW v (a INT) USING csv OPTIONS (path 'in')";
        let Command::CreateTempViewUsing(view) = command(sql) else { unreachable!() };
        assert_eq!((view.columns.schema.len(), &*view.options["path"]), (1, "in"));
    }
}
