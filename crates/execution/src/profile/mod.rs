//! Measures the rows, time and memory of each operator, in a job that is [profiled](crate::Job::profiled).
//!
//! As a plan is started, each operator gets a [`Node`], and the nodes form a tree like the plan's. `clock.rs` charges
//! every moment of each thread to one node, `wrappers.rs` does so for the steps of a morsel, and `report.rs` cuts the
//! tree into pipelines. In any other job there is no node, so nothing is wrapped and no clock is read.

mod clock;
mod report;
mod wrappers;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use catalyst_types::Result;
pub use clock::{Account, charge, waiting};
pub use report::{Measurement, Profile, Role};
pub use wrappers::{timed_batches, timed_operator};

use crate::job::with_current;
use crate::schedule::Morsel;

/// What is known of one operator.
#[derive(Default)]
struct Node {
    label: String,
    inputs: Recording,
    /// The input whose batches pass through it. It uses the others up first.
    streamed_input: OnceLock<usize>,
    /// Whether the operators under it count as part of it.
    is_opaque: AtomicBool,
    /// The time until its first row could be asked for, and the time after.
    taking_nanos: AtomicU64,
    giving_nanos: AtomicU64,
    rows: AtomicU64,
    bytes: AtomicUsize,
    spilled_bytes: AtomicUsize,
}

/// Some nodes, in the order that they ran.
#[derive(Default)]
pub struct Recording(Mutex<Vec<Arc<Node>>>);

impl Recording {
    /// Does `work` as a new node.
    fn add<T>(&self, label: String, work: impl FnOnce() -> T) -> T {
        let node = Arc::new(Node { label, ..Node::default() });
        let outcome = charge(Some(Account::taking(node.clone())), work);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(node);
        outcome
    }

    fn nodes(&self) -> Vec<Arc<Node>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn current() -> Option<Arc<Node>> {
    Account::current().map(|account| account.node)
}

/// Runs a whole query, whose rows end up in what `label` names.
pub fn destination<T>(label: impl FnOnce() -> String, run: impl FnOnce() -> T) -> T {
    match with_current(|job| job.recording.clone()).flatten() {
        Some(recording) if current().is_none_or(|node| !node.is_opaque.load(Relaxed)) => {
            recording.add(label(), run)
        }
        _ => run(),
    }
}

/// Starts an input of the current operator.
pub fn operator(
    label: impl FnOnce() -> String,
    start: impl FnOnce() -> Result<Vec<Morsel>>,
) -> Result<Vec<Morsel>> {
    match current().filter(|reader| !reader.is_opaque.load(Relaxed)) {
        Some(reader) => reader.inputs.add(label(), || start().map(wrappers::counted)),
        None => start(),
    }
}

/// Does `work`, which starts any number of queries, as the current operator's own.
pub fn opaque<T>(work: impl FnOnce() -> T) -> T {
    current().inspect(|node| node.is_opaque.store(true, Relaxed));
    work()
}

/// Notes that the current operator is in the same pipeline as its input at `index`.
pub fn streams_input(index: usize) {
    current().filter(|node| !node.is_opaque.load(Relaxed)).inspect(|node| _ = node.streamed_input.set(index));
}

/// Notes that `rows` more have reached the current [`destination`].
pub fn delivered(rows: usize) {
    current().filter(|node| !node.is_opaque.load(Relaxed)).inspect(|node| node.count(rows));
}

/// Notes how much the current operator holds now. The most is kept.
pub fn holds(bytes: impl FnOnce() -> usize) {
    current().inspect(|node| _ = node.bytes.fetch_max(bytes(), Relaxed));
}

/// Notes that the current operator has written `bytes` more to disk.
pub fn spilled(bytes: usize) {
    current().inspect(|node| _ = node.spilled_bytes.fetch_add(bytes, Relaxed));
}

impl Node {
    fn count(&self, rows: usize) {
        self.rows.fetch_add(rows as u64, Relaxed);
    }
}
