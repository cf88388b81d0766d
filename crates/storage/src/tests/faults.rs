//! A file system that fails at a chosen step, and can make the local disk behave as a server does.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Location;
use crate::lease::EXPIRY;
use crate::system::{Deletion, FileSystem, Sink, Source, Status};

/// What a file system is made to look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Itself,
    /// A local disk that cannot exchange directories.
    MountPoint,
    /// No exchange and no locks, like HDFS.
    Server,
    /// No directories either, and a rename is a copy and a deletion, like S3.
    ObjectStore,
}

/// What happens at the chosen step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Neither it nor any later step is taken.
    Crash,
    /// It fails, and the process goes on.
    Failure,
    /// It is taken, and is reported to have failed.
    LostAnswer,
    /// Steps are now the requests that change nothing, and one of them fails.
    FailedLook,
    /// It and all later steps are forbidden.
    Denial,
}

#[derive(Clone)]
pub struct Faulty {
    real: Location,
    manner: Manner,
    fault: Option<(Fault, usize)>,
    steps: Arc<AtomicUsize>,
    /// Files that are made to look old, as if the process that wrote them had died some time ago.
    aged: HashSet<PathBuf>,
}

impl Faulty {
    pub fn over(real: &Location, manner: Manner) -> Faulty {
        Faulty { real: real.clone(), manner, fault: None, steps: Arc::default(), aged: HashSet::new() }
    }

    pub fn failing(self, fault: Fault, step: usize) -> Faulty {
        Faulty { fault: Some((fault, step)), ..self }
    }

    pub fn aging(self, files: impl IntoIterator<Item = Location>) -> Faulty {
        Faulty { aged: files.into_iter().map(|file| file.as_path().into()).collect(), ..self }
    }

    pub fn root(&self) -> Location {
        Location::new(Arc::new(self.clone()), self.real.as_path())
    }

    /// Whether the chosen step has been reached.
    pub fn has_failed(&self) -> bool {
        self.fault.is_some_and(|(_, step)| self.steps.load(Ordering::SeqCst) > step)
    }

    fn counts_looks(&self) -> bool {
        matches!(self.fault, Some((Fault::FailedLook, _)))
    }

    /// The real file system, for a request that changes nothing.
    fn look(&self) -> io::Result<&dyn FileSystem> {
        let now = self.counts_looks().then(|| self.steps.fetch_add(1, Ordering::SeqCst));
        match now.is_some() && now == self.fault.map(|(_, step)| step) {
            true => Err(io::Error::other("injected")),
            false => Ok(self.real.system()),
        }
    }

    fn step<T>(&self, take: impl FnOnce(&dyn FileSystem) -> io::Result<T>) -> io::Result<T> {
        if self.counts_looks() {
            return take(self.real.system());
        }
        let now = self.steps.fetch_add(1, Ordering::SeqCst);
        let injected = io::Error::other("injected");
        match self.fault {
            Some((Fault::Denial, step)) if now >= step => Err(ErrorKind::PermissionDenied.into()),
            Some((Fault::Crash, step)) if now >= step => Err(injected),
            Some((Fault::Failure, step)) if now == step => Err(injected),
            Some((Fault::LostAnswer, step)) if now == step => take(self.real.system()).and(Err(injected)),
            _ => take(self.real.system()),
        }
    }
}

impl FileSystem for Faulty {
    fn origin(&self) -> &str {
        self.real.system().origin()
    }

    fn is_local(&self) -> bool {
        self.real.is_local() && matches!(self.manner, Manner::Itself | Manner::MountPoint)
    }

    fn has_directories(&self) -> bool {
        self.real.system().has_directories() && self.manner != Manner::ObjectStore
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        self.look()?.status(path)
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<(OsString, Status)>> {
        let mut entries = self.look()?.list(directory)?;
        for (_, status) in entries.iter_mut().filter(|(name, _)| self.aged.contains(&directory.join(name))) {
            status.modified -= 2 * EXPIRY;
        }
        Ok(entries)
    }

    fn open(&self, file: &Path) -> io::Result<Arc<dyn Source>> {
        self.look()?.open(file)
    }

    fn create(&self, file: &Path) -> io::Result<Box<dyn Sink>> {
        // Where there are directories, a file is seen empty before it is seen whole.
        let started = self.has_directories().then(|| self.step(|real| real.create(file))).transpose()?;
        Ok(Box::new(FaultyFile { system: self.clone(), path: file.into(), started, bytes: Vec::new() }))
    }

    fn create_directory(&self, directory: &Path) -> io::Result<()> {
        self.step(|real| real.create_directory(directory))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        assert!(self.has_directories());
        self.step(|real| real.rename(from, to))
    }

    fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step(|_| self.real.moved_to(from).copy(&self.real.moved_to(to)).map_err(io::Error::other))
    }

    fn sync(&self, _: &Path) -> io::Result<()> {
        if self.is_local() { self.look().map(drop) } else { Ok(()) }
    }

    fn swap_in(&self, from: &Path, to: &Path, exchange: bool) -> io::Result<()> {
        match self.manner {
            Manner::Itself => self.step(|real| real.swap_in(from, to, exchange)),
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }

    fn delete(&self, path: &Path, what: Deletion) -> io::Result<()> {
        // Deleting a tree is many steps, and may stop after its first file.
        if what == Deletion::Tree
            && let Some((first, _)) = self.list(path).unwrap_or_default().first()
        {
            self.step(|real| real.delete(&path.join(first), what))?;
        }
        self.step(|real| real.delete(path, what))
    }
}

struct FaultyFile {
    system: Faulty,
    path: PathBuf,
    started: Option<Box<dyn Sink>>,
    bytes: Vec<u8>,
}

impl Write for FaultyFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for FaultyFile {
    fn finish(self: Box<Self>) -> io::Result<()> {
        self.system.clone().step(|real| {
            let mut sink = self.started.map_or_else(|| real.create(&self.path), Ok)?;
            sink.write_all(&self.bytes)?;
            sink.finish()
        })
    }
}
