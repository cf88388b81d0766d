//! Restates `UNPIVOT` as an `Expand`: one copy of each row for each listed column, with that column's name and
//! value.
//!
//! ```sql
//! SELECT * FROM VALUES (1, 2) AS t(a, b) UNPIVOT (value FOR name IN (a, b))
//! ```

use catalyst_expressions::widening::wider_without_strings;
use catalyst_expressions::{Attribute, Expr, Name, lit};
use catalyst_logical::{Plan, PlanKind};
use catalyst_tree::{Pattern, Rule, join};
use catalyst_types::{DataType, Result, bail};

use crate::Analyzer;
use crate::traverse::resolve_operators;

pub(crate) struct ResolveUnpivot;

impl Rule<Analyzer> for ResolveUnpivot {
    fn apply(&self, plan: &Plan, analyzer: &Analyzer) -> Result<Plan> {
        resolve_operators(plan, Pattern::Pivot, |unpivot| {
            let PlanKind::Unpivot { values, aliases, name_column, value_columns, child } = unpivot.kind()
            else {
                return Ok(None);
            };
            if !unpivot.expressions_are_resolved() {
                return Ok(None);
            }
            if values.iter().any(|sources| sources.len() != value_columns.len()) {
                bail!(
                    "UNPIVOT_VALUE_SIZE_MISMATCH",
                    "Each entry of IN must list {} columns.",
                    value_columns.len()
                );
            }
            if let Some(part) = values.iter().flatten().find(|source| source.as_attribute().is_none()) {
                bail!(
                    "UNPIVOT_REQUIRES_ATTRIBUTES",
                    "UNPIVOT takes whole columns, not \"{}\".",
                    part.column_name()
                );
            }
            let mut results = Vec::new();
            for (index, name) in value_columns.iter().enumerate() {
                let mut sources = values.iter().map(|sources| &sources[index]);
                let nullable = sources.clone().any(Expr::is_nullable);
                let widest = sources.try_fold(DataType::Null, |widest, source| {
                    wider_without_strings(&widest, source.data_type(), analyzer.dialect.ansi)
                });
                let Some(data_type) = widest else {
                    bail!(
                        "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                        "The columns that go into `{name}` share no type."
                    )
                };
                results.push(Attribute::new(name.clone(), data_type, nullable));
            }
            let mentioned = unpivot.references();
            let kept: Vec<Attribute> =
                child.output().iter().filter(|column| !mentioned.contains(column)).cloned().collect();
            let projection = |(sources, alias): (&Vec<Expr>, &Option<Name>)| {
                let label =
                    alias.clone().unwrap_or_else(|| join(sources.iter().map(Expr::column_name), "_").into());
                let fit = |(source, result): (&Expr, &Attribute)| {
                    if *source.data_type() == result.data_type {
                        source.clone()
                    } else {
                        source.cast(result.data_type.clone(), analyzer.dialect)
                    }
                };
                Expr::columns(&kept)
                    .into_iter()
                    .chain([lit(&*label)])
                    .chain(sources.iter().zip(&results).map(fit))
                    .collect()
            };
            let projections = values.iter().zip(aliases).map(projection).collect();
            let output =
                [&kept[..], &[Attribute::new(name_column.clone(), DataType::String, false)], &results]
                    .concat();
            Ok(Some(unpivot.replaced_by(PlanKind::Expand { projections, output, child: child.clone() })))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_listed_columns_become_rows() {
        let plan =
            operators("FROM VALUES (0, 1, 2L) AS t(k, a, b) UNPIVOT INCLUDE NULLS (v FOR n IN (a, b AS c))");
        assert_eq!(plan[0], "Expand [[k, a, cast(a as bigint)], [k, c, b]], [k, n, v]");
        assert_eq!(
            refusal("FROM orders UNPIVOT (v FOR n IN (id, item))"),
            "UNPIVOT_VALUE_DATA_TYPE_MISMATCH"
        );
    }
}
