//! S3 and the stores that speak its protocol. The client pages through listings, and retries what fails in passing.
//!
//! There are only objects, whose keys may hold slashes. A directory is there for as long as a key starts with its path.

mod client;
mod failures;
mod upload;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use futures_util::{StreamExt, TryStreamExt};
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path as Key;
use object_store::{GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt};

use self::client::Client;
use self::upload::Upload;
use super::read_ahead::ReadAhead;
use super::{Connection, Deletion, FileSystem, Kind, Sink, Source, Status, text_of};
use crate::settings::Settings;

/// S3 copies no more than this in one request.
const LARGEST_COPY: u64 = 5 << 30;
/// How the names of the empty objects end that some of Hadoop's older clients make for directories.
const FOLDER_MARK: &str = "_$folder$";
const DIRECTORY: Status = Status { kind: Kind::Directory, is_link: false, modified: SystemTime::UNIX_EPOCH };

pub(crate) struct S3 {
    origin: String,
    identity: String,
    bucket: String,
    settings: Arc<Settings>,
    client: Connection<Arc<Client>>,
}

impl S3 {
    pub fn new(scheme: &str, bucket: &str, settings: Arc<Settings>) -> S3 {
        let origin = format!("{scheme}://{bucket}");
        let identity = format!("s3://{bucket}");
        S3 { origin, identity, bucket: bucket.into(), settings, client: Connection::default() }
    }

    fn client(&self) -> io::Result<&Arc<Client>> {
        self.client.get(|| Client::new(&self.bucket, &self.settings).map(Arc::new))
    }

    fn has_keys_below(&self, directory: &Key) -> io::Result<bool> {
        let (client, prefix) = (self.client()?, format!("{directory}/"));
        let first =
            PaginatedListOptions { max_keys: Some(1), delimiter: Some("/".into()), ..Default::default() };
        let page = client.ask(client.store.list_paginated(Some(&prefix), first))?;
        Ok(page.page_token.is_some()
            || !page.result.objects.is_empty()
            || !page.result.common_prefixes.is_empty())
    }
}

impl FileSystem for S3 {
    fn origin(&self) -> &str {
        &self.origin
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn has_directories(&self) -> bool {
        false
    }

    fn home(&self) -> Option<PathBuf> {
        Some(self.settings.home())
    }

    fn status(&self, path: &Path) -> io::Result<Status> {
        let (client, key) = (self.client()?, key_of(path)?);
        if key == Key::ROOT {
            return Ok(DIRECTORY);
        }
        match client.ask(client.store.head(&key)) {
            // Some stores answer for a directory as if it were an empty object.
            Ok(object) if object.size > 0 || !self.has_keys_below(&key)? => Ok(status_of(&object)),
            Ok(_) => Ok(DIRECTORY),
            // Without the right to list the whole bucket, a missing object is a denial.
            Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
                Err(error)
            }
            Err(error) => match self.has_keys_below(&key) {
                Ok(found) => found.then_some(DIRECTORY).ok_or(ErrorKind::NotFound.into()),
                Err(listing) if error.kind() == ErrorKind::PermissionDenied => {
                    Err(io::Error::new(error.kind(), listing))
                }
                Err(listing) => Err(listing),
            },
        }
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<(OsString, Status)>> {
        let (client, prefix) = (self.client()?, key_of(directory)?);
        let found = client.ask(client.store.list_with_delimiter(Some(&prefix)))?;
        // Other programs keep an empty directory as an object that is named after it.
        let is_file = |object: &&ObjectMeta| {
            object.location != prefix && !object.location.as_ref().ends_with(FOLDER_MARK)
        };
        let files = found.objects.iter().filter(is_file).map(|object| (&object.location, status_of(object)));
        let entries = files.chain(found.common_prefixes.iter().map(|key| (key, DIRECTORY)));
        Ok(entries.filter_map(|(key, status)| Some((key.filename()?.into(), status))).collect())
    }

    fn open(&self, file: &Path) -> io::Result<Arc<dyn Source>> {
        let (client, key) = (self.client()?.clone(), key_of(file)?);
        let object = client.ask(client.store.head(&key))?;
        Ok(Arc::new(ReadAhead::new(object.size, move |range| {
            // If the object is replaced meanwhile, the read fails and does not mix the two.
            let options = GetOptions {
                range: Some(range.into()),
                if_match: object.e_tag.clone(),
                ..Default::default()
            };
            client.ask(async { client.store.get_opts(&key, options).await?.bytes().await })
        })))
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let (client, key) = (self.client()?, key_of(file)?);
        client.ask(async { client.store.get(&key).await?.bytes().await }).map(Vec::from)
    }

    fn create(&self, file: &Path) -> io::Result<Box<dyn Sink>> {
        Ok(Box::new(Upload::new(self.client()?.clone(), key_of(file)?)))
    }

    fn create_directory(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        let client = self.client()?;
        client.ask(client.store.copy(&key_of(from)?, &key_of(to)?)).map_err(|error| match self.status(from) {
            Ok(Status { kind: Kind::File { size }, .. }) if size > LARGEST_COPY => {
                ErrorKind::Unsupported.into()
            }
            _ => error,
        })
    }

    fn delete(&self, path: &Path, what: Deletion) -> io::Result<()> {
        let (client, key) = (self.client()?, key_of(path)?);
        if what == Deletion::Tree {
            let keys = client.store.list(Some(&key)).map_ok(|object| object.location).boxed();
            client.ask(client.store.delete_stream(keys).try_for_each(async |_| Ok(())))?;
        }
        if what == Deletion::EmptyDirectory { Ok(()) } else { client.ask(client.store.delete(&key)) }
    }
}

fn key_of(path: &Path) -> io::Result<Key> {
    Key::parse(text_of(path)?).map_err(io::Error::other)
}

fn status_of(object: &ObjectMeta) -> Status {
    Status { kind: Kind::File { size: object.size }, is_link: false, modified: object.last_modified.into() }
}
