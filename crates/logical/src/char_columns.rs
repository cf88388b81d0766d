//! Finds the columns of a plan that were declared as `CHAR(n)` or `VARCHAR(n)`.
//!
//! Only a table's schema records that, and the copies of its columns inherit it.

use catalyst_expressions::{Attribute, ExprId};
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
            plan.follow_copies(&mut found.0);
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
