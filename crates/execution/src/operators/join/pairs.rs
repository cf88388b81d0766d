//! The output of an inner or outer join for one probing batch.
//!
//! Pairs are made a batch at a time, however many candidates a row has, and in the order of the probing rows.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::UInt32Array;
use catalyst_logical::JoinType;
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::Probe;
use super::table::Candidates;
use crate::gather::take;
use crate::pipelines::too_many_rows;
use crate::repeats::rows_that_fit;

pub struct Pairs {
    probe: Arc<Probe>,
    batch: Batch,
    candidates: Vec<Candidates>,
    next: Cursor,
    /// The last probing row that found a match.
    last_matched: Option<u32>,
    pairs_at_once: usize,
}

/// A probing row, and how many of its candidates have been tried.
#[derive(Clone, Copy, Default)]
struct Cursor {
    row: usize,
    tried: usize,
}

impl Pairs {
    pub(super) fn new(probe: Arc<Probe>, batch: Batch, candidates: Vec<Candidates>) -> Pairs {
        Pairs {
            probe,
            batch,
            candidates,
            next: Cursor::default(),
            last_matched: None,
            pairs_at_once: BATCH_ROWS,
        }
    }

    /// The probing and the built row of up to `most` candidate pairs, and where the pairs after them start.
    fn peek(&self, most: usize) -> (Vec<u32>, Vec<u32>, Cursor) {
        let (mut probing, mut built, mut at) = (Vec::new(), Vec::new(), self.next);
        while let Some(candidates) = self.candidates.get(at.row) {
            if candidates.is_empty() {
                at.row += 1;
                continue;
            }
            let start = candidates.start as usize + at.tried;
            let end = candidates.end as usize;
            let count = (end - start).min(most - built.len());
            for row in &self.probe.table.by_key[start..start + count] {
                probing.push(at.row as u32);
                built.push(*row);
            }
            if start + count < end {
                at.tried += count;
                break;
            }
            at = Cursor { row: at.row + 1, tried: 0 };
        }
        (probing, built, at)
    }

    fn step(&mut self) -> Result<Batch> {
        let (mut probing, mut built, mut after) = self.peek(self.pairs_at_once);
        let fitting = rows_that_fit(&self.batch, &probing).min(rows_that_fit(&self.probe.table.rows, &built));
        if fitting < built.len() {
            (probing, built, after) = self.peek(fitting);
        }
        if let Some(condition) = &self.probe.condition {
            let passes = match condition.test((&self.batch, &probing), (&self.probe.table.rows, &built)) {
                // The pairs before the bad one must come out first, as they may satisfy a LIMIT.
                Err(_) if built.len() > 1 => {
                    self.pairs_at_once = built.len() / 2;
                    return self.step();
                }
                passes => passes?,
            };
            (probing, built) = passes.set_indices().map(|pair| (probing[pair], built[pair])).unzip();
        }
        if self.probe.join_type == JoinType::LeftSingle
            && !self.last_matched.iter().chain(&probing).is_sorted_by(|a, b| a < b)
        {
            if self.pairs_at_once == 1 {
                return Err(too_many_rows());
            }
            // Here too, the rows before the bad one come out first.
            self.pairs_at_once /= 2;
            return self.step();
        }
        let finished = self.next.row as u32..after.row as u32;
        self.next = after;
        self.probe.mark_matched(&built);
        let (probing, built) = if self.probe.keeps_probing {
            self.pad(&probing, &built, finished)
        } else {
            (probing.into(), built.into())
        };
        let is_each_row_once =
            probing.len() == self.batch.rows && probing.values().is_sorted_by(|a, b| a < b);
        let probing = if is_each_row_once { self.batch.clone() } else { take(&self.batch, &probing)? };
        Ok(self.probe.side_by_side(probing, take(&self.probe.table.rows, &built)?))
    }

    /// Adds, each in its place, the `finished` probing rows that never matched, paired with NULL.
    fn pad(&mut self, probing: &[u32], built: &[u32], finished: Range<u32>) -> (UInt32Array, UInt32Array) {
        let mut matches = probing.iter().zip(built).peekable();
        let (mut probing, mut built) = (Vec::new(), Vec::new());
        for row in finished.start..=finished.end {
            while let Some((_, partner)) = matches.next_if(|(matched, _)| **matched == row) {
                probing.push(row);
                built.push(Some(*partner));
                self.last_matched = Some(row);
            }
            if finished.contains(&row) && self.last_matched != Some(row) {
                probing.push(row);
                built.push(None);
            }
        }
        (probing.into(), built.into())
    }
}

impl Iterator for Pairs {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        (self.next.row < self.batch.rows).then(|| self.step())
    }
}
