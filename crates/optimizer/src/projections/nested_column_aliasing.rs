//! The part of `ColumnPruning` for the fields of a struct.
//!
//! If only some fields of a struct are read above a join, a sort, a generator or the like, or by an aggregate, they are taken
//! out below it. The operator then carries those columns rather than the whole struct.
//!
//! ```sql
//! SELECT v.p FROM VALUES (1, named_struct('p', 1, 'q', 2)) AS n(id, v) JOIN t ON id = a
//! ```

use catalyst_expressions::ExprId;
use catalyst_logical::Generate;
use hashbrown::HashMap;

use crate::columns::named;
use crate::prelude::*;

/// `reader`, a projection or an aggregate, with the fields that it reads taken out further down.
pub(super) fn extract_fields_early(reader: &Plan) -> Option<Plan> {
    if !reader.contains(Pattern::GetStructField) {
        return None;
    }
    let operators = down_to_carrier(reader)?;
    let (carrier, above) = operators.split_last()?;
    let input: AttributeSet = carrier.input().collect();
    let fields = partial_reads(operators.iter().flat_map(|operator| operator.expressions()).collect());
    let fields: ExprSet = fields.into_iter().filter(|field| field.reads_only(&input)).collect();
    if fields.is_empty() {
        return None;
    }
    let (mut columns, mut replacing) = (Vec::new(), HashMap::<ExprId, Vec<Expr>>::new());
    for field in fields.iter() {
        let ExprKind::GetStructField { name, .. } = field.kind() else { continue };
        let (definition, column) = named(&format!("_extract_{name}"), field.clone());
        replacing.entry(root(field)?.id).or_default().push(definition);
        columns.push(column);
    }
    let use_columns = |operator: &Plan| {
        let column = |part: &Expr| Some(columns[fields.position(part)?].clone());
        operator.map_expressions(|expr| expr.transform_down(Pattern::GetStructField, column))
    };
    let carrier = passing_everything(&use_columns(carrier)).map_children(|input| {
        let items =
            |column: &Attribute| replacing.get(&column.id).cloned().unwrap_or_else(|| vec![column.into()]);
        input.project(input.output().iter().flat_map(items).collect())
    });
    Some(above.iter().rev().fold(carrier, |below, operator| use_columns(operator).with_child(below)))
}

/// A generator lists the columns that it drops by position, so it forgets them before its input changes.
fn passing_everything(carrier: &Plan) -> Plan {
    let PlanKind::Generate(generate) = carrier.kind() else { return carrier.clone() };
    carrier.replaced_by(PlanKind::Generate(Generate { unrequired: Vec::new(), ..generate.clone() }))
}

/// The operators from `reader` down to one that would otherwise carry whole structs.
fn down_to_carrier(reader: &Plan) -> Option<Vec<&Plan>> {
    let PlanKind::Project { child, .. } = reader.kind() else { return Some(vec![reader]) };
    let operators = match child.kind() {
        PlanKind::Filter { child: below, .. } => vec![reader, child, below],
        _ => vec![reader, child],
    };
    let carries = matches!(
        operators.last()?.kind(),
        PlanKind::Join { .. }
            | PlanKind::Sort { .. }
            | PlanKind::Generate(_)
            | PlanKind::Sample { .. }
            | PlanKind::Window { .. }
            | PlanKind::Repartition { .. }
            | PlanKind::RepartitionByExpression { .. }
            | PlanKind::GlobalLimit { .. }
            | PlanKind::LocalLimit { .. }
    );
    carries.then_some(operators)
}

/// The fields that `exprs` read of the structs that they do not need all of.
fn partial_reads(mut exprs: Vec<&Expr>) -> ExprSet {
    exprs.reverse();
    let mut read = ExprSet::default();
    while let Some(expr) = exprs.pop() {
        match root(expr) {
            Some(_) => read.extend([expr.clone()]),
            None => exprs.extend(expr.children().into_iter().rev()),
        }
    }
    // Where `v.p` is read, `v.p.q` comes with it.
    let outermost = || read.iter().filter(|part| !part.nodes().skip(1).any(|whole| read.contains(whole)));
    let mut leaves_read: HashMap<Option<ExprId>, usize> = HashMap::new();
    for part in outermost() {
        *leaves_read.entry(root(part).map(|column| column.id)).or_default() += leaves(part.data_type());
    }
    let is_partial = |column: &Attribute| leaves_read[&Some(column.id)] < leaves(&column.data_type);
    outermost().filter(|part| root(part).is_some_and(is_partial)).cloned().collect()
}

/// The column that `expr` is, or is a field of at any depth.
fn root(expr: &Expr) -> Option<&Attribute> {
    match expr.kind() {
        ExprKind::GetStructField { child, .. } => root(child),
        _ => expr.as_attribute(),
    }
}

fn leaves(data_type: &DataType) -> usize {
    match data_type {
        DataType::Struct(fields) => fields.iter().map(|field| leaves(&field.data_type)).sum(),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use crate::projections::ColumnPruning;
    use crate::testing::{after, after_alone};

    const JOINED: &str = "VALUES (1, named_struct('p', 1, 'q', 2)) AS n(id, v) CROSS JOIN VALUES (1) AS m(k)";

    #[test]
    fn one_field_is_taken_out_below_a_join() {
        after(ColumnPruning, &format!("SELECT id, k, v.p FROM {JOINED}"))
            .has("Project [id, v.p AS _extract_p]");
    }

    #[test]
    fn a_struct_that_is_read_in_full_stays_whole() {
        after_alone(ColumnPruning, &format!("SELECT id, k, v.p, v.q FROM {JOINED}")).is_unchanged();
    }
}
