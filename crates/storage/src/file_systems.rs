//! Turns the text of a path into a [`Location`].

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use catalyst_types::SqlConf;
use catalyst_types::settings::{WAREHOUSE_DIR, is_for_file_systems};

use crate::settings::Settings;
use crate::system::FileSystem;
use crate::system::hdfs::Hdfs;
use crate::system::s3::S3;
use crate::{Error, Location, Result};

/// How many servers stay connected between statements.
const KEPT_CONNECTIONS: usize = 32;

/// The file systems as one session sees them. It is cheap to make, and connects to nothing until a location is used.
///
/// Paths are literal, so `%20` is three characters.
#[derive(Clone)]
pub struct FileSystems {
    working_directory: PathBuf,
    session: Arc<[(String, String)]>,
    settings: OnceLock<Arc<Settings>>,
}

/// The parts of `scheme://authority/path`.
struct Uri<'a> {
    scheme: String,
    authority: &'a str,
    path: &'a str,
}

impl FileSystems {
    /// Takes the session's settings as they are now, and the absolute path that relative local paths start from.
    pub fn new(conf: &SqlConf, working_directory: &Path) -> FileSystems {
        let own = conf.changed().filter(|(key, _)| is_for_file_systems(key));
        let session = own.map(|(key, value)| (key.into(), value.into())).collect();
        FileSystems { working_directory: working_directory.into(), session, settings: OnceLock::new() }
    }

    /// Reads a path that a user wrote. With no scheme it is on `fs.defaultFS`, and if that is a server, a relative
    /// path starts from the user's home there.
    pub fn locate(&self, text: &str) -> Result<Location> {
        if text.is_empty() || Uri::parse(text).is_some() {
            return self.stored(text);
        }
        match self.default_system()?.map(|default| self.stored(&default)).transpose()? {
            Some(root) if let Some(home) = root.system().home() => Ok(root.moved_to(&home.join(text))),
            _ => self.stored(text),
        }
    }

    /// Like [`locate`](Self::locate), for a directory that is to be overwritten, and may have been called `LOCAL`.
    pub fn locate_target(&self, text: &str, is_local: bool) -> Result<Location> {
        if text.is_empty() {
            return Err(Error::Refused { target: text.into(), cause: "the path is empty".into() });
        }
        match Uri::parse(text) {
            Some(uri) if is_local && uri.scheme != "file" => Err(Error::NotLocal(uri.scheme)),
            _ if is_local => self.stored(text),
            _ => self.locate(text),
        }
    }

    /// The warehouse. As in Spark, it is on this machine unless `conf` names one.
    pub fn locate_warehouse(&self, conf: &SqlConf) -> Result<Location> {
        let text = conf.get(&WAREHOUSE_DIR);
        if conf.changed().any(|(key, _)| key == WAREHOUSE_DIR.key) {
            self.locate(&text)
        } else {
            self.stored(&text)
        }
    }

    /// Reads back what a [`Location`] displayed as, in a plan or a catalog. With no scheme, it is on this machine,
    /// whatever `fs.defaultFS` is now.
    pub fn stored(&self, text: &str) -> Result<Location> {
        let Uri { scheme, authority, path } =
            Uri::parse(text).unwrap_or(Uri { scheme: "file".into(), authority: "", path: text });
        match (scheme.as_str(), authority) {
            // A secret key may hold a slash, which ends the authority early.
            (_, login) if login.contains('@') || (login.contains(':') && scheme.starts_with("s3")) => {
                Err(Error::Login)
            }
            ("file", "" | "localhost") if path.is_empty() => Err(Error::EmptyLocation),
            ("file", "" | "localhost") => Ok(self.working_directory.join(path).into()),
            ("file", host) => Err(Error::NotImplemented(format!("files on another host ({host} in {text})"))),
            ("hdfs" | "s3" | "s3a", _) => Ok(Location::new(self.server(&scheme, authority)?, path.as_ref())),
            _ => Err(Error::NotImplemented(format!("the {scheme} file system"))),
        }
    }

    fn settings(&self) -> Result<&Arc<Settings>> {
        let Some(settings) = self.settings.get() else {
            let loaded = Settings::load(&self.session)?;
            return Ok(self.settings.get_or_init(|| Arc::new(loaded)));
        };
        Ok(settings)
    }

    fn default_system(&self) -> Result<Option<String>> {
        let settings = self.settings()?;
        match settings.get("fs.defaultFS").or_else(|| settings.get("fs.default.name")) {
            Some(default) if Uri::parse(&default).is_none() => {
                Err(Error::Settings("fs.defaultFS must be a URI, such as hdfs://namenode:8020".into()))
            }
            default => Ok(default),
        }
    }

    /// Sessions share a connection only if every one of their settings for file systems is the same.
    fn server(&self, scheme: &str, authority: &str) -> Result<Arc<dyn FileSystem>> {
        type Kept = (Arc<Settings>, Arc<dyn FileSystem>);
        static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());

        if authority.is_empty() {
            return match self.default_system()?.as_deref().and_then(Uri::parse) {
                Some(default) if default.scheme == scheme && !default.authority.is_empty() => {
                    self.server(scheme, default.authority)
                }
                _ => Err(Error::Settings(format!(
                    "{scheme}:/// names no server or bucket, and neither does fs.defaultFS"
                ))),
            };
        }
        let (settings, origin) = (self.settings()?, format!("{scheme}://{authority}"));
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, system)) =
            kept.iter().find(|(theirs, system)| system.origin() == origin && theirs == settings)
        {
            return Ok(system.clone());
        }
        let system: Arc<dyn FileSystem> = match scheme {
            "hdfs" => Arc::new(Hdfs::new(authority, settings.clone())),
            _ => Arc::new(S3::new(scheme, authority, settings.clone())),
        };
        kept.push_front((settings.clone(), system.clone()));
        kept.truncate(KEPT_CONNECTIONS);
        Ok(system)
    }
}

impl Uri<'_> {
    /// `None` for a plain path, which may hold a colon too, as in `at:noon`.
    fn parse(text: &str) -> Option<Uri<'_>> {
        let (scheme, rest) = text.split_once(':')?;
        let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let scheme = scheme.to_ascii_lowercase();
        let (authority, path) = rest
            .strip_prefix("//")
            .map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
        (scheme == "file" || (is_scheme && rest.starts_with('/'))).then_some(Uri { scheme, authority, path })
    }
}
