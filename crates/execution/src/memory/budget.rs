//! How much memory there is, and how much of it is in use.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use catalyst_types::SqlConf;
use catalyst_types::settings::{LOCAL_DIR, MEMORY_LIMIT};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::Store;

/// The memory of one query, and where it spills.
#[derive(Clone)]
pub struct Memory {
    budget: Arc<Budget>,
    pub(super) spill_directory: PathBuf,
}

struct Budget {
    /// `None` leaves it to the machine.
    limit: Option<usize>,
    used: AtomicUsize,
}

impl Memory {
    /// Queries that run at the same time under the same limit share it.
    pub fn new(conf: &SqlConf) -> Memory {
        static IN_USE: Mutex<Vec<Weak<Budget>>> = Mutex::new(Vec::new());
        let limit = conf.get(&MEMORY_LIMIT).0;
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|budget| budget.strong_count() > 0);
        let shared = in_use.iter().filter_map(Weak::upgrade).find(|budget| budget.limit == limit);
        let budget = shared.unwrap_or_else(|| {
            let budget = Arc::new(Budget { limit, used: AtomicUsize::new(0) });
            in_use.push(Arc::downgrade(&budget));
            budget
        });
        let spill_directory = match conf.get(&LOCAL_DIR).split(',').next().map(str::trim) {
            None | Some("") => std::env::temp_dir(),
            Some(first) => first.into(),
        };
        Memory { budget, spill_directory }
    }

    /// A new operator's part of it.
    pub fn store(&self) -> Arc<Store> {
        Arc::new(Store::new(self.clone()))
    }

    pub(super) fn limit(&self) -> usize {
        static MOST_OF_MACHINE: LazyLock<usize> = LazyLock::new(|| machine_bytes() / 4 * 3);
        self.budget.limit.unwrap_or_else(|| *MOST_OF_MACHINE)
    }

    /// Takes `bytes` more for an operator that has `held` already, unless they are too many.
    ///
    /// An operator may have three quarters of what the others leave. So the next one always finds some room, though
    /// this one's rows are still waiting to be read. A small operator is never refused.
    pub(super) fn take(&self, bytes: usize, held: usize) -> bool {
        let (limit, own) = (self.limit(), held.saturating_add(bytes));
        let take = |used: usize| {
            let used = used.checked_add(bytes)?;
            (own <= limit / 256 || own / 3 < limit.saturating_sub(used)).then_some(used)
        };
        self.budget.used.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.budget.used.fetch_sub(bytes, Relaxed);
    }
}

/// What the machine has, or what this process's control group allows if that is less.
fn machine_bytes() -> usize {
    let Ok(mut system) = System::new() else { return usize::MAX };
    system.refresh_memory();
    let group = sysinfo::get_current_pid().ok().and_then(|id| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
        system.process(id)?.cgroup_limits()
    });
    let groups = [group, system.cgroup_limits()].into_iter().flatten().map(|group| group.total_memory);
    let least = groups.chain([system.total_memory()]).filter(|bytes| *bytes > 0).min();
    least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}
