//! A handle on running queries, through which another thread can watch them or cancel them.
//!
//! No operator is passed the handle. It is the *current job* of the thread that runs the query, and the workers
//! [inherit](Inherited) it with each task. Cancelling sets a flag, which every long loop [looks at](check_cancelled).
//! From there it is an error like any other: the workers stop, and a write drops its unpublished files.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use catalyst_types::{Result, bail};

use crate::notices::{NulledFields, Readers};
use crate::profile::{Account, Profile, Recording, charge};

thread_local! {
    static CURRENT: RefCell<Option<Job>> = const { RefCell::new(None) };
}

/// Cancels, follows and profiles the statements that are [run](Job::run) under it. Clones are the same job.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    counters: Arc<Counters>,
    pub(crate) readers: Arc<Readers>,
    pub(crate) recording: Option<Arc<Recording>>,
}

#[derive(Default)]
struct Counters {
    pipeline: AtomicUsize,
    done: AtomicUsize,
    total: AtomicUsize,
}

/// How far a job has come. Pipelines run one after another, and a later one's size is not known until it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// How many pipelines have started.
    pub pipeline: usize,
    /// How many morsels of the latest have ended. A morsel is a piece of its input, such as a Parquet row group.
    pub done: usize,
    /// How many morsels it has.
    pub total: usize,
}

impl Job {
    /// A job that is also cancelled by setting `flag`, which is all that a signal handler may do.
    pub fn cancelled_by(flag: Arc<AtomicBool>) -> Job {
        Job { cancelled: flag, ..Job::default() }
    }

    /// Makes it measure each operator, for [`profile`](Job::profile).
    pub fn profiled(self) -> Job {
        Job { recording: Some(Arc::default()), ..self }
    }

    /// Does `work`. Whatever it runs from this thread, in any session, is part of this job.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        Inherited { job: Some(self.clone()), account: None }.run(work)
    }

    /// Makes its running statement, and all later ones, fail with `OPERATION_CANCELED`. It does not wait for that.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails with `OPERATION_CANCELED` if it has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            bail!("OPERATION_CANCELED", "The statement was cancelled.");
        }
        Ok(())
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let Counters { pipeline, done, total } = &*self.counters;
        let total = total.load(Relaxed);
        Progress { pipeline: pipeline.load(Relaxed), done: done.load(Relaxed).min(total), total }
    }

    /// The Hive text tables in which it has read fields as NULL that were not written so.
    pub fn nulled_fields(&self) -> Vec<NulledFields> {
        self.readers.nulled_fields()
    }

    /// What was measured in the queries that have ended, well or not. It is empty unless the job is
    /// [profiled](Job::profiled).
    pub fn profile(&self) -> Profile {
        self.recording.as_deref().map(Profile::of).unwrap_or_default()
    }
}

/// Asks this thread's job, if it has one.
pub(crate) fn with_current<T>(ask: impl FnOnce(&Job) -> T) -> Option<T> {
    CURRENT.with_borrow(|job| job.as_ref().map(ask))
}

/// Fails if this thread's job has been cancelled. It is cheap enough to call for each batch.
pub(crate) fn check_cancelled() -> Result<()> {
    with_current(Job::check).unwrap_or(Ok(()))
}

pub(crate) fn start_pipeline(morsels: usize) {
    with_current(|Job { counters, .. }| {
        counters.pipeline.fetch_add(1, Relaxed);
        counters.done.store(0, Relaxed);
        counters.total.store(morsels, Relaxed);
    });
}

pub(crate) fn end_morsel() {
    with_current(|job| job.counters.done.fetch_add(1, Relaxed));
}

/// What a task takes from the thread that hands it out: the job, and the operator that its time counts towards.
pub(crate) struct Inherited {
    job: Option<Job>,
    account: Option<Account>,
}

impl Inherited {
    pub fn from_this_thread() -> Inherited {
        Inherited { job: with_current(Job::clone), account: Account::current() }
    }

    pub fn run<T>(&self, task: impl FnOnce() -> T) -> T {
        /// A waiting worker may take up another query's task, so the job before is put back, even after a panic.
        struct Restore(Option<Job>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _outer = Restore(CURRENT.replace(self.job.clone()));
        charge(self.account.clone(), task)
    }
}
