//! The operator that groups rows. One `GROUP BY` is planned as several of these, with exchanges between them.

use catalyst_expressions::{AggregateCall, Attribute, Expr};
use catalyst_types::DataType;

use crate::SparkPlan;

/// Groups the rows of each partition. With no `grouping` it gives one row, even for an empty partition.
#[derive(Clone, PartialEq)]
pub struct Aggregate {
    /// How it finds the group of each row.
    pub strategy: AggregateStrategy,
    /// The keys, each an attribute or an alias.
    pub grouping: Vec<Expr>,
    /// One for each aggregate function that it works on.
    pub steps: Vec<AggregateStep>,
    /// The output, each item an attribute or an alias. It reads [`Aggregate::group_columns`].
    pub list: Vec<Expr>,
    /// If set, rows that agree on this many leading keys must be in the same partition, and with zero all
    /// rows must. If not, this is a first pass that a later aggregate completes, so a group may come out many
    /// times.
    pub clustered_keys: Option<usize>,
    /// Gives rows, or the buffers of an earlier pass.
    pub child: SparkPlan,
}

/// How Spark finds a row's group. All three give the same rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateStrategy {
    /// In a hash table whose states have a fixed width.
    Hash,
    /// In a hash table whose states can grow.
    ObjectHash,
    /// By reading input that is ordered by the keys. Its output is in that order too.
    Sort,
}

/// The part of one aggregate function that one operator computes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AggregateStep {
    /// Only a mode that [reads rows](AggregateMode::reads_rows) evaluates the arguments and the filter.
    /// `distinct` is only for show: the operators below have removed the duplicates.
    pub call: AggregateCall,
    /// Whether it reads rows or buffers, and gives a buffer or a result.
    pub mode: AggregateMode,
    /// The columns that the function's state travels in: one for each of its accumulator's buffer fields.
    pub buffer: Vec<Attribute>,
    /// The column of the function's final value.
    pub result: Attribute,
}

/// What an [`AggregateStep`] takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateMode {
    /// From rows to buffers.
    Partial,
    /// From buffers to buffers.
    PartialMerge,
    /// From buffers to the result.
    Final,
    /// From rows to the result.
    Complete,
}

impl AggregateMode {
    /// Whether the input is the function's arguments, rather than its buffer.
    pub fn reads_rows(self) -> bool {
        matches!(self, AggregateMode::Partial | AggregateMode::Complete)
    }

    /// Whether the output is the function's result, rather than its buffer.
    pub fn gives_result(self) -> bool {
        matches!(self, AggregateMode::Final | AggregateMode::Complete)
    }
}

impl AggregateStep {
    /// The columns that this step gives for each group.
    pub fn output(&self) -> &[Attribute] {
        if self.mode.gives_result() { std::slice::from_ref(&self.result) } else { &self.buffer }
    }
}

impl Aggregate {
    /// What is known of each group, before `list` is computed: its keys, then the output of each step.
    pub fn group_columns(&self) -> Vec<Attribute> {
        let keys = self.grouping.iter().filter_map(Expr::to_attribute);
        keys.chain(self.steps.iter().flat_map(AggregateStep::output).cloned()).collect()
    }
}

impl AggregateStrategy {
    /// The best strategy that can hold the states of `steps`, for input in no known order.
    pub(crate) fn for_steps(steps: &[AggregateStep]) -> AggregateStrategy {
        let can_grow = |column: &Attribute| {
            column.data_type.is_nested() || matches!(column.data_type, DataType::String | DataType::Binary)
        };
        let buffers = || steps.iter().flat_map(|step| &step.buffer);
        // A state that Spark keeps as an object, such as the list of `collect_list`, always has this name.
        if buffers().any(|column| &*column.name == "buf") {
            AggregateStrategy::ObjectHash
        } else if buffers().any(can_grow) {
            AggregateStrategy::Sort
        } else {
            AggregateStrategy::Hash
        }
    }
}
