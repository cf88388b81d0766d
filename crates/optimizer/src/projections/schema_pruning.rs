//! Narrows the struct columns of a Parquet scan to the fields that the query reads.
//!
//! ```sql
//! CREATE TABLE people USING parquet AS SELECT struct('Oslo' AS city, 150 AS code) AS address;
//! SELECT address.city FROM people  -- the scan gives STRUCT<city: STRING>, without the other fields
//! ```

use std::sync::Arc;

use catalyst_logical::FileSource;
use catalyst_types::Field;

use crate::prelude::*;

pub(crate) struct SchemaPruning;

impl Rule<Optimizer> for SchemaPruning {
    fn apply(&self, plan: &Plan, _: &Optimizer) -> Result<Plan> {
        Ok(plan.transform_down(Pattern::GetStructField, prune))
    }
}

fn prune(project: &Plan) -> Option<Plan> {
    let PlanKind::Project { child, .. } = project.kind() else { return None };
    let filter = matches!(child.kind(), PlanKind::Filter { .. }).then_some(child);
    let PlanKind::Relation { source, output } = filter.map_or(child, |filter| filter.children()[0]).kind()
    else {
        return None;
    };
    let readers = || [project].into_iter().chain(filter);
    // A subquery's plan would keep the old types of the columns that it reads.
    if source.provider != "parquet" || readers().flat_map(Plan::subqueries).any(|inner| inner.is_correlated())
    {
        return None;
    }
    let paths = paths_read(readers().flat_map(Plan::expressions).collect(), output);
    let paths: Vec<&[usize]> = paths.iter().map(Vec::as_slice).collect();
    let narrow =
        |(position, field): (usize, &Field)| narrowed(field, position, &paths).unwrap_or(field.clone());
    let schema: catalyst_types::Schema = source.schema.iter().enumerate().map(narrow).collect();
    if schema == source.schema {
        return None;
    }
    let retyped = |(column, field): (&Attribute, &Field)| Attribute {
        data_type: field.data_type.clone(),
        ..column.clone()
    };
    let output: Vec<Attribute> = output.iter().zip(schema.iter()).map(retyped).collect();
    let scan = PlanKind::Relation {
        source: Arc::new(FileSource { schema, ..(**source).clone() }),
        output: output.clone(),
    };
    let over =
        |input: Plan, reader: &Plan| reader.map_expressions(|expr| restated(expr, &output)).with_child(input);
    Some(readers().rev().fold(scan.into(), over))
}

/// The position of a column, and then of each field on the way, for each part of `columns` that is read whole.
fn paths_read(mut exprs: Vec<&Expr>, columns: &[Attribute]) -> Vec<Vec<usize>> {
    let (mut read, mut tested) = (Vec::new(), Vec::new());
    while let Some(expr) = exprs.pop() {
        match (expr.kind(), path(expr, columns)) {
            (_, Some(path)) => read.push(path),
            (ExprKind::IsNull(part) | ExprKind::IsNotNull(part), _)
                if let Some(path) = path(part, columns) =>
            {
                tested.push(path)
            }
            _ => exprs.extend(expr.children()),
        }
    }
    // Any one field shows whether its struct is NULL.
    tested.retain(|whole| !read.iter().any(|part| part.starts_with(whole)));
    [read, tested].concat()
}

fn path(expr: &Expr, columns: &[Attribute]) -> Option<Vec<usize>> {
    match expr.kind() {
        ExprKind::GetStructField { child, ordinal, .. } => {
            Some([path(child, columns)?, vec![*ordinal]].concat())
        }
        ExprKind::Attribute(read) => Some(vec![columns.iter().position(|column| column.id == read.id)?]),
        _ => None,
    }
}

/// What `paths` read of the `field` at `position`, if anything.
fn narrowed(field: &Field, position: usize, paths: &[&[usize]]) -> Option<Field> {
    let inside: Vec<&[usize]> = paths.iter().filter_map(|path| path.strip_prefix(&[position])).collect();
    match &field.data_type {
        _ if inside.is_empty() => None,
        DataType::Struct(fields) if !inside.iter().any(|path| path.is_empty()) => {
            let kept =
                fields.iter().enumerate().filter_map(|(position, field)| narrowed(field, position, &inside));
            Some(Field { data_type: DataType::Struct(kept.collect()), ..field.clone() })
        }
        _ => Some(field.clone()),
    }
}

/// `expr` over the narrowed `columns`, in which the fields have other positions.
fn restated(expr: &Expr, columns: &[Attribute]) -> Expr {
    match expr.kind() {
        ExprKind::Attribute(old) if let Some(new) = columns.iter().find(|column| column.id == old.id) => {
            Attribute { data_type: new.data_type.clone(), ..old.clone() }.into()
        }
        ExprKind::GetStructField { child: old, ordinal, .. } if path(old, columns).is_some() => {
            let child = restated(old, columns);
            let (DataType::Struct(before), DataType::Struct(after)) = (old.data_type(), child.data_type())
            else {
                return expr.clone();
            };
            let name = &before[*ordinal].name;
            let ordinal = after.iter().position(|field| field.name == *name).unwrap_or(*ordinal);
            ExprKind::GetStructField { child, ordinal, name: name.clone() }.into()
        }
        _ => expr.map_children(|child| restated(child, columns)),
    }
}
