//! Joins of every type.
//!
//! One input is *built* into a table that all threads share (`table.rs`). The other *probes* it, and keeps its
//! order. The table gives each probing row its *candidates*: the built rows with the same keys. A join with no keys
//! is the same join with every row a candidate, which makes it a nested loop.
//!
//! `pairs.rs` turns candidates into joined rows, and `existence.rs` asks only whether a row has a match.
//! `runtime_filter.rs` drops rows that have none before they get here, and `spilled.rs` is for a side that does not
//! fit in memory.

mod condition;
mod dense;
mod existence;
mod pairs;
mod probe;
mod runtime_filter;
mod spilled;
mod table;

use std::sync::Arc;

use catalyst_expressions::Expr;
use catalyst_logical::JoinType;
use catalyst_planner::{BuildSide, Join, JoinStrategy, SparkPlan};
use catalyst_types::Result;

use self::probe::Probe;
pub use self::runtime_filter::{BuiltKeys, RuntimeFilter};
pub use self::table::JoinTable;
use crate::compile::Compiler;
use crate::gather::concatenate;
use crate::memory::{Spool, Store};
use crate::schedule::Morsel;

/// About how much memory it takes to index a row.
const INDEX_BYTES_PER_ROW: usize = 40;

/// One input of `join`, its keys, and whether its rows come out even with no match.
pub fn input(join: &Join, side: BuildSide) -> (&SparkPlan, &[Expr], bool) {
    match side {
        BuildSide::Left => (&join.left, &join.left_keys, join.join_type.pads_right()),
        BuildSide::Right => (&join.right, &join.right_keys, join.join_type.pads_left()),
    }
}

/// The built side of a join.
pub enum Built {
    Table(Box<JoinTable>),
    /// Rows that are too many for one table.
    Spilled(Spool),
}

impl Built {
    /// Gives the rows back, in their order.
    pub fn into_morsels(self) -> Vec<Morsel> {
        match self {
            Built::Table(table) => Morsel::of_rows(&table.rows),
            Built::Spilled(rows) => rows.morsels(),
        }
    }
}

/// Runs the `morsels` of one side of `join` into a table, if there is room for one.
pub fn build(
    join: &Join,
    side: BuildSide,
    morsels: Vec<Morsel>,
    compiler: Compiler,
    store: Arc<Store>,
) -> Result<Built> {
    let (plan, keys, _) = input(join, side);
    let rows = Spool::collect(morsels, plan.output(), store.clone())?;
    let count: usize = rows.lengths().sum();
    let index = i32::try_from(count).ok().and_then(|_| store.hold(count * INDEX_BYTES_PER_ROW));
    let Some((batches, index)) = rows.in_memory().zip(index) else { return Ok(Built::Spilled(rows)) };
    let bytes = rows.bytes();
    drop(rows);
    let held = [Some(index), store.hold(bytes)];
    let mut table =
        JoinTable::of(concatenate(batches, plan.output())?, plan.output(), keys, compiler, &store)?;
    table.held = held.into_iter().flatten().collect();
    Ok(Built::Table(Box::new(table)))
}

/// The `morsels` of the other side, which now probe the `built` one, on `side`.
pub fn probe(
    join: &Join,
    side: BuildSide,
    built: Built,
    mut morsels: Vec<Morsel>,
    compiler: Compiler,
) -> Result<Vec<Morsel>> {
    let table = match built {
        Built::Table(table) => *table,
        Built::Spilled(rows) => return spilled::join(join, side, rows, morsels, compiler),
    };
    if morsels.is_empty() {
        morsels.push(Morsel::new(0, || Ok(Box::new(std::iter::empty()))));
    }
    let probe = Arc::new(Probe::new(join, side, table, morsels.len(), compiler)?);
    if (probe.table.rows.rows == 0 && !probe.gives_lonely_probing_rows()) || probe.everything_matches {
        return Ok(Vec::new());
    }
    let pairs_per_row = if join.left_keys.is_empty() { probe.table.rows.rows.max(1) } else { 1 };
    for morsel in &mut morsels {
        morsel.expected_rows = morsel.expected_rows.saturating_mul(pairs_per_row as u64);
        morsel.push(probe.clone());
    }
    Ok(morsels)
}

/// The side to build, of a join that names none, given about how many rows each has.
pub fn side_to_build(join: &Join, [left, right]: [u64; 2]) -> BuildSide {
    let is_left = left.saturating_add(Morsel::ROWS as u64) < right;
    fixed_build_side(join).unwrap_or(if is_left { BuildSide::Left } else { BuildSide::Right })
}

/// The side that must be built, unless it can simply be the smaller.
pub fn fixed_build_side(join: &Join) -> Option<BuildSide> {
    match join.strategy {
        // Only a probing row can stop at its first match.
        _ if join.join_type.is_semi_or_anti() && join.condition.is_some() => Some(BuildSide::Right),
        // Each left row gives one row, which is settled when that row probes.
        _ if matches!(join.join_type, JoinType::LeftSingle | JoinType::Existence(_)) => {
            Some(BuildSide::Right)
        }
        // The plan may rely on the order of the other side.
        JoinStrategy::BroadcastHash(side)
        | JoinStrategy::ShuffledHash(side)
        | JoinStrategy::BroadcastNestedLoop(side) => Some(side),
        _ => None,
    }
}
