//! `DECLARE`, `SET VAR`, `DROP TEMPORARY VARIABLE` and `EXECUTE IMMEDIATE`.

use catalyst_logical::command::VariableCommand;
use catalyst_logical::{Command, Plan, PlanKind};
use catalyst_types::{DataType, Result, bail};

use crate::data_type::TypeUse;
use crate::parameters::bind_parameters;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn declare(&mut self) -> Result<Command> {
        let (start, replace) = (self.start(), self.eat("OR REPLACE"));
        _ = self.eat_unless_name("VARIABLE") || self.eat_unless_name("VAR");
        let names = self.list(Self::qualified_name)?;
        self.refuse(&["CURSOR", "ASENSITIVE", "INSENSITIVE"], "cursors")?;
        let has_type = !self.is_at_end() && !self.sees_any(&["DEFAULT", "="]);
        let data_type = has_type.then(|| self.data_type(TypeUse::Cast)).transpose()?;
        let default = self.eat_any(&["DEFAULT", "="]).then(|| self.expression_text()).transpose()?;
        if data_type.is_none() && default.is_none() {
            let condition = "INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED";
            return Err(self.error_from(start, condition, "A variable needs a type or a default."));
        }
        Ok(Command::Variables(VariableCommand::Declare { names, data_type, default, replace }))
    }

    /// What follows `SET VAR`.
    pub(super) fn set_variables(&mut self) -> Result<VariableCommand> {
        if self.sees("(") {
            let names = self.parenthesized_list(Self::qualified_name)?;
            self.expect("=")?;
            return Ok(VariableCommand::SetToRow {
                names,
                query: self.parenthesized(Self::view_query)?.text,
            });
        }
        let assignments = self.list(|parser| {
            let name = parser.qualified_name()?;
            parser.expect("=")?;
            let is_default = parser.ahead(1).is_any(&["", ","]) && parser.eat("DEFAULT");
            Ok((name, (!is_default).then(|| parser.expression_text()).transpose()?))
        })?;
        let (names, values) = assignments.into_iter().unzip();
        Ok(VariableCommand::Set { names, values })
    }

    /// `EXECUTE IMMEDIATE text [INTO variables] [USING value [AS name], ...]` is the statement that its text holds.
    pub(super) fn execute_immediate(&mut self) -> Result<Plan> {
        let start = self.start();
        self.expect("EXECUTE IMMEDIATE")?;
        let text = self.constant()?;
        let Some(text) = text.value.as_str() else {
            let is_string = text.data_type == DataType::String;
            let condition = if is_string {
                "NULL_QUERY_STRING_EXECUTE_IMMEDIATE"
            } else {
                "INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE"
            };
            return Err(self.error_from(start, condition, "EXECUTE IMMEDIATE needs a string."));
        };
        let into = self.after("INTO", |parser| parser.list(Self::qualified_name))?;
        let argument = |parser: &mut Self| {
            // A variable goes by its own name.
            let own_name = (parser.peek().is_name() && parser.ahead(1).is_any(&["", ",", ")"]))
                .then(|| parser.peek().text.into());
            let value = parser.constant()?;
            Ok((parser.column_alias()?.or(own_name), value))
        };
        let arguments = self.after("USING", |parser| parser.loose_list(argument))?.unwrap_or_default();
        let sql = bind_parameters(text, &arguments)?;
        let inner = self.of_other_text(&sql, |parser| {
            if parser.sees("EXECUTE IMMEDIATE") {
                bail!("NESTED_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE cannot run itself.");
            }
            parser.statement()
        })?;
        let Some(names) = into else { return Ok(inner) };
        if inner.as_command().is_some() {
            return Err(self.error_from(
                start,
                "INVALID_STATEMENT_FOR_EXECUTE_INTO",
                "Only a query gives a row for INTO.",
            ));
        }
        Ok(self.plan_from(
            start,
            PlanKind::Command(Command::Variables(VariableCommand::SetToRow { names, query: sql })),
        ))
    }
}
