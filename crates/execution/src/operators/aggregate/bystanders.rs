//! Rows that can add to a group, but cannot make one that survives.
//!
//! In `EXCEPT ALL`, a group with only right rows has a negative sum, and the filter above drops it. So once the left
//! rows are grouped, a right row need only be looked up, and is never stored.
//!
//! The same holds for any aggregate of a union whose inputs are tagged with constants, as `INTERSECT ALL` is too.

use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::UInt32Array;
use catalyst_expressions::{ComparisonOp, Expr, ExprKind};
use catalyst_functions::{COUNT, SUM};
use catalyst_planner::{Aggregate, AggregateMode, AggregateStep, SparkPlan, SparkPlanKind};
use catalyst_types::{Batch, Result, Value};

use super::groups::Groups;
use super::output::{self, GroupKeys};
use super::recipe::{Recipe, Values};
use crate::gather::take;
use crate::memory::{Held, Store};
use crate::packed::{Keys, PARTITIONS, Partition, find_keys, partition_of};
use crate::schedule::{Morsel, Order, Threads, expected_rows, fold};

/// A look-up in a large table misses the cache several times, and costs more than partitioning the row would. So
/// bystanders are set apart only if they are this many times the other rows, and are not few.
const LEAST_EXCESS: u64 = 4;
const LEAST_ROWS: u64 = 2048;
/// What a group in a table costs beyond its key: its slots, its place and a small state.
const BYTES_PER_GROUP: usize = 56;
/// How many rows of a partition a thread finds before it takes the lock to add them.
const ROWS_PER_LOCK: usize = 2048;

/// Sorts the `morsels` of the `inputs` of a union under `aggregate` into those that make groups, and the bystanders.
pub fn set_apart(
    aggregate: &Aggregate,
    having: &Expr,
    inputs: &[SparkPlan],
    morsels: Vec<Vec<Morsel>>,
) -> (Vec<Morsel>, Vec<Morsel>) {
    let inputs: Vec<_> =
        inputs.iter().map(|input| bystander_tags(aggregate, having, input)).zip(morsels).collect();
    // Of the inputs that could stand by, the largest does, with any others that are tagged the same.
    let largest =
        inputs.iter().filter(|(tags, _)| tags.is_some()).max_by_key(|(_, rows)| expected_rows(rows));
    let chosen = largest.and_then(|(tags, _)| tags.clone());
    let mut rows = Vec::new();
    let mut bystanders = Vec::new();
    for (tags, morsels) in inputs {
        let side = if tags.is_some() && tags == chosen { &mut bystanders } else { &mut rows };
        side.extend(morsels);
    }
    if expected_rows(&bystanders) / LEAST_EXCESS < expected_rows(&rows).max(LEAST_ROWS) {
        rows.append(&mut bystanders);
    }
    (rows, bystanders)
}

/// The arguments of the functions, if they are constants in this input of the union under `aggregate`, and such that
/// no group of those rows alone passes `having`.
fn bystander_tags<'a>(aggregate: &Aggregate, having: &Expr, input: &'a SparkPlan) -> Option<Vec<&'a Value>> {
    let SparkPlanKind::Project { list, .. } = input.kind() else { return None };
    let tag = |step: &AggregateStep| {
        let is_plain = step.mode == AggregateMode::Complete && step.call.filter.is_none();
        let [arg] = &step.call.args[..] else { return None };
        let id = arg.as_attribute().filter(|_| is_plain)?.id;
        list[aggregate.child.output().iter().position(|column| column.id == id)?].without_alias().as_literal()
    };
    let tags = aggregate.steps.iter().map(tag).collect::<Option<Vec<_>>>()?;
    let is_never_positive = |(step, tag): (&AggregateStep, &&Value)| {
        let function = step.call.function;
        (function == &COUNT && tag.is_null())
            || (function == &SUM && tag.as_integer().is_some_and(|tag| tag <= 0))
    };
    let conditions = having.conjuncts();
    let fails = |step: &AggregateStep| conditions.iter().any(|condition| needs_positive(condition, step));
    aggregate.steps.iter().zip(&tags).any(|both| is_never_positive(both) && fails(both.0)).then_some(tags)
}

/// Whether `condition` is true only where the result of `step` is above zero.
fn needs_positive(condition: &Expr, step: &AggregateStep) -> bool {
    let ExprKind::Comparison { op, left, right } = condition.kind() else { return false };
    left.as_attribute().is_some_and(|column| column.id == step.result.id)
        && matches!(
            (op, right.as_literal().and_then(Value::as_integer)),
            (ComparisonOp::Greater, Some(0..)) | (ComparisonOp::GreaterOrEqual, Some(1..))
        )
}

/// Claims the memory that it takes to make `partitions` into tables that all exist at once, if there is room.
pub fn room_for_tables(partitions: &[Partition<Values>], store: &Arc<Store>) -> Option<Held> {
    let is_in_memory =
        partitions.iter().flat_map(|partition| &partition.0).all(|(_, page)| page.is_in_memory());
    store
        .hold(partitions.iter().map(Partition::rows).sum::<usize>() * BYTES_PER_GROUP)
        .filter(|_| is_in_memory)
}

/// The groups of `partitions`, with each of the `bystanders` added to its own if there is one. Those all have the same
/// tags.
pub fn add_to(
    partitions: Vec<Partition<Values>>,
    bystanders: Vec<Morsel>,
    recipe: &Arc<Recipe>,
    store: &Arc<Store>,
    room: Held,
) -> Result<Vec<Morsel>> {
    let tables =
        Threads::for_morsels(&bystanders).map(partitions, |partition| Groups::in_place(partition, recipe))?;
    drop(room);
    let held = Arc::new(store.hold(tables.iter().map(|(keys, states)| keys.bytes() + states.bytes()).sum()));
    let (tables, states): (Vec<_>, Vec<_>) =
        tables.into_iter().map(|(keys, states)| (keys, Mutex::new(states))).unzip();
    fold(bystanders, Order::Any, |share| {
        let mut share = share.peekable();
        let Some(first) = share.peek() else { return Ok(()) };
        let tags = take(&recipe.inputs.evaluate(first)?, &UInt32Array::from(vec![0; ROWS_PER_LOCK]))?;
        let add = |partition: usize, groups: &mut Vec<u32>| {
            let tags: Batch = tags.slice(0, groups.len());
            let added = states[partition].lock().unwrap_or_else(PoisonError::into_inner).add(
                groups,
                Values::Inputs,
                &tags,
            );
            groups.clear();
            added
        };
        let (mut keys, mut found) = (Keys::default(), vec![Vec::new(); PARTITIONS]);
        for batch in share {
            keys.load(&recipe.key_layout, &recipe.keys.evaluate(&batch)?)?;
            for (group, hash) in
                find_keys(&keys, |hash| &tables[partition_of(hash)]).into_iter().zip(&keys.hashes)
            {
                let groups = &mut found[partition_of(*hash)];
                groups.extend(group);
                if groups.len() == ROWS_PER_LOCK {
                    add(partition_of(*hash), groups)?;
                }
            }
        }
        found.iter_mut().enumerate().try_for_each(|(partition, groups)| add(partition, groups))
    })?;
    let states = states.into_iter().map(|states| states.into_inner().unwrap_or_else(PoisonError::into_inner));
    let morsels = |(keys, states)| output::of_table(GroupKeys::InPlace(keys), states, held.clone());
    Ok(tables.into_iter().zip(states).flat_map(morsels).collect())
}
