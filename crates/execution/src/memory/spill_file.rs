//! The file that one operator spills to.
//!
//! It has no name, so no other user can open it, and the system frees it however the process ends.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use catalyst_types::settings::{LOCAL_DIR, MEMORY_LIMIT};
use catalyst_types::{Error, Result};

pub(super) struct SpillFile {
    file: File,
    length: AtomicU64,
    directory: PathBuf,
}

impl SpillFile {
    pub fn create(directory: &Path) -> Result<SpillFile> {
        let file = tempfile::tempfile_in(directory).map_err(|error| cannot_spill(directory, &error))?;
        Ok(SpillFile { file, length: AtomicU64::new(0), directory: directory.into() })
    }

    /// Says where it put `bytes`. Threads may append at the same time.
    pub fn append(&self, bytes: &[u8]) -> Result<Range<u64>> {
        let start = self.length.fetch_add(bytes.len() as u64, Relaxed);
        self.file.write_all_at(bytes, start).map_err(|error| cannot_spill(&self.directory, &error))?;
        Ok(start..start + bytes.len() as u64)
    }

    pub fn read(&self, place: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file
            .read_exact_at(&mut bytes, place.start)
            .map_err(|error| cannot_spill(&self.directory, &error))?;
        Ok(bytes)
    }
}

fn cannot_spill(directory: &Path, error: &io::Error) -> Error {
    let message = format!(
        "The query needs more than its memory limit, and cannot spill to {}: {error}. Make room there, name \
         another directory in {}, or raise {}.",
        directory.display(),
        LOCAL_DIR.key,
        MEMORY_LIMIT.key
    );
    Error::new("CANNOT_SPILL", message)
}
