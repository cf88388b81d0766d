//! Writing a file, and keeping count of those that a write has made.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Doing, cannot};
use crate::system::Sink;
use crate::{Location, Result};

/// A new file in a [`Staging`](crate::Staging) directory. It needs no buffer for writes of some kilobytes.
///
/// Dropping it ends the file. If that fails, or a write did, the staging directory cannot be published.
pub struct OutputFile {
    /// `None` once a write has failed.
    sink: Option<Box<dyn Sink>>,
    name: PathBuf,
    ledger: Ledger,
}

/// The files of one write, by their paths in its directory, and how each has ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Mutex<BTreeMap<PathBuf, io::Result<()>>>>);

impl Ledger {
    pub fn create(&self, directory: &Location, name: PathBuf) -> Result<OutputFile> {
        let file = directory.join(&name);
        if self.record(name.clone(), Err(io::Error::other("it was never finished"))) {
            return cannot("create", &file, "this write already has such a file");
        }
        let sink = file.system().create(file.as_path()).doing("create", &file)?;
        Ok(OutputFile { sink: Some(sink), name, ledger: self.clone() })
    }

    /// Notes how a file stands, and says whether it was known before.
    pub fn record(&self, name: PathBuf, outcome: io::Result<()>) -> bool {
        self.files().insert(name, outcome).is_some()
    }

    /// The names of the files, in order, if all of them are whole.
    pub fn close(&self, directory: &Location) -> Result<Vec<PathBuf>> {
        let files = std::mem::take(&mut *self.files());
        files
            .into_iter()
            .map(|(name, end)| end.doing("write", &directory.join(&name)).map(|()| name))
            .collect()
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, io::Result<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sink = self.sink.as_mut().ok_or_else(|| io::Error::other("an earlier write failed"))?;
        let written = sink.write(bytes);
        if written.as_ref().is_err_and(|error| error.kind() != ErrorKind::Interrupted) {
            self.sink = None;
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if let Some(sink) = self.sink.take() {
            self.ledger.record(std::mem::take(&mut self.name), sink.finish());
        }
    }
}

impl Debug for OutputFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OutputFile").field("name", &self.name).finish_non_exhaustive()
    }
}
