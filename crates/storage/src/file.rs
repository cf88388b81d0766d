//! Open files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use crate::error::Doing;
use crate::{Location, Result};

/// How many written bytes may wait in memory before the system is asked to start on them.
const WRITE_BACK_BYTES: u64 = 4 << 20;

/// A file that is being read, with a position of its own.
#[derive(Debug)]
pub struct InputFile {
    file: Arc<File>,
    position: u64,
}

impl InputFile {
    /// Opens a file at its start.
    pub fn open(location: &Location) -> Result<InputFile> {
        let path = location.as_path();
        Ok(InputFile { file: Arc::new(File::open(path).doing("open", path)?), position: 0 })
    }

    /// Another reader of the same file, which starts at `position`.
    pub fn at(&self, position: u64) -> InputFile {
        InputFile { file: self.file.clone(), position }
    }
}

impl Read for InputFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.position).inspect(|count| self.position += *count as u64)
    }
}

/// A new file in a [`Staging`](crate::Staging) directory. It has no buffer.
#[derive(Debug)]
pub struct OutputFile {
    file: File,
    written: u64,
    handed_over: u64,
}

impl OutputFile {
    pub(crate) fn create(path: &Path) -> Result<OutputFile> {
        Ok(OutputFile { file: File::create_new(path).doing("create", path)?, written: 0, handed_over: 0 })
    }

    /// Lets the disk work while the query does, so that the final sync has little left to wait for. Linux
    /// starts writing a range when told that it will not be needed. This is only advice, so a failure does
    /// not matter.
    fn start_write_back(&mut self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, self.handed_over, None, rustix::fs::Advice::DontNeed);
        self.handed_over = self.written;
    }
}

impl Write for OutputFile {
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

/// Waits until a file's contents, or a directory's entries, would survive a power cut.
pub(crate) fn sync(path: &Path) -> Result<()> {
    File::open(path).and_then(|file| file.sync_all()).doing("sync", path)
}
