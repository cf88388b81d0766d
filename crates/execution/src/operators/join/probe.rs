//! The operator that the probing side's batches pass through.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use arrow_array::{UInt32Array, new_null_array};
use catalyst_expressions::Attribute;
use catalyst_logical::JoinType;
use catalyst_planner::{BuildSide, Join};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, Result};

use super::condition::Condition;
use super::pairs::Pairs;
use super::table::Candidates;
use super::{JoinTable, input};
use crate::compile::{Compiler, Projection};
use crate::gather::{batch_ranges, take};
use crate::schedule::{Batches, Operator, one_batch};

pub struct Probe {
    pub table: JoinTable,
    pub join_type: JoinType,
    pub builds_left: bool,
    /// Whether a probing row with no match comes out, padded with NULLs.
    pub keeps_probing: bool,
    /// Whether a probing row whose key is NULL counts as having a match, as it does for `NOT IN`.
    null_key_matches: bool,
    /// Whether every probing row does, as for `NOT IN` a list that has a NULL.
    pub everything_matches: bool,
    keys: Projection,
    pub condition: Option<Condition>,
    /// The probing side's.
    columns: Vec<Attribute>,
    /// Whether each built row has found a match, if that decides whether it comes out at the end.
    matched: Option<Vec<AtomicBool>>,
    unfinished_morsels: AtomicUsize,
}

impl Probe {
    /// The probe of the `table` of the `built` side, for this many `morsels` to share.
    pub fn new(
        join: &Join,
        built: BuildSide,
        table: JoinTable,
        morsels: usize,
        compiler: Compiler,
    ) -> Result<Probe> {
        let (join_type, builds_left) = (join.join_type, built == BuildSide::Left);
        let [(built, _, keeps_built), (probing, keys, keeps_probing)] =
            [built, built.other()].map(|side| input(join, side));
        let tracks_matches = keeps_built || (builds_left && join_type.is_semi_or_anti());
        let condition = join.condition.as_ref();
        let condition =
            condition.map(|condition| Condition::new(condition, probing.output(), built.output(), compiler));
        Ok(Probe {
            join_type,
            builds_left,
            keeps_probing,
            null_key_matches: join.null_aware && table.rows.rows > 0,
            everything_matches: join.null_aware && table.has_null_key(),
            keys: compiler.keys(keys, probing.output())?,
            condition: condition.transpose()?,
            columns: probing.output().to_vec(),
            matched: tracks_matches.then(|| (0..table.rows.rows).map(|_| AtomicBool::new(false)).collect()),
            unfinished_morsels: AtomicUsize::new(morsels),
            table,
        })
    }

    pub fn asks_only_existence(&self) -> bool {
        self.join_type.is_semi_or_anti() || matches!(self.join_type, JoinType::Existence(_))
    }

    /// Whether a probing row with no match comes out.
    pub fn gives_lonely_probing_rows(&self) -> bool {
        self.keeps_probing
            || (matches!(self.join_type, JoinType::LeftAnti | JoinType::Existence(_)) && !self.builds_left)
    }

    pub fn candidates(&self, batch: &Batch) -> Result<Vec<Candidates>> {
        if self.everything_matches {
            return Ok(vec![0..1; batch.rows]);
        }
        let keys = self.keys.evaluate(batch)?;
        let mut candidates = self.table.candidates(&keys)?;
        if self.null_key_matches
            && let Some(present) = keys.columns[0].logical_nulls()
        {
            (!present.inner()).set_indices().for_each(|row| candidates[row] = 0..1);
        }
        Ok(candidates)
    }

    pub fn side_by_side(&self, probing: Batch, built: Batch) -> Batch {
        let (mut left, right) = if self.builds_left { (built, probing) } else { (probing, built) };
        left.columns.extend(right.columns);
        left
    }

    pub fn mark_matched(&self, built_rows: &[u32]) {
        if let Some(matched) = &self.matched {
            built_rows.iter().for_each(|row| matched[*row as usize].store(true, Ordering::Relaxed));
        }
    }

    pub fn is_matched(&self, built_row: usize) -> bool {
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
        if self.asks_only_existence() {
            return self.test_existence(&batch).map(one_batch);
        }
        let candidates = self.candidates(&batch)?;
        Ok(Box::new(Pairs::new(self, batch, candidates)))
    }

    fn finish(self: Arc<Self>) -> Option<Batches> {
        // The count also orders memory: the morsel that ends last sees the marks that all the others made.
        let is_last = self.unfinished_morsels.fetch_sub(1, Ordering::AcqRel) == 1;
        let rows = self.matched.as_ref().filter(|_| is_last)?.len();
        Some(Box::new(batch_ranges(0..rows).map(move |rows| self.leftovers(rows))))
    }
}
