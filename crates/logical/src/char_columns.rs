//! Finds the columns of a plan that were declared as `CHAR(n)` or `VARCHAR(n)`.
//!
//! Only a table's schema records that. A column keeps its declaration for as long as it is merely passed on or
//! renamed, so `c AS d` is a `CHAR` too, and `upper(c)` is not.

use catalyst_expressions::{Attribute, Expr, ExprId, ExprKind};
use catalyst_types::{Field, Lengths, Schema};
use hashbrown::HashMap;

use crate::{Plan, PlanKind};

/// The lengths that the columns of a plan and of its subqueries were declared with.
#[derive(Default)]
pub struct CharColumns(HashMap<ExprId, Lengths>);

impl CharColumns {
    /// Those of an analyzed plan.
    pub fn of(plan: &Plan) -> CharColumns {
        let mut found = CharColumns::default();
        for node in plan.nodes_with_subqueries() {
            found.declare(node.output_of_table());
        }
        if !found.is_empty() {
            found.follow_copies(plan);
        }
        found
    }

    /// Whether every string column is a plain one.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lengths of a column.
    pub fn get(&self, column: &Attribute) -> Option<&Lengths> {
        self.0.get(&column.id)
    }

    fn declare<'a>(&mut self, columns: impl Iterator<Item = (&'a Attribute, &'a Field)>) {
        self.0.extend(columns.filter_map(|(column, field)| Some((column.id, field.lengths.clone()?))));
    }

    fn follow_copies(&mut self, plan: &Plan) {
        let mut definitions = HashMap::new();
        let mut copies: HashMap<ExprId, Vec<ExprId>> = HashMap::new();
        let mut copy = |from: &Attribute, to: ExprId| copies.entry(from.id).or_default().push(to);
        for node in plan.nodes_with_subqueries() {
            match node.kind() {
                PlanKind::WithCte { definitions: listed, .. } => {
                    definitions.extend(listed.iter().filter_map(|definition| match definition.kind() {
                        PlanKind::CteRelationDef { id, child, .. } => Some((*id, child.output())),
                        _ => None,
                    }));
                }
                PlanKind::CteRelationRef { id, .. } => {
                    let defined = definitions.get(id).copied().unwrap_or_default();
                    defined.iter().zip(node.output()).for_each(|(from, to)| copy(from, to.id));
                }
                PlanKind::Project { child, .. } if is_padded(child) => {
                    child.output().iter().zip(node.output()).for_each(|(from, to)| copy(from, to.id));
                }
                _ => node
                    .select_list()
                    .into_iter()
                    .flatten()
                    .filter_map(renamed)
                    .for_each(|(from, to)| copy(from, to)),
            }
        }
        let mut pending: Vec<ExprId> = self.0.keys().copied().collect();
        while let Some(from) = pending.pop() {
            for to in copies.remove(&from).unwrap_or_default() {
                self.0.insert(to, self.0[&from].clone());
                pending.push(to);
            }
        }
    }
}

/// Whether `plan` reads `CHAR` columns. The projection right above it then pads them, and does nothing else.
fn is_padded(plan: &Plan) -> bool {
    plan.output_of_table().any(|(_, field)| field.lengths.as_ref().and_then(Lengths::fixed).is_some())
}

/// The column that `item` only renames, and its new id. A view casts each of its columns to its own type.
fn renamed(item: &Expr) -> Option<(&Attribute, ExprId)> {
    let ExprKind::Alias { child, id, .. } = item.kind() else { return None };
    let source = match child.kind() {
        ExprKind::Cast(cast) if !cast.written && cast.child.data_type().same_type(&cast.to) => &cast.child,
        _ => child,
    };
    Some((source.as_attribute()?, *id))
}

impl Plan {
    /// The [schema](Self::schema), with the lengths that its columns were declared with.
    pub fn declared_schema(&self) -> Schema {
        let columns = CharColumns::of(self);
        let field = |column| Field { lengths: columns.get(column).cloned(), ..column.field() };
        self.output().iter().map(field).collect()
    }

    /// If this reads a table or files, each column with its declaration.
    pub fn output_of_table(&self) -> impl Iterator<Item = (&Attribute, &Field)> {
        let (output, schema): (&[Attribute], &[Field]) = match self.kind() {
            PlanKind::Relation { output, source } => (output, &source.schema),
            PlanKind::HiveTableRelation { output, table, .. } => (output, &table.schema),
            _ => (&[], &[]),
        };
        output.iter().zip(schema)
    }
}
