//! How readers and writers come to see a directory whole, while another process writes there or after one has died.

use crate::journal::{JOURNAL, Journal};
use crate::lock::Lock;
use crate::system::Deletion;
use crate::{Location, Result, prepared};

/// How the name of a staging directory starts.
pub(crate) const STAGING: &str = ".catalyst-staging-";
/// How often a reader lists a directory that keeps changing, before it stops the writers.
const LISTINGS: usize = 4;

/// Keeps other writers out of `directory`, in which no write is left half done.
pub(crate) fn lock_for_writing(directory: &Location) -> Result<Lock> {
    let lock = Lock::take(directory)?;
    if let Some(journal) = Journal::find(directory)? {
        journal.complete(directory, &lock)?;
    }
    Ok(lock)
}

/// Waits for, or finishes, any write to `directory` that has been decided.
pub(crate) fn settle(directory: &Location) -> Result<()> {
    for directory in &with_its_table(directory) {
        if has_journal(directory)? {
            lock_for_writing(directory)?;
        }
    }
    Ok(())
}

/// What `look` sees below `root` between one write and the next.
///
/// On this machine a shared lock ensures that. Elsewhere a lock is slow to take, and a reader may have no right to
/// write one. But no write uses a name twice, so what is seen twice, with no journal in between, is whole.
pub(crate) fn at_one_moment<T: PartialEq>(root: &Location, look: impl Fn() -> Result<T>) -> Result<T> {
    if root.is_local() {
        let _locks = with_its_table(root).iter().map(lock_for_reading).collect::<Result<Vec<_>>>()?;
        return look();
    }
    let mut seen = look()?;
    for _ in 1..LISTINGS {
        settle(root)?;
        if std::mem::replace(&mut seen, look()?) == seen {
            return Ok(seen);
        }
    }
    match lock_for_writing(root) {
        Err(error) if error.is_denial() => Ok(seen),
        lock => lock.and_then(|_lock| look()),
    }
}

/// Keeps writers out of a local directory, in which no write is left half done.
pub(crate) fn lock_for_reading(directory: &Location) -> Result<Option<Lock>> {
    loop {
        let lock = Lock::share(directory);
        if !has_journal(directory)? {
            return Ok(lock);
        }
        drop(lock);
        lock_for_writing(directory)?;
    }
}

/// Deletes the staging directories that no living writer has locked. Failing to is no reason not to write.
pub(crate) fn clear_leftovers(directory: &Location) {
    let entries = directory.list().unwrap_or_default().into_iter().map(|entry| entry.location);
    for leftover in entries.filter(|entry| entry.name().starts_with(STAGING)) {
        // Its files may still be owed to a journal, which taking the directory's lock completes.
        if Lock::take_if_free(&leftover).is_some()
            && let Ok(_directory) = lock_for_writing(directory)
            && let Some(_leftover) = Lock::take_if_free(&leftover)
            && let Ok(false) = leftover.join(prepared::MARK).try_exists()
        {
            let _ = leftover.delete(Deletion::Tree);
        }
    }
}

fn has_journal(directory: &Location) -> Result<bool> {
    match directory.join(JOURNAL).try_exists() {
        // A user may be let into one partition, and not into its table.
        Err(error) if error.is_denial() => Ok(false),
        found => found,
    }
}

/// A partition such as `orders/day=1` is also written by writes to `orders`. The outermost directory comes first.
fn with_its_table(directory: &Location) -> Vec<Location> {
    let partitions = directory.ancestors().take_while(|ancestor| ancestor.name().contains('=')).count();
    let mut directories: Vec<_> = directory.ancestors().take(partitions + 1).collect();
    directories.reverse();
    directories
}
