//! Which operators Spark can compile into a stage.

use catalyst_expressions::Attribute;
use catalyst_logical::JoinType;
use catalyst_tree::{Pattern, TreeNode, with_stack};
use catalyst_types::DataType;

use crate::SparkPlanKind::*;
use crate::{AggregateStrategy, JoinStrategy, SparkPlan};

/// Generated code keeps each value of a row in its own variable, so it takes only rows up to this wide.
const MOST_FIELDS: usize = 100;

/// Each input of a compiled union adds a method to the stage's class.
const MOST_UNION_INPUTS: usize = 64;

impl SparkPlan {
    /// Whether this operator can be part of a stage.
    pub(crate) fn supports_codegen(&self) -> bool {
        let has_code = match self.kind() {
            OneRowRelation | LocalTableScan { .. } | Range { .. } | ColumnarToRow(_) => true,
            Project { .. } | Filter { .. } | Generate { .. } | Expand { .. } | Sort { .. } => true,
            LocalLimit { .. } | GlobalLimit { .. } | Sample { .. } => true,
            Aggregate(crate::Aggregate { steps, .. }) => {
                AggregateStrategy::for_steps(steps) == AggregateStrategy::Hash
                    && steps.iter().all(|step| step.call.function.fallback.is_none())
            }
            Join(crate::Join {
                strategy: JoinStrategy::BroadcastNestedLoop(_),
                join_type: JoinType::Existence(_),
                ..
            }) => false,
            Join(join) => join.is_shuffled() || join.streamed().is_some(),
            Union(inputs) => self.is_fusible_union(inputs),
            _ => false,
        };
        has_code
            && !self.expressions().iter().any(|expr| expr.contains(Pattern::CodegenFallback))
            && !self.children().into_iter().chain([self]).any(|plan| has_too_many_fields(plan.output()))
    }

    /// Whether the output is batches of columns, rather than rows.
    pub(crate) fn is_columnar(&self) -> bool {
        match self.kind() {
            FileScan(scan) => scan.batched,
            Union(inputs) => with_stack(|| inputs.iter().all(SparkPlan::is_columnar)),
            _ => false,
        }
    }

    /// A compiled union runs one input in each task, chosen by the task's number. So it cannot merge inputs
    /// that are partitioned alike, and nothing below it may depend on that number or read two inputs in one
    /// task.
    fn is_fusible_union(&self, inputs: &[SparkPlan]) -> bool {
        let has_own_types = |input: &SparkPlan| {
            input.output().iter().zip(self.output()).all(|(given, own)| given.data_type == own.data_type)
        };
        let is_obstacle = |plan: &SparkPlan| {
            matches!(plan.kind(), Join(join) if join.is_shuffled())
                || !plan.expressions().iter().all(|expr| expr.is_deterministic())
        };
        inputs.len() <= MOST_UNION_INPUTS
            && !inputs.iter().any(|input| input.contains(Pattern::Union))
            && !self.is_columnar()
            && self.output_partitioning().layouts.is_empty()
            && inputs.iter().all(has_own_types)
            && !self.nodes().any(is_obstacle)
    }
}

/// Whether rows of these columns are too wide for generated code.
pub(crate) fn has_too_many_fields(columns: &[Attribute]) -> bool {
    columns.iter().map(|column| field_count(&column.data_type)).sum::<usize>() > MOST_FIELDS
}

fn field_count(data_type: &DataType) -> usize {
    match data_type {
        DataType::Array(array) => field_count(&array.element),
        DataType::Map(map) => field_count(&map.key) + field_count(&map.value),
        DataType::Struct(fields) => fields.iter().map(|field| field_count(&field.data_type)).sum(),
        _ => 1,
    }
}
