//! A partition that does not fit in memory.
//!
//! It is kept as a list of *chunks*, each of which is a morsel. A chunk numbers its rows as the whole partition does, so
//! ranks and frames are found as usual. What a function needs from other chunks, it asks for here:
//!
//! - Both ends of a frame, and the row that `lag` reads, only move forward. So a chunk reads only a few others.
//! - A frame that spans many chunks is the end of one, the start of another, and the *states* of those between.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{ArrayRef, UInt32Array, new_empty_array};
use arrow_buffer::BooleanBufferBuilder;
use catalyst_expressions::{AggregateCall, Expr};
use catalyst_types::columnar::arrow_type;
use catalyst_types::{Batch, Error, Result};
use hashbrown::HashMap;

use super::Window;
use super::aggregates::{Parts, Wanted, add_spans, empty_groups, joined, joined_columns, of_frames};
use super::sorted_rows::{SortedRows, Span, Subset, runs};
use crate::gather::{compacted, concatenate, take, take_column};
use crate::job::check_cancelled;
use crate::memory::Spool;
use crate::schedule::{Morsel, one_batch};

pub struct LargePartition {
    window: Arc<Window>,
    rows: Spool,
    pub chunks: Vec<Chunk>,
    /// The last row of each chunk.
    pub last_rows: Batch,
    /// For each aggregate that has asked, the state of each chunk.
    states: Mutex<HashMap<AggregateCall, Batch>>,
    subsets: Mutex<HashMap<Expr, Arc<Subset>>>,
}

pub struct Chunk {
    pub rows: Span,
    /// From the first peer of its first row to the last peer of its last.
    with_peers: Span,
    /// How many groups of peers lie before those.
    peer_groups_before: u32,
}

impl LargePartition {
    /// Morsels that give `rows`, which are in order, with the new columns.
    pub fn morsels(rows: Spool, window: &Arc<Window>) -> Result<Vec<Morsel>> {
        if i32::try_from(rows.lengths().sum::<usize>()).is_err() {
            return Err(Error::not_implemented("a window partition of more than 2^31 rows"));
        }
        let (chunks, last_rows) = survey(&rows, window)?;
        let whole = Arc::new(LargePartition {
            window: window.clone(),
            rows,
            chunks,
            last_rows,
            states: Mutex::default(),
            subsets: Mutex::default(),
        });
        let morsel = |(index, chunk): (usize, &Chunk)| {
            let whole = whole.clone();
            Morsel::new(chunk.rows.len() as u64, move || {
                whole.window.extend(&whole.sorted_rows(index)?).map(one_batch)
            })
        };
        Ok(whole.chunks.iter().enumerate().map(morsel).collect())
    }

