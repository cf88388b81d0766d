//! How readers and writers come to see a directory whole, while another process writes there or after one has died.

use std::time::Duration;

use crate::error::cannot;
use crate::journal::{JOURNAL, Journal, SUCCESS};
use crate::lease::Lease;
use crate::lock::Lock;
use crate::system::Deletion;
use crate::{Entry, Location, Result, prepared};

/// How the name of a staging directory starts.
pub(crate) const STAGING: &str = ".catalyst-staging-";
/// How often a reader lists a directory that keeps changing, before it stops the writers.
const LISTINGS: usize = 4;
/// S3 keeps times in whole seconds.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// Keeps other writers out of `directory`, in which no write is left half done.
pub(crate) fn lock_for_writing(directory: &Location) -> Result<Lock> {
    let lock = Lock::take(directory)?;
    if let Some(journal) = Journal::find(directory)? {
        journal.complete(directory, &lock)?;
    }
    Ok(lock)
}

/// For a reader that has found `marker` in `directory`, which says that a write is half done. `finish` takes the lock
/// and finishes it. A user who may not write can only wait for the writer, and gets `None`.
pub(crate) fn see_finished<T>(
    directory: &Location,
    marker: &str,
    finish: impl FnOnce(&Location) -> Result<T>,
) -> Result<Option<T>> {
    match finish(directory) {
        Err(error) if error.is_denial() => match Lease::outwait(directory, &directory.join(marker))? {
            true => Ok(None),
            false => cannot(
                "read",
                directory,
                "a write there was cut short, and its next use by a user who may write there will finish it",
            ),
        },
        finished => finished.map(Some),
    }
}

/// Waits for, or finishes, any write to `directory` that has been decided.
pub(crate) fn settle(directory: &Location) -> Result<()> {
    for directory in &with_its_table(directory) {
        if has_journal(directory)? {
            see_finished(directory, JOURNAL, lock_for_writing)?;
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
    match with_its_table(root).iter().map(lock_for_writing).collect::<Result<Vec<_>>>() {
        Err(error) if error.is_denial() => between_writes(root, look),
        locks => locks.and_then(|_locks| look()),
    }
}

/// The last resort of a reader that may not lock. Other programs may be all that keeps changing the directory, as with
/// a log. Each of this crate's writes ends with a new `_SUCCESS`, which tells if one came in between.
fn between_writes<T>(root: &Location, look: impl Fn() -> Result<T>) -> Result<T> {
    let last_writes = || -> Result<Vec<_>> {
        settle(root)?;
        let time = |at: &Location| Ok(at.join(SUCCESS).status()?.map(|status| status.modified));
        with_its_table(root).iter().map(time).collect()
    };
    let before = last_writes()?;
    std::thread::sleep(CLOCK_TICK);
    let seen = look()?;
    match last_writes()? == before {
        true => Ok(seen),
        false => cannot("read", root, "it is written again before it can be listed"),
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
        see_finished(directory, JOURNAL, lock_for_writing)?;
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

/// Whether a directory on a server is only there to hold its first write, which is not decided yet or never will be.
pub(crate) fn is_unborn(directory: &Location) -> Result<bool> {
    if directory.is_local() || directory.join(SUCCESS).try_exists()? {
        return Ok(false);
    }
    let entries = directory.list()?;
    let is_undecided = |entry: &Entry| entry.is_bookkeeping() && entry.location.name() != JOURNAL;
    Ok(!entries.is_empty() && entries.iter().all(is_undecided))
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
