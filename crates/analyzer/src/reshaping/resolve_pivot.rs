//! Restates `PIVOT` as aggregates, grouped by every column that the clause does not mention.
//!
//! Numbers are aggregated once for each value of the pivot column, and a second aggregate spreads the results
//! over an array. For other types, each result column is an aggregate that sees NULL in the rows of other values.
//!
//! ```sql
//! SELECT * FROM (SELECT id % 2 AS parity, id FROM range(5)) PIVOT (sum(id) FOR parity IN (0, 1))
//! ```

use catalyst_expressions::{AggregateCall, Cast, CastMode, ComparisonOp, Expr, ExprKind, lit};
use catalyst_functions::{GET_ARRAY_ITEM, pivot_first};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, TreeNode};
use catalyst_types::text::{Style, quote, value_text};
use catalyst_types::{DataType, Dialect, Error, Result, bail};

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolvePivot;

impl Rule<Analyzer> for ResolvePivot {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Pivot, |pivot| {
            let PlanKind::Pivot { column, values, aggregates, child } = pivot.kind() else { return Ok(None) };
            if !pivot.expressions_are_resolved() {
                return Ok(None);
            }
            if !column.data_type().is_orderable() {
                bail!(
                    "INCOMPARABLE_PIVOT_COLUMN",
                    "\"{}\" holds maps, which cannot be compared.",
                    column.column_name()
                );
            }
            if let Some(plain) = aggregates.iter().find(|item| !item.contains(Pattern::AggregateCall)) {
                bail!(
                    "AGGREGATE_EXPRESSION_REQUIRED_FOR_PIVOT",
                    "PIVOT needs an aggregate, which \"{}\" is not.",
                    plain.column_name()
                );
            }
            let mentioned = pivot.references();
            let keys = Expr::columns(child.output().iter().filter(|column| !mentioned.contains(column)));
            let dialect = analyzer.dialect;
            let constants =
                values.iter().map(|value| constant(value, column, dialect)).collect::<Result<Vec<_>>>()?;
            let is_simple =
                |item: &Expr| item.data_type().is_numeric() || *item.data_type() == DataType::Boolean;
            let spread = if aggregates.iter().all(is_simple) { through_arrays } else { through_conditions };
            let (input, cells) =
                spread(&Parts { column, constants: &constants, aggregates, keys: &keys, child }, dialect);

            let names = values.iter().flat_map(|value| {
                aggregates.iter().map(move |item| name(value, item, aggregates.len(), dialect))
            });
            let list = cells
                .iter()
                .zip(names)
                .map(|(cell, name)| Ok(cell.alias(name?)))
                .collect::<Result<Vec<_>>>()?;
            Ok(Some(input.with_select_list([keys, list].concat())))
        })
    }
}

struct Parts<'a> {
    column: &'a Expr,
    /// The values to pivot on, in the column's type.
    constants: &'a [Expr],
    aggregates: &'a [Expr],
    keys: &'a [Expr],
    child: &'a Plan,
}

/// The operator that gives the result, and its cells for each value and each aggregate.
fn through_arrays(parts: &Parts, dialect: Dialect) -> (Plan, Vec<Expr>) {
    let column = if parts.column.as_attribute().is_some() {
        parts.column.clone()
    } else {
        parts.column.alias("__pivot_col")
    };
    let grouping = [parts.keys, &[column.without_alias().clone()]].concat();
    let named: Vec<Expr> =
        parts.aggregates.iter().map(|item| item.without_alias().alias(qualified_text(item))).collect();
    let per_value = parts.child.aggregate(grouping, [parts.keys, &[column], &named].concat());

    let column = Expr::from(&per_value.output()[parts.keys.len()]);
    let results = &per_value.output()[parts.keys.len() + 1..];
    let arrays = results.iter().map(|result| {
        pivot_first(column.clone(), result.into(), parts.constants.to_vec(), dialect).alias(format!(
            "__pivot_{} AS {}",
            result.name,
            quote(&result.name)
        ))
    });
    let per_group =
        per_value.aggregate(parts.keys.to_vec(), parts.keys.iter().cloned().chain(arrays).collect());
    let arrays = &per_group.output()[parts.keys.len()..];
    let cells = (0..parts.constants.len() as i32).flat_map(|index| {
        arrays.iter().map(move |array| GET_ARRAY_ITEM.call(vec![array.into(), lit(index)], dialect))
    });
    (per_group.project(Vec::new()), cells.collect())
}

