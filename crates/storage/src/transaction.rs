//! Changes some small files, such as a catalog's entries, all together, and together with the data that they describe.
//!
//! The changes are first written down as an *intent*, which whoever next begins a transaction carries out. If data is
//! published or moved too, that step decides: it takes a hidden *receipt* along, and the intent counts only if the
//! receipt has arrived.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::cannot;
use crate::location::stays_inside;
use crate::lock::Lock;
use crate::operations::unique_id;
use crate::recovery::{clear_leftovers, see_finished, settle};
use crate::system::Deletion;
use crate::{FileSystems, Location, Result, Staging, prepared};

const INTENT: &str = ".catalyst-intent";
const VERSION: u32 = 1;

/// The lock on a directory of small files, and the changes that are to be made under it. Nothing changes until it is
/// committed, and what is read meanwhile stays true. So to create a file only if it is absent, look and then write.
///
/// A thread that holds one must not begin another on the same directory.
pub struct Transaction {
    directory: Location,
    file_systems: FileSystems,
    lock: Lock,
    intent: Intent,
}

/// What lies beside the directory is named from their common parent, so that the two can be moved or copied together.
/// Anything else is named by its URI.
#[derive(Default, Serialize, Deserialize)]
struct Intent {
    version: u32,
    /// The URI of the directory.
    directory: String,
    receipt: Option<String>,
    /// Where the receipt stays if a move does not happen.
    unsent_receipt: Option<String>,
    /// Staging directories, each with the parts of its parent that it replaces.
    prepared: Vec<(String, Vec<PathBuf>)>,
    writes: Vec<(String, String)>,
    deletions: Vec<String>,
    /// Directories that go if the deletions leave them empty.
    emptied: Vec<String>,
}

impl Transaction {
    /// Waits for the lock on `directory`, which is made if need be, and finishes what a dead process left undone.
    pub fn begin(directory: &Location, file_systems: &FileSystems) -> Result<Transaction> {
        let intent = Intent { version: VERSION, directory: directory.uri(), ..Intent::default() };
        let lock = Lock::take(directory)?;
        let transaction =
            Transaction { directory: directory.clone(), file_systems: file_systems.clone(), lock, intent };
        let file = directory.join(INTENT);
        if let Some(bytes) = file.read()? {
            match serde_json::from_slice(&bytes) {
                Ok(left @ Intent { version: VERSION, .. }) => _ = transaction.conclude(&left, true)?,
                _ => return cannot("read", &file, "it is damaged, or its version is unknown"),
            }
        }
        Ok(transaction)
    }

    /// Waits for, or finishes, a commit that is under way. A reader calls this first. It writes nothing otherwise.
    pub fn settle(directory: &Location, file_systems: &FileSystems) -> Result<()> {
        if directory.join(INTENT).try_exists()? {
            see_finished(directory, INTENT, |directory| Transaction::begin(directory, file_systems))?;
        }
        Ok(())
    }

    /// Will create or replace a file somewhere below the directory. A reader sees all of the old text or of the new.
    pub fn write(&mut self, file: &Location, text: String) {
        self.intent.writes.push((self.name_of(file), text));
    }

    /// Will delete a file or a whole directory, anywhere, after the writes. Data that cannot be deleted at the
    /// second try stays, so that it does not hold up every later transaction.
    pub fn delete(&mut self, location: &Location) {
        self.intent.deletions.push(self.name_of(location));
    }

    /// Will remove a directory after the deletions, if it then holds nothing but what killed writers have left.
    pub fn delete_if_empty(&mut self, directory: &Location) {
        self.intent.emptied.push(self.name_of(directory));
    }

    /// Makes the changes.
    pub fn commit(self) -> Result<()> {
        self.lock.check()?;
        match (&self.intent.writes[..], self.intent.deletions.len() + self.intent.emptied.len()) {
            ([], 0) => Ok(()),
            ([(file, text)], 0) => self.locate(file, &self.intent)?.write_whole(text.as_bytes()),
            _ => self.commit_after(|| Ok(())),
        }
    }

    /// Publishes `staging` and makes the changes, or does neither.
    pub fn commit_with(self, staging: Staging) -> Result<()> {
        self.commit_with_all(vec![staging])
    }

    /// Publishes every one of `stagings` and makes the changes, or does nothing.
    pub fn commit_with_all(mut self, mut stagings: Vec<Staging>) -> Result<()> {
        for (at, outer) in stagings.iter().enumerate() {
            let mut others = stagings[..at].iter().chain(&stagings[at + 1..]);
            if let Some(inner) = others.find(|inner| outer.replaces_target_of(inner)) {
                return cannot(
                    "write in",
                    inner.target(),
                    "the same statement replaces a directory around it",
                );
            }
        }
        let Some(deciding) = stagings.pop() else { return self.commit() };
        for (directory, replaced) in stagings.iter().map(Staging::when_prepared) {
            self.intent.prepared.push((self.name_of(&directory), replaced.into()));
        }
        drop(deciding.create_file(&self.expect_receipt(deciding.target()))?);
        self.commit_after(|| {
            stagings.into_iter().try_for_each(Staging::prepare).and_then(|()| deciding.publish())
        })
    }

