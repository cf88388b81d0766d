//! `DECLARE`, `SET VAR` and `DROP TEMPORARY VARIABLE`.

use std::collections::HashSet;

use catalyst_catalog::{Variable, Variables};
use catalyst_expressions::{Attribute, Cast, CastMode, Expr, ExprKind, Name, lit};
use catalyst_logical::Plan;
use catalyst_logical::command::VariableCommand;
use catalyst_tree::{Pattern, TreeNode, join};
use catalyst_types::{DataType, Result, Row, Value, bail};

use super::CommandContext;

pub(super) fn run(command: &VariableCommand, cx: &CommandContext) -> Result<()> {
    let variables = cx.catalog().variables();
    match command {
        VariableCommand::Declare { names, data_type, default, replace } => {
            check_distinct(names, "DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE")?;
            let query = select([default], cx)?;
            if query.contains(Pattern::Subquery) {
                bail!(
                    "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION",
                    "A variable's default cannot have a subquery."
                );
            }
            let data_type = data_type.as_ref().unwrap_or(&query.output()[0].data_type).as_nullable();
            let value = one_row(&query, [&data_type], cx)?.remove(0);
            let variable = Variable { data_type, value, default: default.clone() };
            names.iter().try_for_each(|name| variables.put(name, variable.clone(), *replace))
        }
        VariableCommand::Set { names, values } => {
            let defaults =
                names.iter().map(|name| Ok(variables.get(name)?.default)).collect::<Result<Vec<_>>>()?;
            let values = values
                .iter()
                .zip(&defaults)
                .map(|(given, default)| if given.is_some() { given } else { default });
            assign(names, &select(values, cx)?, cx)
        }
        VariableCommand::SetToRow { names, query } => assign(names, &(cx.analyze_query)(query)?, cx),
        VariableCommand::Drop { name, if_exists } => variables.remove(name, *if_exists),
    }
}

/// The query of one row with these values, which are SQL or else NULL.
fn select<'a>(values: impl IntoIterator<Item = &'a Option<String>>, cx: &CommandContext) -> Result<Plan> {
    // A name in one value must not mean the item before it.
    let items = values.into_iter().map(|sql| format!("({}) AS ``", sql.as_deref().unwrap_or("NULL")));
    (cx.analyze_query)(&format!("SELECT {}", join(items, ", ")))
}

/// Every value is computed before any variable changes.
fn assign(names: &[Vec<Name>], query: &Plan, cx: &CommandContext) -> Result<()> {
    let variables = cx.catalog().variables();
    let targets = names.iter().map(|name| variables.get(name)).collect::<Result<Vec<_>>>()?;
    check_distinct(names, "DUPLICATE_ASSIGNMENTS")?;
    if targets.len() != query.output().len() {
        bail!(
            "ASSIGNMENT_ARITY_MISMATCH",
            "There are {} variables for {} values.",
            targets.len(),
            query.output().len()
        );
    }
    let row = one_row(query, targets.iter().map(|target| &target.data_type), cx)?;
    let mut assignments = names.iter().zip(targets).zip(row);
    assignments
        .try_for_each(|((name, target), value)| variables.put(name, Variable { value, ..target }, true))
}

fn check_distinct(names: &[Vec<Name>], condition: &'static str) -> Result<()> {
    let mut seen = HashSet::new();
    names.iter().try_for_each(|name| match seen.replace(Variables::key(name)?) {
        Some(key) => {
            Err(catalyst_types::Error::new(condition, format!("The variable `{key}` is named twice.")))
        }
        None => Ok(()),
    })
}

/// The row of `query`, cast to `types`. No row is a row of NULLs.
fn one_row<'a>(
    query: &Plan,
    types: impl IntoIterator<Item = &'a DataType>,
    cx: &CommandContext,
) -> Result<Row> {
    let cast = |(column, to): (&Attribute, &DataType)| {
        let cast = ExprKind::Cast(Cast {
            mode: CastMode::Ansi,
            ..Cast::implicit(column.into(), to.clone(), cx.conf.dialect())
        });
        cast.check_types().transpose().map(|_| Expr::from(cast).alias("value"))
    };
    let list = query.output().iter().zip(types).map(cast).collect::<Result<Vec<_>>>()?;
    let mut rows = cx.collect(&query.project(list).limit(lit(2)))?;
    if rows.len() > 1 {
        bail!("ROW_SUBQUERY_TOO_MANY_ROWS", "The query gave more than one row for the variables.");
    }
    Ok(rows.pop().unwrap_or_else(|| vec![Value::Null; query.output().len()]))
}