    fn sorted_rows(&self, index: usize) -> Result<SortedRows<'_>> {
        let (batch, chunk) = (self.chunk(index)?, &self.chunks[index]);
        let first_row = chunk.rows.start;
        let own = runs(std::iter::once(0..batch.rows as u32), &self.window.order_keys.evaluate(&batch)?)?;
        let mut peers: Vec<Span> =
            own.iter().map(|peers| first_row + peers.start..first_row + peers.end).collect();
        peers[0].start = chunk.with_peers.start;
        peers[own.len() - 1].end = chunk.with_peers.end;
        Ok(SortedRows {
            window: &self.window,
            batch,
            first_row,
            partitions: std::iter::once(0..self.chunks[self.chunks.len() - 1].rows.end).collect(),
            peers,
            peer_groups_before: chunk.peer_groups_before,
            whole: Some(self),
        })
    }

    pub fn chunk(&self, index: usize) -> Result<Batch> {
        check_cancelled().and_then(|()| self.rows.batch(index))
    }

    /// The chunk that has `row`, or else the last.
    fn chunk_of(&self, row: u32) -> usize {
        self.chunks.partition_point(|chunk| chunk.rows.end <= row).min(self.chunks.len() - 1)
    }

    /// The value of `expr` in each of `rows`, which ascend.
    pub fn values_at(&self, expr: &Expr, rows: &UInt32Array) -> Result<ArrayRef> {
        let evaluator = self.window.compile(expr)?;
        let wanted = Vec::from_iter(rows.iter().flatten());
        let mut values = vec![new_empty_array(&arrow_type(expr.data_type()))];
        for near in wanted.chunk_by(|a, b| self.chunk_of(*a) == self.chunk_of(*b)) {
            let index = self.chunk_of(near[0]);
            let rows = near.iter().map(|row| row - self.chunks[index].rows.start).collect();
            values.push(evaluator.evaluate(&take(&self.chunk(index)?, &rows)?)?);
        }
        let mut next = 0..;
        take_column(
            &joined(&values[usize::from(values.len() > 1)..])?,
            &rows.iter().map(|row| row.and_then(|_| next.next())).collect(),
        )
    }

    /// The rows for which `condition` is true.
    pub fn rows_where(&self, condition: &Expr) -> Result<Arc<Subset>> {
        let mut known = self.subsets.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(condition) {
            let evaluator = self.window.compile(condition)?;
            let mut rows = BooleanBufferBuilder::new(0);
            for index in 0..self.chunks.len() {
                rows.append_buffer(&evaluator.matches(&self.chunk(index)?)?);
            }
            known.insert(condition.clone(), Arc::new(Subset::new(&rows.finish())));
        }
        Ok(known[condition].clone())
    }

    /// The result of `call` for each of `frames`.
    pub fn aggregate(&self, call: &AggregateCall, frames: &[Span]) -> Result<ArrayRef> {
        let ends = |frame: &Span| {
            (self.chunk_of(frame.start), self.chunk_of(frame.end.saturating_sub(1).max(frame.start)))
        };
        let results = frames.chunk_by(|a, b| ends(a) == ends(b)).map(|frames| {
            let (first, last) = ends(&frames[0]);
            if last <= first + 1 {
                return Ok(self.within(first..last + 1, call, frames, Wanted::Results)?.remove(0));
            }
            let mut groups = empty_groups(call, frames.len())?;
            let numbers = Vec::from_iter(0..frames.len() as u32);
            let mut between = empty_groups(call, 1)?;
            let chunks = std::iter::once((0, first as u32 + 1..last as u32));
            add_spans(&mut *between, Parts::States(&self.states(call)?), chunks)?;
            let between = take(&Batch::new(between.buffers(0..1)?, 1), &vec![0; frames.len()].into())?;
            groups.merge(&numbers, &self.within(first..first + 1, call, frames, Wanted::States)?)?;
            groups.merge(&numbers, &between.columns)?;
            groups.merge(&numbers, &self.within(last..last + 1, call, frames, Wanted::States)?)?;
            groups.results(0..frames.len())
        });
        joined(&results.collect::<Result<Vec<_>>>()?)
    }

    /// Aggregates the part of each frame that lies in some `chunks`.
    fn within(
        &self,
        chunks: Range<usize>,
        call: &AggregateCall,
        frames: &[Span],
        wanted: Wanted,
    ) -> Result<Vec<ArrayRef>> {
        let start = self.chunks[chunks.start].rows.start;
        let end = self.chunks[chunks.end - 1].rows.end;
        let rows =
            concatenate(chunks.map(|index| self.chunk(index)).collect::<Result<_>>()?, &self.window.columns)?;
        let parts = frames
            .iter()
            .map(|frame| frame.start.clamp(start, end) - start..frame.end.clamp(start, end) - start);
        of_frames(call, parts.collect(), rows, &self.window, wanted)
    }

    /// The state of `call` for each chunk.
    fn states(&self, call: &AggregateCall) -> Result<Batch> {
        let mut known = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(call) {
            let state = |(index, chunk): (usize, &Chunk)| {
                self.within(index..index + 1, call, std::slice::from_ref(&chunk.rows), Wanted::States)
            };
            let states = self.chunks.iter().enumerate().map(state).collect::<Result<Vec<_>>>()?;
            known.insert(call.clone(), Batch::new(joined_columns(&states)?, states.len()));
        }
        Ok(known[call].clone())
    }
}

/// Reads all of `rows` once, to find the peers that reach across chunks, and each chunk's last row.
fn survey(rows: &Spool, window: &Window) -> Result<(Vec<Chunk>, Batch)> {
    let (mut chunks, mut last_rows) = (Vec::<Chunk>::new(), Vec::<Batch>::new());
    // How many groups of peers have started, where the last did, and where the first did in each chunk.
    let (mut groups, mut last_start, mut first_starts) = (0, 0, Vec::new());
    for index in 0..rows.lengths().count() {
        check_cancelled()?;
        let batch = rows.batch(index)?;
        let first = chunks.last().map_or(0, |chunk| chunk.rows.end);
        let end = first + batch.rows as u32;
        let last_row = compacted(take(&batch, &vec![batch.rows as u32 - 1].into())?);
        // With the row before it in front, a group that only goes on here is told from one that starts.
        let before = Vec::from_iter(last_rows.last().cloned());
        let ahead = before.len() as u32;
        let joined = concatenate([before, vec![batch]].concat(), &window.columns)?;
        let peers = runs(std::iter::once(0..joined.rows as u32), &window.order_keys.evaluate(&joined)?)?;
        let starts =
            Vec::from_iter(peers.iter().filter_map(|peers| Some(first + peers.start.checked_sub(ahead)?)));
        let (start, peer_groups_before) =
            if starts.first() == Some(&first) { (first, groups) } else { (last_start, groups - 1) };
        chunks.push(Chunk { rows: first..end, with_peers: start..end, peer_groups_before });
        (groups, last_start) = (groups + starts.len() as u32, starts.last().copied().unwrap_or(last_start));
        first_starts.push(starts.first().copied());
        last_rows.push(last_row);
    }
    let mut next_start = chunks.last().map_or(0, |chunk| chunk.rows.end);
    for (chunk, first_start) in chunks.iter_mut().zip(first_starts).rev() {
        chunk.with_peers.end = next_start;
        next_start = first_start.unwrap_or(next_start);
    }
    Ok((chunks, concatenate(last_rows, &window.columns)?))
}
