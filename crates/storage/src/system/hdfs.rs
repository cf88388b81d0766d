//! HDFS, through its own protocol and with no JVM. The client pages through listings, and fails over between servers.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use hdfs_native::acl::FsAction;
use hdfs_native::client::FileStatus;
use hdfs_native::file::FileWriter;
use hdfs_native::{Client, ClientBuilder, HdfsError, WriteOptions};

use super::read_ahead::ReadAhead;
use super::runtime::{self, wait};
use super::{Connection, Deletion, FileSystem, Kind, Sink, Source, Status, text_of};
use crate::settings::Settings;

const DEFAULT_PORT: u16 = 8020;
/// With no other name node to fail over to, the client's usual 15 attempts would only delay the error by minutes.
const LONE_ATTEMPTS: (&str, &str) = ("dfs.client.failover.max.attempts", "3");
/// The client takes the user's umask from this.
const DIRECTORY_PERMISSIONS: u32 = 0o777;

pub(crate) struct Hdfs {
    origin: String,
    /// The origin with its port, unless it names a group of name nodes.
    address: String,
    settings: Arc<Settings>,
    client: Connection<Client>,
}

impl Hdfs {
    pub fn new(authority: &str, settings: Arc<Settings>) -> Hdfs {
        let origin = format!("hdfs://{authority}");
        let address = match authority.contains(':')
            || settings.get(&format!("dfs.ha.namenodes.{authority}")).is_some()
        {
            true => origin.clone(),
            false => format!("{origin}:{DEFAULT_PORT}"),
        };
        Hdfs { origin, address, settings, client: Connection::default() }
    }

    fn client(&self) -> io::Result<&Client> {
        self.client.get(|| {
            let is_lone = self.address.matches(':').count() > 1;
            let defaults = is_lone.then_some((LONE_ATTEMPTS.0, LONE_ATTEMPTS.1.to_string()));
            let builder =
                ClientBuilder::new().with_url(&self.address).with_io_runtime(runtime::handle().clone());
            builder.with_config(defaults.into_iter().chain(self.settings.all())).build().map_err(failure)
        })
    }
}

impl FileSystem for Hdfs {
    fn origin(&self) -> &str {
        &self.origin
    }

    fn identity(&self) -> &str {
        &self.address
    }

    fn home(&self) -> Option<PathBuf> {
        Some(self.settings.home())
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        ask(self.client()?.get_file_info(text_of(path)?)).map(|found| status_of(&found))
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<(OsString, Status)>> {
        // A file lists as itself.
        let entry = |found: &FileStatus| {
            let name = Path::new(&found.path).strip_prefix(directory).ok()?.file_name()?;
            Some((name.into(), status_of(found)))
        };
        Ok(ask(self.client()?.list_status(text_of(directory)?, false))?.iter().filter_map(entry).collect())
    }

    fn open(&self, file: &Path) -> io::Result<Arc<dyn Source>> {
        let reader = ask(self.client()?.read(text_of(file)?))?;
        let size = reader.file_length() as u64;
        let fetch = move |range: Range<u64>| {
            ask(reader.read_range(range.start as usize, (range.end - range.start) as usize))
        };
        Ok(Arc::new(ReadAhead::new(size, fetch)))
    }

    fn create(&self, file: &Path) -> io::Result<Box<dyn Sink>> {
        let writer = ask(self.client()?.create(text_of(file)?, WriteOptions::default().overwrite(true)))?;
        Ok(Box::new(NewFile(writer)))
    }

    fn create_directory(&self, directory: &Path) -> io::Result<()> {
        ask(self.client()?.mkdirs(text_of(directory)?, DIRECTORY_PERMISSIONS, true))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let rename = || ask(self.client()?.rename(text_of(from)?, text_of(to)?, true));
        match rename() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.status(from)?;
                self.create_directory(to.parent().unwrap_or(to)).and_then(|()| rename())
            }
            renamed => renamed,
        }
    }

    fn delete(&self, path: &Path, what: Deletion) -> io::Result<()> {
        if what == Deletion::EmptyDirectory && !self.status(path)?.is_directory() {
            return Err(io::Error::other("it is a file"));
        }
        ask(self.client()?.delete(text_of(path)?, what == Deletion::Tree)).map(drop)
    }

    fn check_movable(&self, subdirectory: &Path) -> io::Result<()> {
        ask(self.client()?.check_access(text_of(subdirectory)?, FsAction::WriteExecute))
    }
}

fn status_of(found: &FileStatus) -> Status {
    let kind = if found.isdir { Kind::Directory } else { Kind::File { size: found.length as u64 } };
    Status {
        kind,
        is_link: false,
        modified: SystemTime::UNIX_EPOCH + Duration::from_millis(found.modification_time),
    }
}

fn ask<T>(request: impl Future<Output = hdfs_native::Result<T>>) -> io::Result<T> {
    wait(request).map_err(failure)
}

fn failure(error: HdfsError) -> io::Error {
    let kind = match &error {
        HdfsError::FileNotFound(_) => ErrorKind::NotFound,
        HdfsError::PermissionDenied(_) => ErrorKind::PermissionDenied,
        HdfsError::RPCError(class, _) if class.ends_with(".ParentNotDirectoryException") => {
            ErrorKind::NotADirectory
        }
        _ => ErrorKind::Other,
    };
    // The other lines are the server's stack trace.
    io::Error::new(kind, error.to_string().lines().next().unwrap_or_default().trim_end_matches('.'))
}

struct NewFile(FileWriter);

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ask(self.0.write_bytes(Bytes::copy_from_slice(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for NewFile {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        ask(self.0.close())
    }
}
