//! The unit of work: a piece of a source, and the operators that its batches pass through.

use std::iter;
use std::sync::{Arc, Mutex, PoisonError};

use catalyst_formats::{RowTest, RowTests};
use catalyst_types::{BATCH_ROWS, Batch, Result};

use crate::gather::batch_ranges;
use crate::job::{check_cancelled, end_morsel};
use crate::profile::{timed_batches, timed_operator};

/// How many batches a morsel that is run early may keep.
const MOST_KEPT_BATCHES: usize = 130;

/// Batches that are made as they are asked for.
pub type Batches = Box<dyn Iterator<Item = Result<Batch>> + Send>;

/// Just `batch`.
pub fn one_batch(batch: Batch) -> Batches {
    Box::new(iter::once(Ok(batch)))
}

/// The batches of each of `parts`, which is not made before the one before it has ended.
pub fn chain(parts: impl Iterator<Item = Result<Batches>> + Send + 'static) -> Batches {
    Box::new(parts.flat_map(|part| part.unwrap_or_else(|error| Box::new(iter::once(Err(error))))))
}

/// A step that turns each batch into others without waiting for the rest. All threads share it.
pub trait Operator: Send + Sync {
    /// The output for `batch`. A call that fails must have no effect, since it is tried again on fewer rows.
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches>;

    /// Whether it breaks that promise, so that a batch which fails must not be tried again.
    fn has_state(&self) -> bool {
        false
    }

    /// Called once by each morsel whose input has ended. What it returns follows that morsel's other rows.
    fn finish(self: Arc<Self>) -> Option<Batches> {
        None
    }
}

/// Some of a pipeline's rows, which one thread computes by iterating.
///
/// Each step does a bounded amount of work, so that a query can always be stopped. A step whose rows were all
/// filtered out therefore gives an empty batch.
pub struct Morsel {
    /// A guess at how many rows it handles.
    pub expected_rows: u64,
    /// The URI of the file that it reads, if it reads one.
    pub file: Option<Arc<str>>,
    /// If its source is a scan, the tests that this will run once it is opened.
    scan_tests: Option<Arc<Mutex<RowTests>>>,
    operators: Vec<Arc<dyn Operator>>,
    /// Batches on their way, each with the index of the operator that they enter next. The top is drained first,
    /// so a batch reaches the end while it is still in the cache.
    pending: Vec<(usize, Batches)>,
    /// How many operators have been told that the input has ended.
    finished: usize,
}

impl Morsel {
    /// A morsel that calls `open` when its first batch is asked for.
    pub fn new(expected_rows: u64, open: impl FnOnce() -> Result<Batches> + Send + 'static) -> Morsel {
        Morsel {
            expected_rows,
            file: None,
            scan_tests: None,
            operators: Vec::new(),
            pending: vec![(0, timed_batches(chain(iter::once_with(open))))],
            finished: 0,
        }
    }

    /// A morsel whose source can test rows itself.
    pub fn scan(
        expected_rows: u64,
        open: impl FnOnce(RowTests) -> Result<Batches> + Send + 'static,
    ) -> Morsel {
        let tests = Arc::new(Mutex::new(Vec::new()));
        let scan_tests = Some(tests.clone());
        let open = move || open(std::mem::take(&mut tests.lock().unwrap_or_else(PoisonError::into_inner)));
        Morsel { scan_tests, ..Morsel::new(expected_rows, open) }
    }

    /// Morsels for rows that are in memory.
    pub fn of_batches(batches: &[Batch]) -> Vec<Morsel> {
        let morsel = |batches: &[Batch]| {
            let rows = batches.iter().map(|batch| batch.rows as u64).sum();
            let batches = batches.to_vec();
            Morsel::new(rows, move || Ok(Box::new(batches.into_iter().map(Ok))))
        };
        batches.chunks(Morsel::ROWS / BATCH_ROWS).map(morsel).collect()
    }

    /// The same, for a batch of any length.
    pub fn of_rows(all: &Batch) -> Vec<Morsel> {
        Morsel::of_batches(&Vec::from_iter(
            batch_ranges(0..all.rows).map(|rows| all.slice(rows.start, rows.len())),
        ))
    }

    /// How many rows a morsel has when its source is free to choose.
    pub const ROWS: usize = 8 * BATCH_ROWS;

    /// Adds an operator at the end.
    pub fn push(&mut self, operator: Arc<dyn Operator>) {
        self.operators.push(timed_operator(operator));
    }

    /// Runs it as far as it goes so far, and keeps the batches for the operators that are added later. It gives their
    /// rows, unless it failed or had too many to keep.
    pub(super) fn run_early(&mut self) -> Option<usize> {
        let mut batches = Vec::new();
        while batches.len() < MOST_KEPT_BATCHES
            && batches.last().is_none_or(Result::is_ok)
            && let Some(batch) = self.next()
        {
            batches.push(batch);
        }
        let rows =
            batches.iter().map(|batch| batch.as_ref().ok().map(|batch| batch.rows)).sum::<Option<usize>>();
        let rows = rows.filter(|_| batches.len() < MOST_KEPT_BATCHES);
        self.pending.push((self.operators.len(), Box::new(batches.into_iter())));
        self.scan_tests = None;
        rows
    }

    /// Whether its rows are still as a scan gives them.
    pub fn is_bare_scan(&self) -> bool {
        self.scan_tests.is_some() && self.operators.is_empty()
    }

    /// Drops the rows that fail `test`, inside the scan if it can.
    pub fn push_test(&mut self, test: Arc<dyn RowTest>) {
        match self.scan_tests.as_ref().filter(|_| self.is_bare_scan()) {
            Some(tests) => tests.lock().unwrap_or_else(PoisonError::into_inner).push(test),
            None => self.push(Arc::new(Passing(test))),
        }
    }
}

struct Passing(Arc<dyn RowTest>);

impl Operator for Passing {
    fn process(self: Arc<Self>, batch: Batch) -> Result<Batches> {
        self.0.keep_passing(&batch).map(one_batch)
    }
}

/// A guess at how many rows all of `morsels` handle.
pub fn expected_rows(morsels: &[Morsel]) -> u64 {
    morsels.iter().fold(0, |rows, morsel| rows.saturating_add(morsel.expected_rows))
}

impl Iterator for Morsel {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        loop {
            if let Err(cancelled) = check_cancelled() {
                return Some(Err(cancelled));
            }
            let Some((position, batches)) = self.pending.last_mut() else {
                let Some(operator) = self.operators.get(self.finished) else {
                    end_morsel();
                    return None;
                };
                let last_rows = operator.clone().finish();
                self.finished += 1;
                self.pending.extend(last_rows.map(|batches| (self.finished, batches)));
                continue;
            };
            let position = *position;
            match (batches.next(), self.operators.get(position)) {
                (None, _) => _ = self.pending.pop(),
                (Some(Ok(batch)), Some(operator)) if batch.rows > 0 => {
                    match operator.clone().process(batch.clone()) {
                        Ok(output) => self.pending.push((position + 1, output)),
                        // Spark works a row at a time, so the rows before a bad one get through, and may satisfy
                        // a LIMIT. Halving the batch finds them.
                        Err(_) if batch.rows > 1 && !operator.has_state() => {
                            self.pending.push((position, halves(&batch)))
                        }
                        Err(error) => return Some(Err(error)),
                    }
                }
                (output, _) => return output,
            }
        }
    }
}

fn halves(batch: &Batch) -> Batches {
    let half = batch.rows / 2;
    Box::new([batch.slice(0, half), batch.slice(half, batch.rows - half)].into_iter().map(Ok))
}