fn through_conditions(parts: &Parts, dialect: Dialect) -> (Plan, Vec<Expr>) {
    let cell = |constant: &Expr, item: &Expr| {
        let has_value = parts
            .column
            .compare(ComparisonOp::NullSafeEqual, &constant.cast(constant.data_type().clone(), dialect));
        item.without_alias().transform_up(Pattern::AggregateCall, |expr| {
            let ExprKind::Aggregate(call) = expr.kind() else { return None };
            let mut args = call.args.clone();
            // A constant after the first argument is an option, such as a percentage.
            for (_, arg) in
                args.iter_mut().enumerate().filter(|(index, arg)| *index == 0 || !arg.is_foldable())
            {
                *arg = has_value
                    .then_else(arg, &Expr::null(DataType::Null).cast(arg.data_type().clone(), dialect));
            }
            // The NULLs stand for other rows, so even the functions that could keep them must skip them.
            if let Some(treat) = call.function.null_treatment {
                treat(&mut args, true);
            }
            Some(ExprKind::Aggregate(AggregateCall { args, ..call.clone() }).into())
        })
    };
    let cells = parts
        .constants
        .iter()
        .flat_map(|constant| parts.aggregates.iter().map(move |item| cell(constant, item)));
    (parts.child.aggregate(parts.keys.to_vec(), Vec::new()), cells.collect())
}

fn constant(value: &Expr, column: &Expr, dialect: Dialect) -> Result<Expr> {
    let (value, wanted) = (value.without_alias(), column.data_type().as_nullable());
    let refuse = |condition, problem| {
        Err(Error::new(condition, format!("The pivot value \"{}\" {problem}.", value.column_name()))
            .at(value.span()))
    };
    if !value.is_foldable() {
        return refuse("NON_LITERAL_PIVOT_VALUES", "is not a constant");
    }
    if !Cast::is_allowed(value.data_type(), &wanted, CastMode::Legacy) {
        return refuse("PIVOT_VALUE_DATA_TYPE_MISMATCH", "cannot be cast to the pivot column's type");
    }
    Ok(Expr::literal(value.cast(wanted.clone(), dialect).eval(&[])?, wanted, dialect.zone))
}

/// The value's alias or text, followed by the aggregate's if there are several.
fn name(value: &Expr, aggregate: &Expr, aggregates: usize, dialect: Dialect) -> Result<String> {
    let value = match value.to_attribute() {
        Some(alias) => alias.name.to_string(),
        None => Some(value.eval(&[])?).filter(|value| !value.is_null()).map_or("null".into(), |constant| {
            value_text(&constant, value.data_type(), Style::Cast, dialect.zone)
        }),
    };
    let suffix =
        || aggregate.to_attribute().map_or_else(|| aggregate.column_name(), |alias| alias.name.to_string());
    Ok(if aggregates == 1 { value } else { format!("{value}_{}", suffix()) })
}

/// The column name of `expr`, with each of its columns qualified by its table.
pub(crate) fn qualified_text(expr: &Expr) -> String {
    expr.replace_attributes(|column| {
        Some(column.with_name(catalyst_tree::join(column.qualifier.iter().chain([&column.name]), ".")).into())
    })
    .column_name()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn there_is_a_column_for_each_value_and_aggregate() {
        assert_eq!(
            columns("FROM orders PIVOT (sum(id) FOR item IN ('tea', 'jam' AS j))"),
            "tea: bigint, j: bigint"
        );
        assert_eq!(
            columns("FROM orders PIVOT (max(item), count(*) AS n FOR id IN (7))"),
            "7_max(item): string, 7_n: bigint"
        );
        assert_eq!(refusal("FROM orders PIVOT (sum(id) FOR item IN (item))"), "NON_LITERAL_PIVOT_VALUES");
    }
}
