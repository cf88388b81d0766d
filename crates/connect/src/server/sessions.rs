//! The sessions of a server. One starts with the first call that names it, and ends when it is released or left idle.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use catalyst_session::Session;
use catalyst_session::types::settings::MEMORY_LIMIT;
use catalyst_session::types::{Result, SqlConf, bail};

use super::operation::Operation;
use crate::lock;
use crate::proto::{ReleaseSessionRequest, ReleaseSessionResponse, UserContext};
use crate::translate::{Kept, Translator};

/// Queries share the server's memory, so no client may choose its own limit.
const FIXED_SETTINGS: &[&str] = &[MEMORY_LIMIT.key];
/// How long a query goes on after its client has gone, in case that comes back.
const DETACHED_TIMEOUT: Duration = Duration::from_secs(300);

/// Finds the session that a request is for.
macro_rules! session_of {
    ($sessions:expr, $request:expr) => {
        $sessions.open(
            &$request.user_context,
            &$request.session_id,
            $request.client_observed_server_side_session_id(),
        )
    };
}
pub(super) use session_of;

pub struct Sessions {
    directory: PathBuf,
    conf: SqlConf,
    timeout: Duration,
    /// By user and session id.
    open: Mutex<HashMap<(String, String), Arc<OpenSession>>>,
}

pub struct OpenSession {
    /// What the client calls it.
    pub id: String,
    /// Tells it from an earlier session with the same `id`.
    pub server_id: String,
    pub session: Session,
    pub kept: Kept,
    pub operations: Mutex<HashMap<String, Arc<Operation>>>,
    last_used: Mutex<Instant>,
}

impl Sessions {
    /// Fails now if no session could start.
    pub fn new(directory: PathBuf, conf: SqlConf, timeout: Duration) -> Result<Sessions> {
        Session::in_directory(&directory, conf.clone())?;
        Ok(Sessions { directory, conf, timeout, open: Mutex::default() })
    }

    /// `seen` is the [`server_id`](OpenSession::server_id) that the client has been told, if any.
    pub fn open(&self, user: &Option<UserContext>, id: &str, seen: &str) -> Result<Arc<OpenSession>> {
        let mut open = lock(&self.open);
        let session = match open.get(&key(user, id)) {
            Some(known) if seen.is_empty() || seen == known.server_id => known.clone(),
            None if seen.is_empty() => Arc::new(OpenSession {
                id: id.into(),
                server_id: uuid::Uuid::new_v4().to_string(),
                session: Session::in_directory(&self.directory, self.conf.clone())?
                    .with_fixed_settings(FIXED_SETTINGS),
                kept: Kept::default(),
                operations: Mutex::default(),
                last_used: Mutex::new(Instant::now()),
            }),
            _ => bail!(
                "INVALID_HANDLE.SESSION_CHANGED",
                "The session has expired or been closed. Start a new one."
            ),
        };
        *lock(&session.last_used) = Instant::now();
        open.insert(key(user, id), session.clone());
        Ok(session)
    }

    /// Unlike [`open`](Self::open), this starts none.
    pub fn find(&self, user: &Option<UserContext>, id: &str) -> Option<Arc<OpenSession>> {
        lock(&self.open).get(&key(user, id)).cloned()
    }

    pub fn release(&self, request: ReleaseSessionRequest) -> Result<ReleaseSessionResponse> {
        let closed = lock(&self.open).remove(&key(&request.user_context, &request.session_id));
        closed
            .iter()
            .for_each(|closed| lock(&closed.operations).values().for_each(|operation| operation.release()));
        let server_side_session_id = closed.map(|closed| closed.server_id.clone()).unwrap_or_default();
        Ok(ReleaseSessionResponse { session_id: request.session_id, server_side_session_id })
    }

    /// Ends the operations and the sessions that nobody has come back for.
    pub async fn keep_tidy(self: Arc<Sessions>) {
        loop {
            tokio::time::sleep((self.timeout / 2).clamp(Duration::from_millis(10), Duration::from_secs(30)))
                .await;
            lock(&self.open).retain(|_, session| {
                let operations = lock(&session.operations);
                operations
                    .values()
                    .for_each(|operation| operation.abandon_after(DETACHED_TIMEOUT.min(self.timeout)));
                // A call that is being answered holds the session too.
                if Arc::strong_count(session) > 1
                    || operations.values().any(|operation| !operation.is_released())
                {
                    *lock(&session.last_used) = Instant::now();
                }
                lock(&session.last_used).elapsed() <= self.timeout
            });
        }
    }
}

impl OpenSession {
    pub fn translator(&self) -> Translator<'_> {
        Translator::new(&self.session, &self.kept)
    }
}

fn key(user: &Option<UserContext>, id: &str) -> (String, String) {
    (user.as_ref().map(|user| user.user_id.clone()).unwrap_or_default(), id.into())
}
