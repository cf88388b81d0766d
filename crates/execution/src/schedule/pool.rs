//! The worker threads, and when to do without them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use catalyst_types::{Error, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Morsel, expected_rows};
use crate::job::{Inherited, check_cancelled};
use crate::profile::waiting;

/// Below this many rows, waking other threads costs more than it saves. Tests use threads sooner.
const ROWS_WORTH_SHARING: u64 = if cfg!(test) { 200 } else { 20_000 };

/// Arrow and the readers of files recurse over nested types, and do not ask for more stack as they go.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` with a stack about as large as a worker's, whichever thread calls.
pub fn with_worker_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// Where a job runs.
#[derive(Clone, Copy)]
pub enum Threads {
    Caller,
    Pool(&'static ThreadPool),
}

impl Threads {
    /// The threads for a job of about `rows` rows. The pool is started by the first job that needs it.
    ///
    /// It is not rayon's global pool, because a query blocks its caller, which may be one of that pool's threads.
    pub fn for_rows(rows: u64) -> Threads {
        static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
        if rows < ROWS_WORTH_SHARING {
            return Threads::Caller;
        }
        let start = || {
            ThreadPoolBuilder::new()
                .stack_size(STACK_BYTES)
                .thread_name(|index| format!("catalyst-{index}"))
                .build()
                .ok()
        };
        POOL.get_or_init(start).as_ref().map_or(Threads::Caller, Threads::Pool)
    }

    pub fn for_morsels(morsels: &[Morsel]) -> Threads {
        Threads::for_rows(if morsels.len() > 1 { expected_rows(morsels) } else { 0 })
    }

    pub fn count(self) -> usize {
        match self {
            Threads::Caller => 1,
            Threads::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Runs `work` on each item, and keeps the results in order. Once the query is cancelled, no item is started.
    pub fn map<T: Send, U: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let work = |item| check_cancelled().and_then(|()| catching_panics(|| work(item)));
        match self {
            Threads::Caller => items.into_iter().map(work).collect(),
            Threads::Pool(pool) => {
                let inherited = Inherited::from_this_thread();
                let task = |item| inherited.run(|| work(item));
                waiting(|| pool.install(|| items.into_par_iter().with_max_len(1).map(task).collect()))
            }
        }
    }
}

/// Turns a panic into an error, which stops the query's other workers like any other.
pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::internal(format!("A task panicked: {}", message.unwrap_or("no message"))))
    })
}
