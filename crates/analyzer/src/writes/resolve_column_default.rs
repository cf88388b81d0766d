//! Replaces the word `DEFAULT` in the rows of an `INSERT` with the default of the column that it fills.
//!
//! It must be a whole item of `VALUES` or of the select list. A column that is called `default` comes first.
//!
//! ```sql
//! CREATE TABLE stock (item STRING, amount INT DEFAULT 1) USING parquet;
//! INSERT INTO stock VALUES ('tea', DEFAULT)
//! ```

use catalyst_expressions::{Expr, Name};
use catalyst_logical::{Command, Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::{DataType, Error, Result};

use super::insert_target::Target;
use crate::Analyzer;
use crate::references::{is_word, same_name};
use crate::traverse::resolve_operators;

pub(crate) struct ResolveColumnDefaultInCommandInputQuery;

impl Rule<Analyzer> for ResolveColumnDefaultInCommandInputQuery {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Command, |command| {
            let Some(Command::InsertIntoStatement(insert)) = command.as_command() else { return Ok(None) };
            let rows = source_of_rows(&insert.query);
            if insert.by_name
                || !rows.children_are_resolved()
                || !rows.expressions().into_iter().flat_map(Expr::nodes).any(is_default)
            {
                return Ok(None);
            }
            let target = Target::of(insert, analyzer)?;
            let filled = with_defaults(rows, &target.filled_in_order(insert), &target, analyzer)?;
            Ok(Some(command.transform_down(Pattern::UnresolvedAttribute, |node| {
                node.is_same(rows).then(|| filled.clone())
            })))
        })
    }
}

/// The operator that gives the query its columns, below those that only pass them on.
fn source_of_rows(query: &Plan) -> &Plan {
    match query.kind() {
        PlanKind::SubqueryAlias { child, .. }
        | PlanKind::WithCte { child, .. }
        | PlanKind::Sort { child, .. }
        | PlanKind::GlobalLimit { child, .. }
        | PlanKind::LocalLimit { child, .. }
        | PlanKind::Offset { child, .. } => source_of_rows(child),
        _ => query,
    }
}

fn is_default(expr: &Expr) -> bool {
    is_word(expr, "default")
}

fn with_defaults(rows: &Plan, filled: &[Name], target: &Target, analyzer: &Analyzer) -> Result<Plan> {
    let width = match rows.kind() {
        PlanKind::Project { list, .. } => list.len(),
        PlanKind::UnresolvedInlineTable { rows, .. } => rows[0].len(),
        _ => return Ok(rows.clone()),
    };
    let mut positions = (0..width).cycle();
    rows.try_map_expressions(|item| {
        let name = positions.next().and_then(|position| filled.get(position));
        if !is_default(item.without_alias()) {
            let message = "DEFAULT stands for a whole value, and cannot be part of an expression.";
            let misplaced = item.nodes().find(|part| is_default(part));
            return misplaced.map_or(Ok(item.clone()), |word| {
                Err(Error::new("DEFAULT_PLACEMENT_INVALID", message).at(word.span()))
            });
        }
        let field =
            target.schema().iter().find(|field| name.is_some_and(|name| same_name(name, &field.name)));
        let value = match field {
            Some(field) => analyzer.default_value(target.default_of(field), &field.data_type)?,
            // The next rule says what is wrong with the columns.
            None => Expr::null(DataType::Null),
        };
        Ok(if rows.is_select_list() { value.alias(name.cloned().unwrap_or_default()) } else { value })
    })
}

impl Analyzer {
    /// The expression for a default that the catalog holds as SQL. No default is NULL.
    pub(crate) fn default_value(&self, sql: Option<&String>, data_type: &DataType) -> Result<Expr> {
        let Some(sql) = sql else { return Ok(Expr::null(data_type.clone())) };
        let query = self.environment.parse_view(&format!("SELECT ({sql})"), &self.conf)?;
        let query = self.analyze(&query, &mut Default::default())?;
        Ok(query.expressions()[0].without_alias().cast_if_needed(data_type, self.dialect))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_word_must_stand_alone_and_a_column_comes_first() {
        assert_eq!(
            operators("INSERT INTO orders SELECT 1L AS n, DEFAULT")[2],
            "Project [1 AS n, tea AS item]"
        );
        assert_eq!(
            operators("INSERT INTO orders (id) SELECT default FROM range(1) AS t(default)")[2],
            "Project [default]"
        );
        assert_eq!(refusal("INSERT INTO orders VALUES (DEFAULT + 1, 'a')"), "DEFAULT_PLACEMENT_INVALID");
    }
}