    /// Moves the directory `from`, if it exists, to `to`, which must be vacant, and makes the changes, or does neither.
    /// In an object store, or between file systems, that copies every file.
    pub fn commit_moving(mut self, from: &Location, to: &Location) -> Result<()> {
        if to.below(from).is_some() || !to.is_vacant()? {
            return cannot("move a directory to", to, "it is not empty, or lies inside that directory");
        }
        if !from.try_exists()? {
            return self.commit();
        }
        settle(from)?;
        if !from.shares_system(to) || !from.system().has_directories() {
            let staging = Staging::append(to)?;
            staging.copy_from(from)?;
            self.delete(from);
            return self.commit_with(staging);
        }
        let receipt = from.join(self.expect_receipt(to));
        self.intent.unsent_receipt = Some(self.name_of(&receipt));
        self.commit_after(|| {
            clear_leftovers(to);
            to.remove_if_empty();
            receipt.write(&[])?;
            from.sync()?;
            from.rename(to)?;
            [from, to].iter().filter_map(|moved| moved.parent()).try_for_each(|parent| parent.sync())
        })
    }

    fn expect_receipt(&mut self, destination: &Location) -> String {
        let name = format!(".catalyst-receipt-{}", unique_id());
        self.intent.receipt = Some(self.name_of(&destination.join(&name)));
        name
    }

    fn commit_after(&self, decide: impl FnOnce() -> Result<()>) -> Result<()> {
        self.lock.check()?;
        let text = serde_json::to_vec(&self.intent).expect("an intent is plain text");
        self.directory.join(INTENT).write_whole(&text)?;
        // A step that reports a failure may have been taken all the same, so the receipt has the last word.
        match (decide(), self.conclude(&self.intent, false)) {
            (_, Ok(true)) => Ok(()),
            (Err(error), _) => Err(error),
            (Ok(()), Err(error)) => Err(error.after_commit(&self.directory)),
            (Ok(()), Ok(false)) => {
                cannot("commit in", &self.directory, "another process has replaced the data")
            }
        }
    }

    /// Carries an intent out if it counts, forgets it, and says whether it did count.
    fn conclude(&self, intent: &Intent, is_retry: bool) -> Result<bool> {
        let locate = |name: &String| self.locate(name, intent);
        let receipt = intent.receipt.as_ref().map(locate).transpose()?;
        receipt.iter().filter_map(Location::parent).try_for_each(|destination| settle(&destination))?;
        let counts = receipt.as_ref().map_or(Ok(true), Location::try_exists)?;
        if counts {
            intent
                .prepared
                .iter()
                .try_for_each(|(name, replaced)| prepared::publish(&locate(name)?, replaced))?;
            for (file, text) in &intent.writes {
                self.lock.check()?;
                locate(file)?.write_whole(text.as_bytes())?;
            }
            intent.deletions.iter().try_for_each(|name| self.erase(&locate(name)?, is_retry))?;
            for name in &intent.emptied {
                let directory = locate(name)?;
                clear_leftovers(&directory);
                directory.remove_if_empty();
            }
        }
        let stagings = intent.prepared.iter().map(|(name, _)| name);
        stagings
            .chain(&intent.unsent_receipt)
            .chain(&intent.receipt)
            .try_for_each(|name| self.erase(&locate(name)?, is_retry))?;
        self.lock.check()?;
        self.directory.join(INTENT).delete(Deletion::File)?;
        self.directory.sync().map(|()| counts)
    }

    fn erase(&self, location: &Location, is_retry: bool) -> Result<()> {
        self.lock.check()?;
        match location.delete(Deletion::Tree) {
            Err(_) if is_retry && location.below(&self.directory).is_none() => Ok(()),
            deleted => deleted.and_then(|()| location.parent().as_ref().map_or(Ok(()), Location::sync)),
        }
    }

    fn name_of(&self, location: &Location) -> String {
        let beside = self.directory.parent().and_then(|parent| location.below(&parent)?.to_str());
        beside.map_or_else(|| location.uri(), |path| format!("./{path}"))
    }

    fn locate(&self, name: &str, intent: &Intent) -> Result<Location> {
        match (name.strip_prefix("./").map(Path::new), self.directory.parent()) {
            (Some(path), Some(parent)) if stays_inside(path) => Ok(parent.join(path)),
            (None, _) if intent.directory == self.directory.uri() => self.file_systems.stored(name),
            // In a copy of the directory, the intent must not touch the original's data.
            _ => cannot(
                "follow",
                &self.directory.join(INTENT),
                format!("it was written in {}", intent.directory),
            ),
        }
    }
}
