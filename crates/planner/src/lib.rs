//! Physical plans: *how* a statement is computed.
//!
//! [`plan`] turns an optimized logical plan into a [`SparkPlan`] in two steps. *Strategies* choose an
//! algorithm for each operator, without asking where its input's rows are. *Preparations* are rules that then
//! add the exchanges and sorts that those algorithms need, take out what is not needed, and mark the compiled
//! stages.
//!
//! The result is the plan that Spark makes with adaptive execution off, and it is also the plan that runs:
//! each operator's input has the [distribution](SparkPlan::required_distribution) and the
//! [order](SparkPlan::required_ordering) that it requires. The planner opens no file.
//!
//! Read `operators/mod.rs` first, then `strategies/aggregation.rs` and `preparations/ensure_requirements.rs`.

#[cfg(test)]
mod fixtures;
mod operators;
mod preparations;
mod print;
mod properties;
mod strategies;

use std::cell::RefCell;

use catalyst_expressions::{AggregateCall, Attribute};
use catalyst_logical::Plan;
use catalyst_tree::{Batch, Phase, Trace};
use catalyst_types::{Error, Result, SqlConf};
use hashbrown::HashMap;
pub use operators::{
    Aggregate, AggregateMode, AggregateStep, AggregateStrategy, BuildSide, FileScan, HiveTableScan, Join,
    JoinStrategy, RowRange, Shuffle, ShuffleOrigin, SparkPlan, SparkPlanKind, Window, WindowGroupLimit,
};
pub use properties::{Distribution, Partitioning, SortedBy};

/// Plans an optimized statement, recording in `trace` each change that a preparation makes.
pub fn plan(optimized: &Plan, conf: &SqlConf, trace: &mut Trace<SparkPlan>) -> Result<SparkPlan> {
    let planner = Planner { conf: conf.clone(), buffers: RefCell::default() };
    Batch::run_all(preparations::BATCHES, &planner.plan_root(optimized)?, &planner, trace)
}

/// What strategies and preparations consult.
struct Planner {
    conf: SqlConf,
    /// The state columns of each aggregate call so far, by its address in the optimized plan.
    buffers: RefCell<HashMap<*const AggregateCall, Vec<Attribute>>>,
}

impl Phase for Planner {
    type Tree = SparkPlan;
    type Error = Error;
}
