//! Semi, anti and existence joins, which ask only whether a row has a match, and so stop at its first.

use std::sync::Arc;

use arrow_array::BooleanArray;
use arrow_buffer::BooleanBuffer;
use catalyst_logical::JoinType;
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::Probe;
use super::condition::Condition;
use super::table::Candidates;
use crate::gather::filter;
use crate::job::check_cancelled;

impl Probe {
    /// The rows of `batch` that the join keeps. If the left side is the built one, they only mark their matches.
    pub(super) fn test_existence(&self, batch: &Batch) -> Result<Batch> {
        if self.builds_left {
            for Candidates { start, end } in self.candidates(batch)? {
                // Rows with the same key are marked together, so once is enough.
                let rows = &self.table.by_key[start as usize..end as usize];
                if rows.first().is_some_and(|row| !self.is_matched(*row as usize)) {
                    self.mark_matched(rows);
                }
            }
            return Ok(self.table.rows.slice(0, 0));
        }
        let has_match = self.have_matches(batch)?;
        if let JoinType::Existence(_) = self.join_type {
            let exists = Batch::new(vec![Arc::new(BooleanArray::from(has_match))], batch.rows);
            return Ok(self.side_by_side(batch.clone(), exists));
        }
        filter(batch, if self.join_type == JoinType::LeftSemi { has_match } else { !&has_match })
    }

    /// The rows of `batch` that have a match.
    pub(super) fn have_matches(&self, batch: &Batch) -> Result<BooleanBuffer> {
        let candidates = self.candidates(batch)?;
        Ok(match &self.condition {
            Some(condition) => self.search(batch, candidates, condition)?.into(),
            None => BooleanBuffer::collect_bool(batch.rows, |row| !candidates[row].is_empty()),
        })
    }

    /// Tries candidates in rounds. Each row that is still undecided tries more in each round than in the last, so
    /// no row tries many more than it needs to.
    fn search(&self, batch: &Batch, candidates: Vec<Candidates>, condition: &Condition) -> Result<Vec<bool>> {
        let (mut has_match, mut tries, mut growth) = (vec![false; batch.rows], 1, 2);
        let mut undecided: Vec<(u32, Candidates)> = (0..).zip(candidates).collect();
        loop {
            check_cancelled()?;
            undecided.retain(|(row, untried)| !has_match[*row as usize] && !untried.is_empty());
            if undecided.is_empty() {
                return Ok(has_match);
            }
            tries = tries.min(BATCH_ROWS.div_ceil(undecided.len()));
            let pairs = undecided.iter().flat_map(|(row, untried)| {
                untried.clone().take(tries).map(|candidate| (*row, self.table.by_key[candidate as usize]))
            });
            let (probing, built): (Vec<u32>, Vec<u32>) = pairs.unzip();
            match condition.test((batch, &probing), (&self.table.rows, &built)) {
                Ok(passes) => {
                    passes.set_indices().for_each(|pair| has_match[probing[pair] as usize] = true);
                    undecided.iter_mut().for_each(|(_, untried)| untried.start += tries as u32);
                    tries *= growth;
                }
                // The bad pair may come after its row's first match, where Spark would not have looked.
                Err(_) if tries > 1 => (tries, growth) = (1, 1),
                Err(error) => return Err(error),
            }
        }
    }
}
