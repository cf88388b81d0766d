//! Reading a file.

use std::fmt::{self, Debug};
use std::io::{self, Read};
use std::sync::Arc;

use crate::error::Doing;
use crate::system::Source;
use crate::{Location, Result};

/// A file that is being read, with a position of its own.
pub struct InputFile {
    source: Arc<dyn Source>,
    position: u64,
}

impl InputFile {
    /// Opens a file at its start.
    pub fn open(location: &Location) -> Result<InputFile> {
        location.system().open(location.as_path()).map(InputFile::over).doing("open", location)
    }

    pub(crate) fn over(source: Arc<dyn Source>) -> InputFile {
        InputFile { source, position: 0 }
    }

    /// Another reader of the same file, which starts at `position`.
    pub fn at(&self, position: u64) -> InputFile {
        InputFile { source: self.source.clone(), position }
    }
}

impl Read for InputFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read_at(buffer, self.position).inspect(|count| self.position += *count as u64)
    }
}

impl Debug for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("InputFile").field("position", &self.position).finish_non_exhaustive()
    }
}
