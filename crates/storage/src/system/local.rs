//! This machine's disks.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::Arc;

use rustix::fs::{Access, CWD, RenameFlags, access, renameat_with};

use super::{Deletion, FileSystem, Kind, Sink, Source, Status};
use crate::error::unless_missing;

/// How many written bytes may wait in memory before the system is asked to start on them.
const WRITE_BACK_BYTES: u64 = 4 << 20;
/// How often a directory is made again, when other writers keep removing it because it is empty.
const ATTEMPTS: usize = 100;

pub(crate) struct Local;

impl FileSystem for Local {
    fn origin(&self) -> &str {
        "file:"
    }

    fn is_local(&self) -> bool {
        true
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        status_of(&path.metadata()?)
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<(OsString, Status)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let Some(own) = unless_missing(entry.metadata())? else { continue };
            let followed = own.is_symlink().then(|| entry.path().metadata().ok()).flatten();
            let status = status_of(followed.as_ref().unwrap_or(&own))?;
            entries.push((entry.file_name(), Status { is_link: own.is_symlink(), ..status }));
        }
        Ok(entries)
    }

    fn open(&self, file: &Path) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(File::open(file)?))
    }

    fn create(&self, file: &Path) -> io::Result<Box<dyn Sink>> {
        // What is there may be a link, which must not be written through.
        unless_missing(fs::remove_file(file))?;
        let file = making(file.parent().unwrap_or(file), || File::create_new(file))?;
        Ok(Box::new(NewFile { file, written: 0, handed_over: 0 }))
    }

    fn create_directory(&self, directory: &Path) -> io::Result<()> {
        fs::create_dir_all(directory)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        from.symlink_metadata()?;
        making(to.parent().unwrap_or(to), || fs::rename(from, to))
    }

    fn swap_in(&self, from: &Path, to: &Path, exchange: bool) -> io::Result<()> {
        let how = if exchange { RenameFlags::EXCHANGE } else { RenameFlags::NOREPLACE };
        Ok(renameat_with(CWD, from, CWD, to, how)?)
    }

    fn delete(&self, path: &Path, what: Deletion) -> io::Result<()> {
        match what {
            Deletion::EmptyDirectory => fs::remove_dir(path),
            Deletion::Tree if path.symlink_metadata()?.is_dir() => fs::remove_dir_all(path),
            Deletion::Tree | Deletion::File => fs::remove_file(path),
        }
    }

    fn sync(&self, path: &Path) -> io::Result<()> {
        File::open(path)?.sync_all()
    }

    fn check_movable(&self, subdirectory: &Path) -> io::Result<()> {
        if subdirectory.metadata()?.dev() != subdirectory.join("..").metadata()?.dev() {
            return Err(io::Error::other("it is a mount point"));
        }
        Ok(access(subdirectory, Access::WRITE_OK)?)
    }
}

/// Does what needs `directory`, which is made if it proves to be missing.
pub(crate) fn making<T>(directory: &Path, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let mut outcome = attempt();
    for _ in 0..ATTEMPTS {
        if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            break;
        }
        outcome = fs::create_dir_all(directory).and_then(|()| attempt());
    }
    outcome
}

fn status_of(found: &Metadata) -> io::Result<Status> {
    let kind = match found.file_type() {
        kind if kind.is_file() => Kind::File { size: found.len() },
        kind if kind.is_dir() => Kind::Directory,
        _ => Kind::Other,
    };
    Ok(Status { kind, is_link: false, modified: found.modified()? })
}

impl Source for File {
    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        FileExt::read_at(self, buffer, position)
    }
}

struct NewFile {
    file: File,
    written: u64,
    handed_over: u64,
}

impl NewFile {
    /// Lets the disk work while the query does, so that the final sync has little left to wait for. Linux
    /// starts writing a range when told that it will not be needed. This is only advice, so a failure does
    /// not matter.
    fn start_write_back(&mut self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, self.handed_over, None, rustix::fs::Advice::DontNeed);
        self.handed_over = self.written;
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.written += count as u64;
        if self.written - self.handed_over >= WRITE_BACK_BYTES {
            self.start_write_back();
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for NewFile {
    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
