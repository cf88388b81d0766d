//! The columns that each operator gives.

use catalyst_expressions::{Attribute, AttributeSet, Expr};
use catalyst_tree::{TreeNode, with_stack};
use catalyst_types::{DataType, Schema};

use crate::PlanKind::*;

use crate::{Generate, Plan};

impl Plan {
    /// The columns, in order. They mean nothing until the plan [is resolved](Self::is_resolved).
    pub fn output(&self) -> &[Attribute] {
        self.0.cache().output.get_or_init(|| with_stack(|| self.compute_output()))
    }

    /// The same columns as a set.
    pub fn output_set(&self) -> &AttributeSet {
        self.0.cache().output_set.get_or_init(|| self.output().iter().collect())
    }

    /// The names and types of the columns.
    pub fn schema(&self) -> Schema {
        self.output().iter().map(Attribute::field).collect()
    }

    /// The columns of all the children, which are what this operator's expressions may read.
    pub fn input(&self) -> impl Iterator<Item = &Attribute> {
        self.children().into_iter().flat_map(Plan::output)
    }

    /// The columns that this operator reads but that no child gives. A correct plan has none.
    pub fn missing_input(&self) -> Vec<&Attribute> {
        // A join that is hidden in this operator brings columns of its own.
        let own: AttributeSet = match self.kind() {
            DomainJoin { domain, .. } => domain.iter().collect(),
            _ => self.subqueries().flat_map(|subquery| subquery.plan.columns()).collect(),
        };
        let is_given = |column: &Attribute| {
            own.contains(column) || self.children().iter().any(|child| child.output_set().contains(column))
        };
        self.expressions().into_iter().flat_map(Expr::attributes).filter(|column| !is_given(column)).collect()
    }

    fn compute_output(&self) -> Vec<Attribute> {
        match self.kind() {
            LocalRelation { output, .. }
            | Relation { output, .. }
            | HiveTableRelation { output, .. }
            | Expand { output, .. }
            | UnionLoopRef { output, .. } => output.clone(),
            CteRelationRef { output, .. } => output.clone().unwrap_or_default(),
            Window { list, child, .. } => {
                child.output().iter().cloned().chain(list.iter().filter_map(Expr::to_attribute)).collect()
            }
            LateralJoin { left, right, join_type, .. } => {
                join_type.output(left.output(), right.as_subquery().map_or(&[], |right| right.plan.columns()))
            }
            DomainJoin { domain, join_type, child, .. } => join_type.output(domain, child.output()),
            UnionLoop { anchor, step, output_ids, .. } => {
                let merged = union_output([anchor.output(), step.output()].into_iter());
                merged
                    .into_iter()
                    .zip(output_ids)
                    .map(|(column, id)| Attribute { id: *id, ..column })
                    .collect()
            }
            Range(range) => vec![range.output.clone()],
            Project { list, .. } if self.0.cache().origin.renames_repeats => {
                let column = |item: &Expr| {
                    Some(Attribute { is_repeat: item.as_attribute().is_none(), ..item.to_attribute()? })
                };
                list.iter().filter_map(column).collect()
            }
            Project { list, .. } | Aggregate { list, .. } => {
                list.iter().filter_map(Expr::to_attribute).collect()
            }
            Generate(generate) => generate.required().chain(&generate.generated).cloned().collect(),
            Join { left, right, join_type, .. } => join_type.output(left.output(), right.output()),
            Union(children) => union_output(children.iter().map(Plan::output)),
            Except { left, .. } => left.output().to_vec(),
            Intersect { left, right, .. } => {
                let pairs = left.output().iter().zip(right.output());
                pairs.map(|(left, right)| left.with_nullable(left.nullable && right.nullable)).collect()
            }
            SubqueryAlias { name, child } => {
                let qualifier: std::sync::Arc<[_]> = name.as_slice().into();
                child
                    .output()
                    .iter()
                    .map(|column| Attribute { qualifier: qualifier.clone(), ..column.clone() })
                    .collect()
            }
            Command(command) => Attribute::from_fields(&command.fields()),
            _ => self.children().last().map_or(Vec::new(), |child| child.output().to_vec()),
        }
    }

    /// Whether both have the very same columns, in the same order.
    pub fn has_output_of(&self, other: &Plan) -> bool {
        self.output().iter().map(|column| column.id).eq(other.output().iter().map(|column| column.id))
    }

    /// Whether the output lists some column twice, as `SELECT a, a` does.
    pub fn repeats_a_column(&self) -> bool {
        self.output_set().len() < self.output().len()
    }

    /// Whether both plans have the same number of columns, and `same` holds for each pair of types.
    pub fn has_columns_like(&self, other: &Plan, same: impl Fn(&DataType, &DataType) -> bool) -> bool {
        self.output().len() == other.output().len()
            && self.output().iter().zip(other.output()).all(|(a, b)| same(&a.data_type, &b.data_type))
    }
}

/// The columns of a union of `inputs`: those of the first, each nullable wherever any input's is.
pub fn union_output<'a>(mut inputs: impl Iterator<Item = &'a [Attribute]>) -> Vec<Attribute> {
    let mut output = inputs.next().unwrap_or_default().to_vec();
    for input in inputs {
        for (merged, column) in output.iter_mut().zip(input) {
            merged.nullable |= column.nullable;
            merged.data_type = merged.data_type.merge_nullability(&column.data_type);
        }
    }
    output
}

impl Generate {
    /// The child's columns that are passed on.
    pub fn required(&self) -> impl Iterator<Item = &Attribute> {
        let columns = self.child.output().iter().enumerate();
        columns
            .filter(|(position, _)| self.unrequired.binary_search(position).is_err())
            .map(|(_, column)| column)
    }
}
