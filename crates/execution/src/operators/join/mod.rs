//! Joins of every type.
//!
//! One input is *built* into a table that all threads share (`table.rs`). The other *probes* it, and keeps its
//! order. The table gives each probing row its *candidates*: the built rows with the same keys. A join with no keys
//! is the same join with every row a candidate, which makes it a nested loop.
//!
//! `pairs.rs` turns candidates into joined rows, and `existence.rs` asks only whether a row has a match.
//! `runtime_filter.rs` drops rows that have none before they get here.

mod condition;
mod dense;
mod existence;
mod pairs;
mod runtime_filter;
mod table;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use arrow_array::{UInt32Array, new_null_array};
use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::JoinType;
use catalyst_planner::{BuildSide, Join, JoinStrategy, SparkPlan};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, Result};

use self::condition::Condition;
use self::pairs::Pairs;
pub use self::runtime_filter::{BuiltKeys, RuntimeFilter};
pub use self::table::JoinTable;
use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, take};
use crate::profile;
use crate::schedule::{Batches, Morsel, Operator, expected_rows, one_batch};

/// One input of `join`, its keys, and whether its rows come out even with no match.
pub fn input(join: &Join, side: BuildSide) -> (&SparkPlan, &[Expr], bool) {
    match side {
        BuildSide::Left => (&join.left, &join.left_keys, join.join_type.pads_right()),
        BuildSide::Right => (&join.right, &join.right_keys, join.join_type.pads_left()),
    }
}

/// Runs the `morsels` of one side of `join` into a table.
pub fn build(join: &Join, side: BuildSide, morsels: Vec<Morsel>, compiler: Compiler) -> Result<JoinTable> {
    let (plan, keys, _) = input(join, side);
    let table = JoinTable::build(morsels, plan.output(), keys, compiler)?;
    profile::holds(|| table.bytes());
    Ok(table)
}

/// The `morsels` of the other side, which now probe the `table` of the `built` one.
pub fn probe(
    join: &Join,
    built: BuildSide,
    table: JoinTable,
    mut morsels: Vec<Morsel>,
    compiler: Compiler,
) -> Result<Vec<Morsel>> {
    let (join_type, builds_left) = (join.join_type, built == BuildSide::Left);
    let [(built, built_keys, keeps_built), (probing, probe_keys, keeps_probing)] =
        [built, built.other()].map(|side| input(join, side));
    let (built_columns, probe_columns) = (built.output(), probing.output());
    let gives_lonely_probing_rows =
        keeps_probing || (matches!(join_type, JoinType::LeftAnti | JoinType::Existence(_)) && !builds_left);
    let is_empty = table.rows.rows == 0;
    if (is_empty && !gives_lonely_probing_rows) || (join.null_aware && table.has_null_key()) {
        return Ok(Vec::new());
    }
    let tracks_matches = keeps_built || (builds_left && join_type.is_semi_or_anti());
    if morsels.is_empty() {
        morsels.push(Morsel::new(0, || Ok(Box::new(std::iter::empty()))));
    }
    let condition = join
        .condition
        .as_ref()
        .map(|condition| Condition::new(condition, probe_columns, built_columns, compiler));
    let probe = Arc::new(Probe {
        join_type,
        builds_left,
        keeps_probing,
        null_key_matches: join.null_aware && !is_empty,
        keys: compiler.keys(probe_keys, probe_columns)?,
        condition: condition.transpose()?,
        columns: probe_columns.to_vec(),
        matched: tracks_matches.then(|| (0..table.rows.rows).map(|_| AtomicBool::new(false)).collect()),
        unfinished_morsels: AtomicUsize::new(morsels.len()),
        table,
    });
    let pairs_per_row = if built_keys.is_empty() { probe.table.rows.rows.max(1) } else { 1 };
    for morsel in &mut morsels {
        morsel.expected_rows = morsel.expected_rows.saturating_mul(pairs_per_row as u64);
        morsel.push(probe.clone());
    }
    Ok(morsels)
}

/// The side with clearly fewer rows, or else the right one.
pub fn smaller_side(left: &[Morsel], right: &[Morsel]) -> BuildSide {
    let is_left = expected_rows(left).saturating_add(Morsel::ROWS as u64) < expected_rows(right);
    if is_left { BuildSide::Left } else { BuildSide::Right }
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

/// The operator that the probing side's batches pass through.
struct Probe {
    table: JoinTable,
    join_type: JoinType,
    builds_left: bool,
    /// Whether a probing row with no match comes out, padded with NULLs.
    keeps_probing: bool,
    /// Whether a probing row whose key is NULL counts as having a match, as it does for `NOT IN`.
    null_key_matches: bool,
    keys: Projection,
    condition: Option<Condition>,
    /// The probing side's.
    columns: Vec<Attribute>,
    /// Whether each built row has found a match, if that decides whether it comes out at the end.
    matched: Option<Vec<AtomicBool>>,
    unfinished_morsels: AtomicUsize,
}

impl Probe {
    fn side_by_side(&self, probing: Batch, built: Batch) -> Batch {
        let (mut left, right) = if self.builds_left { (built, probing) } else { (probing, built) };
        left.columns.extend(right.columns);
        left
    }

    fn mark_matched(&self, built_rows: &[u32]) {
        if let Some(matched) = &self.matched {
            built_rows.iter().for_each(|row| matched[*row as usize].store(true, Ordering::Relaxed));
        }
    }

    fn is_matched(&self, built_row: usize) -> bool {
        self.matched.as_ref().is_some_and(|matched| matched[built_row].load(Ordering::Relaxed))
    }

    /// Those of the built `rows` that come out now that all their matches are known.
    fn leftovers(&self, rows: std::ops::Range<usize>) -> Result<Batch> {
        let wanted = rows.filter(|row| self.is_matched(*row) == (self.join_type == JoinType::LeftSemi));
        let built = take(&self.table.rows, &UInt32Array::from_iter_values(wanted.map(|row| row as u32)))?;
        if self.join_type.is_semi_or_anti() {
            return Ok(built);
        }
        let nulls =
            self.columns.iter().map(|column| new_null_array(&arrow_type(&column.data_type), built.rows));
        Ok(self.side_by_side(Batch::new(nulls.collect(), built.rows), built))
    }
}

impl Operator for Probe {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        let keys = self.keys.evaluate(&batch)?;
        let mut candidates = self.table.candidates(&keys)?;
        if self.null_key_matches
            && let Some(present) = keys.columns[0].logical_nulls()
        {
            (!present.inner()).set_indices().for_each(|row| candidates[row] = 0..1);
        }
        if self.join_type.is_semi_or_anti() || matches!(self.join_type, JoinType::Existence(_)) {
            return self.test_existence(&batch, candidates).map(one_batch);
        }
        Ok(Box::new(Pairs::new(self, batch, candidates)))
    }

    fn finish(self: Arc<Self>) -> Option<Batches> {
        // The count also orders memory: the morsel that ends last sees the marks that all the others made.
        let is_last = self.unfinished_morsels.fetch_sub(1, Ordering::AcqRel) == 1;
        let rows = self.matched.as_ref().filter(|_| is_last)?.len();
        Some(Box::new(batch_ranges(0..rows).map(move |rows| self.leftovers(rows))))
    }
}
