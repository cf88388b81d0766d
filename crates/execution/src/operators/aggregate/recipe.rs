//! Everything about an aggregate that is settled before it sees a row.

use std::ops::Range;

use catalyst_expressions::{Evaluator, Expr};
use catalyst_functions::{AVG, COUNT, MAX, MIN, SUM};
use catalyst_planner::{Aggregate, AggregateStep};
use catalyst_types::Result;

use crate::compile::{Compiler, Projection};
use crate::packed::Layout;
use crate::schedule::Order;

/// What the values beside some keys are.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// What the functions read from an input row.
    Inputs,
    /// The functions' states for a group, which stand for any number of rows.
    States,
}

/// A compiled aggregate.
pub struct Recipe {
    pub(super) keys: Projection,
    pub(super) key_layout: Layout,
    pub(super) has_keys: bool,
    /// What all the functions read, side by side.
    pub(super) inputs: Projection,
    input_layout: Layout,
    state_layout: Layout,
    pub(super) functions: Vec<Function>,
    /// A condition on the functions' outputs that a group must pass.
    pub(super) having: Option<Evaluator>,
    pub order: Order,
}

/// One aggregate function, and which columns are its own.
pub(super) struct Function {
    pub step: AggregateStep,
    /// Its arguments among the inputs, or the buffers that an earlier aggregate made.
    pub inputs: Range<usize>,
    /// Its `FILTER` among the inputs.
    pub filter: Option<usize>,
    pub states: Range<usize>,
}

impl Recipe {
    /// Compiles all of `aggregate` but its final list. `having` reads only the outputs of its steps.
    pub fn new(aggregate: &Aggregate, having: Option<&Expr>, compiler: Compiler) -> Result<Recipe> {
        let mut inputs = Vec::new();
        let mut states = Vec::new();
        let mut functions = Vec::new();
        for step in &aggregate.steps {
            let filter = step.call.filter.as_ref().filter(|_| step.mode.reads_rows());
            let (first_input, first_state) = (inputs.len(), states.len());
            if step.mode.reads_rows() {
                inputs.extend(step.call.args.iter().map(|arg| only_where(filter, arg)));
            } else {
                inputs.extend(Expr::columns(&step.buffer));
            }
            states.extend(step.call.accumulator()?.buffer_fields());
            functions.push(Function {
                step: step.clone(),
                inputs: first_input..inputs.len(),
                filter: filter.map(|_| inputs.len()),
                states: first_state..states.len(),
            });
            inputs.extend(filter.cloned());
        }
        let (columns, keys) = (aggregate.child.output(), &aggregate.grouping);
        // The child knows best whether a column can be NULL: a copy in an expression may be older than a join.
        let layout = |list: &[Expr]| {
            let bound = list.iter().map(|expr| expr.bind(columns)).collect::<Result<Vec<_>>>()?;
            Layout::new(bound.iter().map(|expr| (expr.data_type(), expr.is_nullable())))
        };
        let outputs = &aggregate.group_columns()[keys.len()..];
        Ok(Recipe {
            keys: compiler.keys(keys, columns)?,
            key_layout: layout(keys)?,
            has_keys: !keys.is_empty(),
            inputs: compiler.list(&inputs, columns)?,
            input_layout: layout(&inputs)?,
            state_layout: Layout::new(states.iter().map(|field| (&field.data_type, true)))?,
            functions,
            having: having.map(|having| compiler.expression(having, outputs)).transpose()?,
            order: if minds_partitions(aggregate) {
                Order::Apart
            } else if aggregate.steps.iter().any(minds_order) {
                Order::Kept
            } else {
                Order::Any
            },
        })
    }

    pub(super) fn layout_of(&self, values: Values) -> &Layout {
        match values {
            Values::Inputs => &self.input_layout,
            Values::States => &self.state_layout,
        }
    }
}

/// Whether a function may depend on the order of its rows, as `first` and `collect_list` do.
pub fn minds_order(step: &AggregateStep) -> bool {
    ![&COUNT, &SUM, &AVG, &MIN, &MAX].contains(&step.call.function)
}

/// Whether a function loses detail in each partition, so that its result depends on where they begin and end.
pub fn minds_partitions(aggregate: &Aggregate) -> bool {
    let summaries = ["approx_percentile", "percentile_approx", "histogram_numeric"];
    aggregate.steps.iter().any(|step| summaries.contains(&step.call.function.name))
}

/// Keeps `arg` from being computed, and so from failing, on the rows that `filter` rejects.
fn only_where(filter: Option<&Expr>, arg: &Expr) -> Expr {
    match filter {
        Some(filter) if arg.as_attribute().is_none() && arg.as_literal().is_none() => {
            filter.then_else(arg, &Expr::null(arg.data_type().clone()))
        }
        _ => arg.clone(),
    }
}
