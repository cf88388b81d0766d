//! Lets one [`Transaction`](crate::Transaction) publish into several directories.
//!
//! Only one of those writes can be the step that decides. The others are *prepared* first: their files are made
//! durable, and marked so that nobody clears them away. Whoever concludes the transaction publishes or deletes them.

use std::path::PathBuf;

use crate::journal::{Journal, SUCCESS};
use crate::recovery::lock_for_writing;
use crate::system::Deletion;
use crate::walk::files_below;
use crate::{Location, Result};

/// It is published with the files, so it is in the staging directory only for as long as they are still owed.
pub(crate) const MARK: &str = ".catalyst-prepared";

/// Publishes the prepared directory `staging` into its parent, unless that has been done.
pub(crate) fn publish(staging: &Location, replaced: &[PathBuf]) -> Result<()> {
    let Some(target) = staging.parent() else { return Ok(()) };
    let lock = lock_for_writing(&target)?;
    if staging.join(MARK).try_exists()? {
        let files = files_below(staging)?;
        let names = files.iter().filter_map(|file| file.below(staging)).filter(|name| *name != SUCCESS);
        let journal = Journal::plan(
            &target,
            staging,
            names.chain([MARK.as_ref()]).map(PathBuf::from).collect(),
            replaced,
        )?;
        lock.check()?;
        journal.commit(&target)?;
        journal.complete(&target, &lock)?;
    }
    target.join(MARK).delete(Deletion::File)
}
